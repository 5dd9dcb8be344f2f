// Health, stamina and stance, and the red edge of a hit.

const BAR_COLOURS = { health: "#e5484d", stamina: "#46c07a", lost: "#f5e3b5", empty: "#2b323c" };
// What was just lost drains away at this share of a bar in a millisecond.
const DRAIN_PER_MS = 0.0004;
const WOUND_MS = 350;

function bar({ x, y, width, height }, share, colour, lately = share) {
  box(x - 2, y - 2, width + 4, height + 4, COLOURS.dark);
  box(x, y, width, height, BAR_COLOURS.empty);
  box(x, y, width * clamp(lately, 0, 1), height, BAR_COLOURS.lost);
  box(x, y, width * clamp(share, 0, 1), height, colour);
}

function healthBar(place, fighter, elapsedMs) {
  const [seat, share] = [view.seats[fighter.seat], fighter.health / view.setting.seats[fighter.seat].full_health];
  seat.lately = Math.max(share, (seat.lately ?? share) - DRAIN_PER_MS * elapsedMs);
  bar(place, share, view.setting.seats[fighter.seat].role === "ally" ? COLOURS.ally : BAR_COLOURS.health, seat.lately);
}

function drawOwnBars(scene, elapsedMs) {
  const [{ seats, full_stamina }, player, { own }] = [view.setting, scene.fighters[0], scene];
  const [x, width] = [18, Math.min(300, view.width / 2)];
  let y = 18;
  const row = (label, height, drawIt) => {
    drawIt({ x, y, width, height });
    write(label, { x: x + width + 10, y: y + height / 2 + 1 }, { size: 13, align: "left" });
    y += height + 8;
  };
  row(`health ${Math.ceil(player.health)}`, 20, (place) => healthBar(place, player, elapsedMs));
  row("stamina", 12, (place) => bar(place, own.stamina / full_stamina, BAR_COLOURS.stamina));
  if (seats[0].has_stance) row("stance", 10, (place) => bar(place, player.stance, COLOURS.stance));
  for (const [name, isOn, meter] of own.statuses) {
    row(isOn ? `${name}!` : name, 10, (place) => bar(place, isOn ? 1 : meter, COLOURS.dazed));
  }
  // Eyes stay on the fight, so stamina is there too while some is spent.
  if (own.stamina < full_stamina && player.pose !== "dead") {
    const under = onScreen(player, -seats[0].radius_cm);
    bar({ x: under.x - 26, y: under.y + 9, width: 52, height: 5 }, own.stamina / full_stamina, BAR_COLOURS.stamina);
  }
}

function drawBars(scene, now, elapsedMs) {
  const { seats } = view.setting;
  const wound = view.effects.findLast((it) => it.seat === 0 && it.what === "hit" && now - it.at < WOUND_MS);
  if (wound) {
    pen.beginPath();
    pen.rect(0, 0, view.width, view.height);
    paint({ stroke: COLOURS.strike, width: 36, alpha: 0.7 * (1 - (now - wound.at) / WOUND_MS) });
  }
  for (const fighter of scene.fighters.slice(1).filter((it) => seats.length > 2 && !["dead", "hidden"].includes(it.pose))) {
    const over = onScreen(fighter, seats[fighter.seat].radius_cm);
    healthBar({ x: over.x - 22, y: over.y - 13, width: 44, height: 4 }, fighter, fighter.seat === scene.target ? 0 : elapsedMs);
  }
  drawOwnBars(scene, elapsedMs);

  const target = scene.fighters.find((it) => it.seat === scene.target);
  if (!target) return;
  const width = Math.min(620, view.width - 36);
  const place = { x: (view.width - width) / 2, y: view.height - 46, width, height: 16 };
  write(seats[target.seat].name, { x: place.x, y: place.y - 14 }, { size: 15, align: "left" });
  write(`${Math.ceil(target.health)}`, { x: place.x + width, y: place.y - 14 }, { size: 13, align: "right" });
  healthBar(place, target, elapsedMs);
  if (seats[target.seat].has_stance) {
    bar({ ...place, y: place.y + 23, width: width - 56, height: 8 }, target.stance, COLOURS.stance);
    write("stance", { x: place.x + width, y: place.y + 28 }, { size: 13, align: "right" });
  }
}
