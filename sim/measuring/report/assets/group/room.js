// Draws one tick of a group's fight from above, in centimetres. North is up.

function expand(track) {
  const values = [];
  for (let place = 0, value = 0; place < track.runs.length; place += 2) {
    for (let tick = 0; tick < track.runs[place]; tick++) values.push((value += track.runs[place + 1]));
  }
  return values;
}
const at = (track, tick) => (track.values ??= expand(track))[tick];
const holdsOn = (tick) => (span) => span.from <= tick && tick < span.to;
const placeOf = (seat, tick) => [at(seat.x_cm, tick), -at(seat.y_cm, tick)];
const hasArrived = (seat, tick) => seat.arrival_tick !== null && seat.arrival_tick <= tick;

function along([x, y], degrees, length) {
  const radians = (degrees * Math.PI) / 180;
  return [x + length * Math.cos(radians), y - length * Math.sin(radians)];
}
const line = ([x1, y1], [x2, y2], attributes) => shape("line", { x1, y1, x2, y2, ...attributes });
const disc = ([cx, cy], r, attributes) => shape("circle", { cx, cy, r, ...attributes });
const strip = ([x1, y1, x2, y2, radius], attributes) =>
  line([x1, -y1], [x2, -y2], { "stroke-width": 2 * radius, ...attributes });

function fan(centre, degrees, half, reach, attributes) {
  if (Math.abs(half) >= 180) return disc(centre, reach, attributes);
  const [from, to] = [degrees - half, degrees + half].map((it) => along(centre, it, reach));
  return shape("path", { d: `M${centre}L${from}A${reach},${reach} 0 ${+(half > 90)} 0 ${to}Z`, ...attributes });
}

function outline(recording, attributes) {
  const corners = recording.group.floor.corners_cm;
  if (!corners.length) return disc([0, 0], recording.arena_radius_cm, attributes);
  return shape("polygon", { points: corners.map(([x, y]) => [x, -y]).join(" "), ...attributes });
}

function bounds(recording) {
  const [corners, radius] = [recording.group.floor.corners_cm, recording.arena_radius_cm];
  const points = corners.length ? corners.map(([x, y]) => [x, -y]) : [[-radius, -radius], [radius, radius]];
  const [low, high] = [Math.min, Math.max].map((end) => [0, 1].map((axis) => end(...points.map((it) => it[axis]))));
  return [low[0] - 60, low[1] - 60, high[0] - low[0] + 120, high[1] - low[1] + 120];
}

function drawZone(recording, zone, place, tick) {
  const radius = at(zone.radius_cm, tick);
  if (radius < 0) return [];
  const [capsule, colour] = [[...zone.shape.slice(0, 4), radius], zone.hurts ? "var(--bad)" : "var(--colour-6)"];
  if (!zone.is_outside) return [strip(capsule, { class: "zone", stroke: colour })];
  const hole = strip(capsule, { class: "zone", stroke: "#000", style: "opacity: 1" });
  return [
    shape("mask", { id: `zone-${place}` }, outline(recording, { fill: "#fff" }), hole),
    outline(recording, { class: "zone", fill: colour, mask: `url(#zone-${place})` }),
  ];
}

function drawFighter(recording, seat, tick, textSize) {
  const [centre, facing, isAlive] = [placeOf(seat, tick), at(seat.facing_degrees, tick), at(seat.health, tick) > 0];
  const target = isAlive && recording.group.seats[at(seat.target, tick)];
  const states = [
    seat.role,
    !isAlive && "dead",
    isAlive && seat.role === "enemy" && !at(seat.is_shown, tick) && "unseen",
    recording.phrases[at(seat.doing, tick)] === "stunned" && "stunned",
  ];
  const swings = seat.arcs.filter(holdsOn(tick)).map(({ what }) =>
    fan(centre, facing + what.direction_degrees, what.half_degrees, what.reach_cm, {
      class: `swing ${what.is_live ? "active" : "windup"}`,
    }),
  );
  // In a crowd, names would hide the fighters.
  const label = recording.group.seats.length > 10 ? seat.name.replace(/^(.).* (\d+)$/, "$1$2") : seat.name;
  const parts = [
    target && line(centre, placeOf(target, tick), { class: "aim" }),
    ...swings,
    disc(centre, seat.radius_cm, { class: "body" }),
    line(centre, along(centre, facing, seat.radius_cm * 1.3), { class: "nose" }),
    at(seat.has_token, tick) && disc(centre, seat.radius_cm * 1.45, { class: "token" }),
    isAlive && shape("text", { x: centre[0], y: centre[1] - seat.radius_cm * 1.7, "font-size": textSize }, label),
  ];
  return shape("g", { class: states.filter(Boolean).join(" ") }, ...parts.filter(Boolean));
}

function drawRoom(recording, tick) {
  const [fight, box, room] = [recording.group, bounds(recording), byId("room")];
  const view = fan(placeOf(fight.seats[0], tick), at(fight.camera_degrees, tick), fight.camera_half_degrees, 2 * recording.arena_radius_cm, { class: "camera" });
  const flights = fight.flights.filter(holdsOn(tick)).map(({ from, what: [, flight] }) => {
    const [x, y] = flight.points_cm[Math.min(tick - from, flight.points_cm.length - 1)];
    return disc([x, -y], Math.max(flight.radius_cm, 12), { class: `swing ${tick < flight.live_from ? "windup" : "active"}` });
  });
  room.setAttribute("viewBox", box.join(" "));
  const { width, height } = room.getBoundingClientRect();
  const textSize = 12 * Math.max(box[2] / (width || 600), box[3] / (height || 600));
  const present = fight.seats.filter((seat) => hasArrived(seat, tick));
  present.sort((one, other) => (at(one.health, tick) > 0) - (at(other.health, tick) > 0));
  room.replaceChildren(
    shape("clipPath", { id: "floor" }, outline(recording, {})),
    outline(recording, { class: fight.floor.has_ledge ? "floor ledge" : "floor" }),
    shape("g", { "clip-path": "url(#floor)" }, view, ...fight.zones.flatMap((zone, place) => drawZone(recording, zone, place, tick))),
    ...fight.floor.pits.map((it) => strip(it, { class: "pit" })),
    ...fight.floor.obstacles.map((it) => strip(it, { class: "obstacle" })),
    ...present.map((seat) => drawFighter(recording, seat, tick, textSize)),
    ...flights,
  );
}
