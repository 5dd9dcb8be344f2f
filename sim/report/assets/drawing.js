// Draws one tick of a recording. Names go in as text nodes, never as markup.
"use strict";

const SIDES = ["player", "enemy"];
const STUNS = ["hitstun", "blockstun", "grab", "knockdown"];
const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const tag = (name, attributes, ...children) => fill(document.createElement(name), attributes, children);
const shape = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const within = (spans, from, to) => spans.filter((span) => span.from <= to && from < span.to);
const on = (spans, tick) => within(spans, tick, tick);
const activityName = ({ name, kind }) => `${name} ${kind}`.trim();

/** A slice of a disc that points along x. One of no width is a line. */
function sector(reach, halfDegrees) {
  const half = (Math.min(halfDegrees, 179.9) * Math.PI) / 180;
  const [x, y] = [reach * Math.cos(half), reach * Math.sin(half)];
  const rim = `${x} ${-y}A${reach} ${reach} 0 ${+(halfDegrees > 90)} 1 ${x} ${y}`;
  return halfDegrees >= 180 ? `M${rim}z` : `M0 0L${rim}z`;
}

function drawArcs(fighter, tick) {
  return on(fighter.arcs, tick).map(({ from, to, what }) => {
    const slice = (kind, share) => shape("path", { class: kind, d: sector(what.reach_cm * share, what.half_degrees) });
    const parts = what.is_live
      ? [slice("live-arc", 1)]
      : [slice("warning-arc", 1), slice("filling", (tick - from + 1) / (to - from))];
    return shape("g", { transform: `rotate(${what.direction_degrees})` }, ...parts);
  });
}

