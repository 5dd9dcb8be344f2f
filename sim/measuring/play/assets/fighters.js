// The fighters, their weapons and their shots. Yellow is a windup, white a release and red a strike.

// How long a cue or a release flashes, how long a weapon takes to rise, and how long a swing lingers.
// They are the same for every move, so no animation tells when a strike will come.
const FLASH_MS = 140;
const RISE_MS = 220;
const TRAIL_MS = 180;
const DAZED = { stunned: "staggered", exposed: "open!", down: "down" };
// Where the weapon points from the facing, and its length in body radii.
const GRIPS = { windup: [-135, 2.7], release: [-75, 2.9], strike: [0, 3.2], spent: [55, 2.1], block: [-70, 1.6] };
const AT_REST = [-25, 2];

function colourOf(fighter) {
  const { role } = view.setting.seats[fighter.seat];
  if (fighter.pose in DAZED) return COLOURS.dazed;
  if (role !== "enemy") return COLOURS[role];
  return { windup: COLOURS.windup, release: COLOURS.release, strike: COLOURS.strike, spent: COLOURS.spent }[fighter.pose] ?? COLOURS.enemy;
}

function drawSwing(fighter, now) {
  const [{ swing }, isEnemy] = [view.seats[fighter.seat], view.setting.seats[fighter.seat].role === "enemy"];
  const sweep = ([reach, half, direction], style) => fan(fighter, fighter.facing + direction, Math.max(half, 2), reach, style);
  const remembered = isEnemy && ["windup", "release"].includes(fighter.pose) && view.known.get(lore(fighter));
  if (remembered) {
    sweep(remembered, { fill: colourOf(fighter), alpha: fighter.pose === "release" ? 0.3 : 0.14 });
    sweep(remembered, { stroke: colourOf(fighter), width: 3, alpha: 0.8 });
  }
  const fading = fighter.arc ? 1 : 0.5 * (1 - (now - swing?.at) / TRAIL_MS);
  if (fading > 0) sweep(swing.arc, { fill: isEnemy ? COLOURS.strike : "#cfe6ff", alpha: (isEnemy ? 0.75 : 0.45) * fading });
}

function drawBody(fighter, own, now) {
  const [{ radius_cm: radius, role }, age] = [view.setting.seats[fighter.seat], now - view.seats[fighter.seat].since];
  if (fighter.pose === "dead") return ring(fighter, radius, { fill: "#3a414c", alpha: 0.7 });
  if (fighter.pose === "hidden") return drawGhost(fighter);
  const isSignal = role === "enemy" && ["windup", "release"].includes(fighter.pose);
  const isHit = view.effects.some((it) => it.seat === fighter.seat && it.what === "hit" && now - it.at < FLASH_MS);
  const colour = colourOf(fighter);

  if (isSignal && age < 2 * FLASH_MS) {
    ring(fighter, radius * (1.5 + age / FLASH_MS), { stroke: colour, width: 14, alpha: 1 - age / (2 * FLASH_MS) });
  }
  if (!(fighter.pose in DAZED) && fighter.pose !== "dodge") {
    let [turn, length] = GRIPS[fighter.pose] ?? AT_REST;
    if (fighter.pose === "windup") turn = mix(-80, turn, clamp(age / RISE_MS, 0, 1));
    const ends = [0.9, length].map((it) => along(fighter, fighter.facing + turn, it * radius));
    polyline(ends, { stroke: isSignal || fighter.pose === "strike" ? colour : "#aab3c0", width: isSignal ? 16 : 10 });
  }
  // A player whom nothing can touch is hollow.
  if (own?.is_invulnerable) ring(fighter, radius, { stroke: "#fff", width: 7 });
  // A hit makes sparks, and leaves the colour to say what the fighter is doing.
  for (const turn of isHit ? [-50, -25, 0, 25, 50] : []) {
    polyline([1.15, 1.7].map((out) => along(fighter, fighter.facing + 180 + turn, out * radius)), { stroke: "#ff8d85", width: 6 });
  }
  ring(fighter, radius, { fill: colour, alpha: own?.is_invulnerable ? 0.3 : 1 });
  const nose = [[40, 0.55], [0, 0.95], [-40, 0.55]].map(([turn, out]) => along(fighter, fighter.facing + turn, out * radius));
  polyline(nose, { stroke: COLOURS.dark, width: 8 });

  if (fighter.pose === "block") {
    ring(fighter, radius + 16, { stroke: "#dfe9f7", width: 14 }, fighter.facing, own ? view.setting.block_half_degrees : 60);
  }
  if (own?.is_parrying) ring(fighter, radius + 22, { stroke: COLOURS.good, width: 16 }, fighter.facing, 70);
  if (own?.charge > 0) ring(fighter, radius + 14, { stroke: "#fff", width: 8 }, fighter.facing, 180 * own.charge);
}

