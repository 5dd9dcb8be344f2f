// Draws time: the whole duel in one strip, and the seconds around the cursor.

/** A phase keeps its colour when it comes back. The first two colours are the fighters'. */
const phaseColour = (duel, name) => `colour-${2 + ([...new Set(duel.phases.map((it) => it.what))].indexOf(name) % 6)}`;

/** The whole duel: its phases, both fighters' health, and a mark for each hit and incident. */
function drawOverview(duel) {
  const health = duel.fighters.map((fighter, side) => {
    const y = (tick) => 33 - (24 * fighter.health[tick]) / fighter.full_health;
    const changes = fighter.health.flatMap((now, tick) =>
      tick && now !== fighter.health[tick - 1] ? [[tick, y(tick - 1)], [tick, y(tick)]] : []);
    const points = [[0, y(0)], ...changes, [duel.ticks, y(duel.ticks - 1)]];
    return shape("polyline", { class: SIDES[side], points: points.join(" ") });
  });
  const mark = (tick, tone, y2, text) => shape("line", { class: tone, x1: tick, x2: tick, y2 }, shape("title", {}, text));
  const marks = [
    ...duel.hits.map((hit) => mark(hit.tick, hit.tone, 4, hitLine(hit, hit.tick))),
    ...duel.incidents.map(({ tick, text }) => mark(tick, "bad", 7, text)),
  ];
  const phases = duel.phases.map(({ from, to, what }) =>
    tag("span", { class: phaseColour(duel, what), style: `flex-grow:${to - from}`, title: `phase ${what}: ticks ${from}–${to - 1}` }, what));
  byId("phases").replaceChildren(...phases);
  fill(byId("overview"), { viewBox: `0 0 ${duel.ticks} 34`, preserveAspectRatio: "none" }, []);
  byId("overview").replaceChildren(...health, ...marks);
}

const TIMELINE_MARGIN = 48;
const PIXELS_A_SECOND = 150;
const BAND_HEIGHT = 14;

const bands = (fighter) => fighter.gauges.filter((gauge) => gauge.kind !== "meter");

/** The cursor stays in the middle, and the ticks pass under it. */
function timelineScale(duel) {
  const width = byId("timeline").clientWidth;
  return { width, middle: (width + TIMELINE_MARGIN) / 2, step: Math.min(PIXELS_A_SECOND, width / 3.5) / duel.tick_hz };
}

/** A fighter's poise and stance, each as a band that is as high as it is full. */
function drawGauges(fighter, top, [first, last], x) {
  const [from, to] = [Math.max(0, Math.floor(first)), Math.ceil(last)];
  return bands(fighter).flatMap(({ kind, full, points }, place) => {
    const [foot, shown] = [top + (place + 1) * BAND_HEIGHT - 2, points.slice(from, to + 1)];
    const steps = shown.map((value, tick) => `V${foot - ((BAND_HEIGHT - 3) * value) / full}H${x(from + tick + 1)}`);
    return [
      shape("rect", { class: "lane", x: x(from), y: foot - BAND_HEIGHT + 3, width: x(from + shown.length) - x(from), height: BAND_HEIGHT - 3 }),
      shape("path", { class: `band ${kind}`, d: `M${x(from)} ${foot}${steps.join("")}V${foot}z` }, shape("title", {}, `${kind}, of ${full}`)),
    ];
  });
}

/** The legend leaves out the mechanics that this duel lacks. */
function trimLegend(duel) {
  const has = {
    hold: duel.fighters.some((it) => it.activities.some((span) => span.what.kind === "hold")),
    freeze: duel.freezes.length > 0,
    ...Object.fromEntries(["poise", "stance"].map((kind) => [kind, duel.fighters.flatMap(bands).some((it) => it.kind === kind)])),
  };
  for (const item of document.querySelectorAll("#viewer .legend li")) item.hidden = has[item.dataset.kind] === false;
}

