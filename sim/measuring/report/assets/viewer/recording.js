// Reads a recording. replay/recording.rs describes its fields.

const SIDES = ["player", "enemy"];

/** A track's value on each tick. */
function unpack({ runs }) {
  const values = [];
  for (let place = 0, value = 0; place < runs.length; place += 2) {
    for (let tick = 0; tick < runs[place]; tick++) values.push((value += runs[place + 1]));
  }
  return values;
}

function readRecording(json) {
  const recording = JSON.parse(json);
  recording.freezes ??= [];
  recording.stack = unpack(recording.stack);
  for (const fighter of recording.fighters) {
    for (const name of ["x_cm", "y_cm", "facing_degrees", "health", "stamina"]) fighter[name] = unpack(fighter[name]);
    fighter.gauges = (fighter.gauges ?? []).map((gauge) => ({ ...gauge, points: unpack(gauge.points) }));
  }
  return recording;
}

const within = (spans, from, to) => spans.filter((span) => span.from <= to && from < span.to);
const on = (spans, tick) => within(spans, tick, tick);
const isCutShort = (span) => span.due > span.to;
const isFrozen = (duel, tick) => duel.freezes.some(([from, to]) => from <= tick && tick < to);
const isDead = (fighter, tick) => fighter.health[tick] === 0;

/** Such as `peal active (hit 2 of 3)`. */
function activityName({ name, kind, window }) {
  const [which, count] = window ?? [];
  if (kind === "gap") return `${name} gap (before hit ${which} of ${count})`;
  return `${name} ${kind}${window ? ` (hit ${which} of ${count})` : ""}`.trim();
}

/** The hits that the banner and the proof both tell of: those that land now, or next, or last did. */
function hitsInView(duel, tick) {
  const hit = duel.hits.find((it) => it.origin_tick <= tick && tick <= it.tick) ?? duel.hits.findLast((it) => it.tick <= tick);
  return duel.hits.filter((it) => it.tick === hit?.tick);
}