// An enemy outside the camera, where it was last seen.
function drawGhost(fighter) {
  ring(fighter, view.setting.seats[fighter.seat].radius_cm, { stroke: COLOURS.muted, width: 5, dash: [12, 14], alpha: 0.7 });
}

function drawFighters(scene, now) {
  const isSeen = (seat) => scene.fighters.some((it) => it.seat === seat);
  view.seats.forEach(({ last }, seat) => last && !isSeen(seat) && drawGhost(last));
  for (const fighter of scene.fighters) drawSwing(fighter, now);
  const target = view.setting.seats.length > 2 && scene.fighters.find((it) => it.seat === scene.target && it.pose !== "dead");
  for (const corner of target ? [45, 135, 225, 315] : []) {
    ring(target, view.setting.seats[target.seat].radius_cm + 24, { stroke: COLOURS.player, width: 8 }, corner, 22);
  }
  const rank = (it) => (it.pose === "dead" ? 0 : it.seat === 0 ? 2 : 1);
  for (const fighter of scene.fighters.toSorted((one, other) => rank(one) - rank(other))) {
    drawBody(fighter, fighter.seat === 0 && scene.own, now);
  }
  for (const shot of scene.shots.filter((it) => it.state === "flying")) {
    const [colour, radius] = [shot.is_friendly ? COLOURS.player : COLOURS.strike, Math.max(shot.radius_cm, 14)];
    if (shot.isMoving) polyline([shot, along(shot, (shot.heading * 180) / Math.PI, -90)], { stroke: colour, width: radius, alpha: 0.4 });
    ring(shot, radius, { fill: colour, stroke: "#fff", width: 3 });
  }
}

const EFFECT_COLOURS = { parried: COLOURS.good, perfect: COLOURS.good, dodged: COLOURS.good, healed: COLOURS.good, blocked: "#dfe9f7" };

function wordsFor({ what, amount }) {
  const points = Math.round(amount * 10) / 10;
  if (what === "healed") return `+${points}`;
  if (what === "hit" || what === "ached") return `−${points}`;
  return what === "winded" ? "no stamina" : what === "blocked" && points ? `blocked −${points}` : what;
}

function drawLabels(scene, now) {
  const [player, isGroup] = [scene.fighters[0], view.setting.seats.length > 2];
  for (const fighter of scene.fighters.slice(1)) {
    const { radius_cm, role } = view.setting.seats[fighter.seat];
    const text = DAZED[fighter.pose] ?? (role === "enemy" && fighter.pose !== "spent" && fighter.move?.replaceAll("_", " "));
    // The name goes on the side away from the player, so that it hides neither.
    const side = fighter.y < player.y - radius_cm ? -1 : 1;
    const place = onScreen(fighter, side * radius_cm);
    const inView = { x: clamp(place.x, 60, view.width - 60), y: clamp(place.y - side * (isGroup && side < 0 ? 16 : 28), 20, view.height - 20) };
    if (text) write(text, inView, { size: isGroup ? 15 : 19, colour: colourOf(fighter) });
  }
  for (const effect of view.effects) {
    const [share, isOwn] = [(now - effect.at) / EFFECT_MS, effect.seat === 0];
    const colour = EFFECT_COLOURS[effect.what] ?? (isOwn ? "#ff8d85" : COLOURS.ink);
    const fighter = scene.fighters.find((it) => it.seat === effect.seat) ?? view.seats[effect.seat].last;
    const { x, y } = onScreen(fighter, -view.setting.seats[effect.seat].radius_cm);
    const size = effect.what === "ached" ? 14 : isOwn && effect.what === "hit" ? 26 : 18;
    write(wordsFor(effect), { x, y: y + 30 + 22 * effect.row + 30 * share }, { size, colour, alpha: 3 * (1 - share) });
  }
}
