// The floor and what is on it.

const TILE_CM = 200;

function traceFloor() {
  const { floor, radius_cm } = view.setting;
  pen.beginPath();
  for (const [x, y] of floor.corners_cm) pen.lineTo(x, y);
  if (!floor.corners_cm.length) pen.arc(0, 0, radius_cm, 0, 2 * Math.PI);
  pen.closePath();
}

// Marks on the floor show that one is moving when the view moves too.
function drawTiles() {
  const { camera, setting } = view;
  const span = (middle, pixels) => [-1, 1].map((side) => clamp(middle + (side * pixels) / camera.scale / 2, -setting.radius_cm, setting.radius_cm));
  const [[left, right], [bottom, top]] = [span(camera.x, view.width), span(camera.y, view.height)];
  for (let x = Math.ceil(left / TILE_CM) * TILE_CM; x <= right; x += TILE_CM) {
    for (let y = Math.ceil(bottom / TILE_CM) * TILE_CM; y <= top; y += TILE_CM) {
      if (setting.floor.corners_cm.length || Math.hypot(x, y) < setting.radius_cm) box(x - 4, y - 4, 8, 8, "#39424f");
    }
  }
}

function drawZone(zone, radius) {
  if (zone.is_outside) traceFloor();
  else pen.beginPath();
  traceStrip([...zone.shape.slice(0, 4), radius]);
  paint({ fill: zone.hurts ? COLOURS.strike : "#41a9d6", alpha: 0.25 });
}

function drawRoom(scene) {
  const { floor, zones, camera_half_degrees, radius_cm } = view.setting;
  const hasCamera = camera_half_degrees !== null;
  traceFloor();
  paint({ fill: hasCamera ? "#14181e" : "#20262f" });
  if (hasCamera) {
    pen.save();
    pen.clip();
    fan(scene.fighters[0], scene.camera_degrees, camera_half_degrees, 2 * radius_cm, { fill: "#252c36" });
    zones.forEach((zone, place) => scene.zones_cm[place] !== null && drawZone(zone, scene.zones_cm[place]));
    pen.restore();
  }
  drawTiles();
  traceFloor();
  paint(floor.has_ledge ? { stroke: COLOURS.strike, width: 8, dash: [30, 30] } : { stroke: "#6b7686", width: 14 });
  for (const pit of floor.pits) strip(pit, { fill: "#000", stroke: COLOURS.strike, width: 6, dash: [24, 24] });
  for (const obstacle of floor.obstacles) strip(obstacle, { fill: "#566070", stroke: "#7d8899", width: 6 });

  for (const shot of scene.shots.filter((it) => it.state !== "flying")) {
    const colour = shot.is_friendly ? COLOURS.player : shot.state === "live" ? COLOURS.strike : COLOURS.windup;
    ring(shot, shot.radius_cm, { fill: colour, alpha: shot.state === "live" ? 0.6 : 0.2 });
    ring(shot, shot.radius_cm, { stroke: colour, width: 6, dash: shot.state === "live" ? [] : [20, 16] });
  }
}