function drawBody(fighter, tick) {
  const r = fighter.radius_cm;
  const kind = on(fighter.activities, tick)[0]?.what.kind;
  const rings = on(fighter.protections, tick).map((span) => span.what);
  if (STUNS.includes(kind)) rings.push(kind);
  const parts = [
    shape("circle", { class: "body", r, opacity: rings.includes("invulnerable") ? 0.45 : 1 }),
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
  const shots = (it) => on(it.flights, tick).flatMap(({ from, what }) => {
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
    ...layer(trail), ...layer(placed(drawArcs)), ...layer(placed(drawBody)), ...layer(shots)));

  const lately = duel.incidents.filter((it) => it.tick <= tick && tick < it.tick + duel.tick_hz);
  const latest = lately.filter((it) => it.tick === lately.at(-1).tick);
  byId("callout").textContent = latest.map((it) => `Tick ${it.tick}: ${it.text}`).join("\n");
}

function drawVitals(duel, tick) {
  duel.fighters.forEach((fighter, side) => {
    const part = (selector) => document.querySelector(`.vitals .${SIDES[side]} ${selector}`);
    const doing = on(fighter.activities, tick).map(({ from, to, what }) => `${activityName(what)} ${tick - from + 1}/${to - from}`);
    part(".name").textContent = side ? "enemy" : `player (${duel.bot})`;
    part(".doing").textContent = [...doing, ...on(fighter.protections, tick).map((it) => it.what)].join(", ") || "free";
    for (const meter of ["health", "stamina"]) {
      const [now, full] = [fighter[meter][tick], fighter[`full_${meter}`]];
      part(`.${meter} i`).style.width = `${(100 * now) / Math.max(full, 1)}%`;
      part(`.${meter} output`).textContent = `${meter} ${now}`;
    }
  });
}

function drawMind(duel, tick) {
  const goals = duel.stacks[duel.stack[tick]].map(({ label, depth, is_waiting }) =>
    tag("li", { class: is_waiting ? "muted" : "", style: `margin-left:${depth * 12}px` }, label, is_waiting ? " (waiting)" : ""));
  byId("goals").replaceChildren(...(goals.length ? goals.reverse() : [tag("li", { class: "muted" }, "empty")]));

  const decision = duel.decisions.findLast((it) => it.tick <= tick);
  byId("asked").textContent = decision ? `asked on tick ${decision.tick}` : "";
  if (!decision) {
    const sentence = duel.policies.length ? "No model has been asked so far." : "This enemy has no model.";
    return byId("policy").replaceChildren(tag("p", { class: "muted" }, sentence));
  }
  const policy = duel.policies[decision.policy];
  const rows = decision.probabilities.flatMap((probability, action) => {
    const rule = decision.vetoes.find((veto) => veto[0] === action)?.[1];
    const fate = rule ? "vetoed" : decision.chosen === action ? "chosen" : "";
    return [
      tag(fate === "chosen" ? "strong" : "span", {}, policy.actions[action]),
      tag("span", { class: `track ${fate}` }, tag("i", { style: `width:${probability * 100}%` })),
      tag("span", {}, `${(probability * 100).toFixed(1)}% `, rule ? tag("span", { class: "bad" }, `✕ ${rule}`) : fate),
    ];
  });
  const seen = policy.features.map((name, place) => `${name}\u00a0${+decision.observation[place]?.toFixed(2)}`);
  byId("policy").replaceChildren(tag("div", { class: "bars" }, ...rows), tag("p", { class: "muted" }, `It saw ${seen.join(", ")}`));
}

function drawNotes(duel, tick) {
  const hit = duel.hits.find((it) => it.origin_tick <= tick && tick <= it.tick) ?? duel.hits.findLast((it) => it.tick <= tick);
  byId("hit").textContent = hit ? `of the hit by ${hit.attack} on tick ${hit.tick}` : "";
  byId("proof").replaceChildren(...(hit
    ? [tag("p", { class: hit.tone }, hit.proof), tag("ul", {}, ...hit.escapes.map((line) => tag("li", {}, line)))]
    : [tag("span", { class: "muted" }, "The player has not been hit so far.")]));

  const lines = duel.log.filter((note) => note.tick <= tick && note.who !== "proof").slice(-6);
  byId("log").replaceChildren(...lines.flatMap((note) => [
    tag("span", { class: "muted number" }, note.tick),
    tag("span", { class: "muted" }, note.who),
    tag("span", note.tone === "bad" ? { class: "bad" } : {}, note.text),
  ]));
}

/** The whole duel: both fighters' health, and a mark for each incident. */
function drawOverview(duel) {
  const health = duel.fighters.map((fighter, side) => {
    const y = (tick) => 33 - (24 * fighter.health[tick]) / fighter.full_health;
    const changes = fighter.health.flatMap((now, tick) =>
      tick && now !== fighter.health[tick - 1] ? [[tick, y(tick - 1)], [tick, y(tick)]] : []);
    const points = [[0, y(0)], ...changes, [duel.ticks, y(duel.ticks - 1)]];
    return shape("polyline", { class: SIDES[side], points: points.join(" ") });
  });
  const marks = duel.incidents.map(({ tick, text }) => shape("line", { x1: tick, x2: tick, y2: 7 }, shape("title", {}, text)));
  fill(byId("overview"), { viewBox: `0 0 ${duel.ticks} 34`, preserveAspectRatio: "none" }, []);
  byId("overview").replaceChildren(...health, ...marks);
}

const TIMELINE_MARGIN = 48;
const PIXELS_A_SECOND = 150;

/** The cursor stays in the middle, and the ticks pass under it. */
function timelineScale(duel) {
  const width = byId("timeline").clientWidth;
  return { width, middle: (width + TIMELINE_MARGIN) / 2, step: Math.min(PIXELS_A_SECOND, width / 3.5) / duel.tick_hz };
}

function drawTimeline(duel, tick) {
  const { width, middle, step } = timelineScale(duel);
  const x = (at) => middle + (at - tick - 0.5) * step;
  const [first, last] = [tick - middle / step, tick + middle / step];
  const bar = (kind, from, to, y, height, title) =>
    shape("rect", { class: kind, x: x(from), width: Math.max((to - from) * step - 0.5, 1), y, height }, shape("title", {}, title));
  const parts = [];

  for (let second = Math.max(0, Math.ceil(first / duel.tick_hz)); second * duel.tick_hz <= Math.min(last, duel.ticks); second++) {
    const at = x(second * duel.tick_hz);
    parts.push(shape("line", { x1: at, x2: at, y1: 12, y2: 114 }), shape("text", { x: at, y: 126, "text-anchor": "middle" }, `${second} s`));
  }
  duel.fighters.forEach((fighter, side) => {
    const y = side ? 72 : 26;
    parts.push(bar("lane", 0, duel.ticks, y, 26, "free"));
    for (const { from, to, what } of within(fighter.activities, first, last)) {
      parts.push(bar(what.kind, from, to, y, 26, `${activityName(what)}: ticks ${from}–${to - 1}`));
      const label = what.kind === "recovery" ? "" : what.name || what.kind;
      const left = Math.max(x(from), TIMELINE_MARGIN);
      if (label.length * 6.5 + 6 < Math.min(x(to), width) - left) {
        parts.push(shape("text", { class: `label ${what.kind}`, x: left + 4, y: y + 17 }, label));
      }
    }
    for (const { from, to, what } of within(fighter.protections, first, last)) {
      parts.push(bar(what, from, to, y + 28, 6, `${what}: ticks ${from}–${to - 1}`));
    }
  });
  for (const hit of duel.hits.filter((it) => it.tick >= first && it.origin_tick <= last)) {
    parts.push(...hit.escape_ticks.map(([from, to]) => bar("escape", from, to + 1, 18, 6, hit.proof)));
  }
  for (const incident of duel.incidents.filter((it) => it.tick >= first && it.tick <= last)) {
    parts.push(shape("path", { class: "incident", d: `M${x(incident.tick + 0.5)} 15l-7 -13h14z` }, shape("title", {}, incident.text)));
  }
  parts.push(
    shape("line", { class: "cursor", x1: middle, x2: middle, y1: 15, y2: 114 }),
    shape("rect", { class: "margin", width: TIMELINE_MARGIN, height: 128 }),
    ...SIDES.map((name, side) => shape("text", { y: side ? 89 : 43 }, name)));
  byId("timeline").replaceChildren(...(width ? parts : []));
}
