// Draws the arena from above, on one tick.

const STUNS = ["hitstun", "blockstun", "grab", "knockdown", "getting-up", "stance-break"];

const isHazard = (flight) => flight.what.live_from !== undefined;

/** A slice of a disc that points along x. One of no width is a line. */
function sector(reach, halfDegrees) {
  const half = (Math.min(halfDegrees, 179.9) * Math.PI) / 180;
  const [x, y] = [reach * Math.cos(half), reach * Math.sin(half)];
  const rim = `${x} ${-y}A${reach} ${reach} 0 ${+(halfDegrees > 90)} 1 ${x} ${y}`;
  return halfDegrees >= 180 ? `M${rim}z` : `M0 0L${rim}z`;
}

function drawArcs(fighter, tick) {
  if (isDead(fighter, tick)) return [];
  return on(fighter.arcs, tick).map(({ from, to, due, what }) => {
    const slice = (kind, share) => shape("path", { class: kind, d: sector(what.reach_cm * share, what.half_degrees) });
    const parts = what.is_live
      ? [slice("live-arc", 1)]
      : [slice("warning-arc", 1), slice("filling", (tick - from + 1) / ((due ?? to) - from))];
    return shape("g", { transform: `rotate(${what.direction_degrees})` }, ...parts);
  });
}

/** A hazard fills from its centre until it goes off. */
function drawHazards(fighter, tick) {
  return on(fighter.flights, tick).filter(isHazard).flatMap(({ from, what }) => {
    const [[cx, cy]] = what.points_cm;
    const disc = (kind, share) => shape("circle", { class: kind, cx, cy, r: what.radius_cm * share });
    return tick >= what.live_from ? [disc("live-arc", 1)] : [disc("warning-arc", 1), disc("filling", (tick - from + 1) / (what.live_from - from))];
  });
}

function drawBody(fighter, tick) {
  const r = fighter.radius_cm;
  if (isDead(fighter, tick)) {
    const arm = r * 0.55;
    const cross = `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`;
    return [shape("circle", { class: "body", r, opacity: 0.35 }), shape("path", { class: "dead", d: cross })];
  }
  const kind = on(fighter.activities, tick)[0]?.what.kind;
  const rings = on(fighter.protections, tick).map((span) => span.what);
  if (STUNS.includes(kind)) rings.push(kind);
  const parts = [
    shape("circle", { class: "body", r, opacity: rings.some((ring) => ring.endsWith("invulnerable")) ? 0.45 : 1 }),
    shape("path", { class: "nose", d: `M${r * 0.9} 0L${-r * 0.3} ${r * 0.38}L0 0L${-r * 0.3} ${-r * 0.38}z` }),
    ...rings.map((ring, place) => shape("circle", { class: `ring ${ring}`, r: r + 9 * (place + 1) })),
  ];
  if (kind === "block" || kind === "blockstun") {
    parts.push(shape("path", { class: "ring block", d: `M${r * 0.8} ${-r * 1.1}A${r * 1.36} ${r * 1.36} 0 0 1 ${r * 0.8} ${r * 1.1}` }));
  }
  return parts;
}

function drawArena(duel, tick, isWhole) {
  const [player, enemy] = duel.fighters.map((it) => ({ x: it.x_cm[tick], y: it.y_cm[tick] }));
  const wall = duel.arena_radius_cm;
  const apart = Math.hypot(player.x - enemy.x, player.y - enemy.y);
  const half = isWhole ? wall * 1.04 : Math.max(330, apart / 2 + 190);
  const [x, y] = isWhole ? [0, 0] : [(player.x + enemy.x) / 2, (player.y + enemy.y) / 2];

  let metres = "";
  for (let at = -100 * Math.floor(wall / 100); at < wall; at += 100) {
    const end = Math.sqrt(wall * wall - at * at);
    metres += `M${at} ${-end}V${end}M${-end} ${at}H${end}`;
  }
  const layer = (draw) => duel.fighters.map((fighter, side) => shape("g", { class: SIDES[side] }, ...draw(fighter)));
  const placed = (draw) => (it) => {
    const transform = `translate(${it.x_cm[tick]} ${it.y_cm[tick]}) rotate(${it.facing_degrees[tick]})`;
    return [shape("g", { transform }, ...draw(it, tick))];
  };
  const trail = (it) => {
    const first = Math.max(0, tick - Math.round(duel.tick_hz / 2));
    const points = it.x_cm.slice(first, tick + 1).map((across, place) => [across, it.y_cm[first + place]]);
    return [shape("polyline", { class: "trail", points: points.join(" ") })];
  };
  const shots = (it) => on(it.flights, tick).filter((flight) => !isHazard(flight)).flatMap(({ from, what }) => {
    const flown = what.points_cm.slice(0, tick - from + 1).slice(-8);
    const [cx, cy] = flown.at(-1);
    return [
      shape("polyline", { class: "trail", points: flown.join(" ") }),
      shape("circle", { class: "body shot", cx, cy, r: Math.max(what.radius_cm, 8) }),
    ];
  });
  // The recording's y points up, and the screen's down.
  byId("arena").setAttribute("viewBox", `${x - half} ${-y - half} ${2 * half} ${2 * half}`);
  byId("arena").replaceChildren(shape("g", { transform: "scale(1 -1)" },
    shape("circle", { class: "floor", r: wall }), shape("path", { class: "metres", d: metres }),
    ...layer((it) => drawHazards(it, tick)), ...layer(trail), ...layer(placed(drawArcs)), ...layer(placed(drawBody)), ...layer(shots)));
}