function drawTimeline(duel, tick) {
  const { width, middle, step } = timelineScale(duel);
  const x = (at) => middle + (at - tick - 0.5) * step;
  const [first, last] = [tick - middle / step, tick + middle / step];
  const bar = (kind, from, to, y, height, title) =>
    shape("rect", { class: kind, x: x(from), width: Math.max((to - from) * step - 0.5, 1), y, height }, shape("title", {}, title));
  const parts = [];
  const tops = [26, 72 + BAND_HEIGHT * bands(duel.fighters[0]).length];
  const foot = tops[1] + 42 + BAND_HEIGHT * bands(duel.fighters[1]).length;

  for (let second = Math.max(0, Math.ceil(first / duel.tick_hz)); second * duel.tick_hz <= Math.min(last, duel.ticks); second++) {
    const at = x(second * duel.tick_hz);
    parts.push(shape("line", { x1: at, x2: at, y1: 12, y2: foot }), shape("text", { x: at, y: foot + 12, "text-anchor": "middle" }, `${second} s`));
  }
  duel.fighters.forEach((fighter, side) => {
    const y = tops[side];
    parts.push(bar("lane", 0, duel.ticks, y, 26, "free"), ...drawGauges(fighter, y + 35, [first, last], x));
    for (const span of within(fighter.activities, first, last)) {
      const { from, to, due, what } = span;
      const loss = isCutShort(span) ? `, cut short after ${to - from} of ${due - from}` : "";
      parts.push(bar(what.kind, from, to, y, 26, `${activityName(what)}: ticks ${from}–${to - 1}${loss}`));
      if (loss) parts.push(shape("path", { class: "cut", d: `M${x(to) - 1} ${y}l-4 6.5l4 6.5l-4 6.5l4 6.5` }));
      const label = ["recovery", "gap", "release"].includes(what.kind) ? "" : what.kind === "hold" ? "hold" : what.name || what.kind;
      const left = Math.max(x(from), TIMELINE_MARGIN);
      if (label.length * 6.5 + 6 < Math.min(x(to), width) - left) {
        parts.push(shape("text", { class: `label ${what.kind}`, x: left + 4, y: y + 17 }, label));
      }
    }
    for (const { from, to, what } of within(fighter.protections, first, last)) {
      parts.push(bar(what, from, to, y + 28, 6, `${what}: ticks ${from}–${to - 1}`));
    }
    if (isDead(fighter, duel.ticks - 1)) parts.push(shape("text", { class: "death", x: x(duel.ticks) + 5, y: y + 17 }, "✕ dead"));
  });
  for (const [from, to] of duel.freezes.filter(([from, to]) => to >= first && from <= last)) {
    parts.push(bar("freeze", from, to, 24, foot - 28, `hit-stop: ticks ${from}–${to - 1}`));
  }
  for (const hit of duel.hits.filter((it) => it.tick >= first && it.origin_tick <= last)) {
    parts.push(...hit.escape_ticks.map(([from, to]) => bar("escape", from, to + 1, 18, 6, hit.proof)));
    parts.push(shape("circle", { class: `hit ${hit.tone}`, cx: x(hit.tick + 0.5), cy: 8, r: 4 }, shape("title", {}, hitLine(hit, hit.tick))));
  }
  for (const { from, what } of duel.phases.filter((it) => it.from > 0 && it.from >= first && it.from <= last)) {
    parts.push(
      shape("line", { class: "phase", x1: x(from), x2: x(from), y1: tops[1] - 12, y2: foot }),
      shape("text", { x: x(from) + 4, y: tops[1] - 3 }, `phase ${what}`));
  }
  for (const incident of duel.incidents.filter((it) => it.tick >= first && it.tick <= last)) {
    parts.push(shape("path", { class: "incident", d: `M${x(incident.tick + 0.5)} 15l-7 -13h14z` }, shape("title", {}, incident.text)));
  }
  parts.push(
    shape("line", { class: "cursor", x1: middle, x2: middle, y1: 15, y2: foot }),
    shape("rect", { class: "margin", width: TIMELINE_MARGIN, height: foot + 14 }),
    ...SIDES.flatMap((name, side) => [
      shape("text", { y: tops[side] + 17 }, name),
      ...bands(duel.fighters[side]).map(({ kind }, place) => shape("text", { class: "small", x: 6, y: tops[side] + 45 + place * BAND_HEIGHT }, kind)),
    ]));
  byId("timeline").style.height = `${foot + 14}px`;
  byId("timeline").replaceChildren(...(width ? parts : []));
}
