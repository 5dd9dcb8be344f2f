// Draws how the fight stands: each fighter's meters and activity, the phase, and the ending.

/** Such as `cut windup 12/36, cut short at 28`. What has no set length has no total. */
function progress(span, tick) {
  const { from, to, due, what } = span;
  const count = due ? `${tick - from + 1}/${due - from}` : `· tick ${tick - from + 1}`;
  return `${activityName(what)} ${count}${isCutShort(span) ? `, cut short at ${to - from}` : ""}`;
}

function drawVitals(duel, tick) {
  duel.fighters.forEach((fighter, side) => {
    const part = (selector) => document.querySelector(`.vitals .${SIDES[side]} ${selector}`);
    const doing = [...on(fighter.activities, tick).map((it) => progress(it, tick)), ...on(fighter.protections, tick).map((it) => it.what)];
    if (isFrozen(duel, tick)) doing.push("frozen");
    part(".name").textContent = side ? "enemy" : `player (${duel.bot})`;
    part(".doing").textContent = isDead(fighter, tick) ? "dead" : doing.join(", ") || "free";
    for (const meter of ["health", "stamina"]) {
      const [now, full] = [fighter[meter][tick], fighter[`full_${meter}`]];
      part(`.${meter} i`).style.width = `${(100 * now) / Math.max(full, 1)}%`;
      part(`.${meter} output`).textContent = `${meter} ${now}`;
    }
    part(".gauges").replaceChildren(...fighter.gauges.map(({ kind, name, full, points }) =>
      tag("div", { class: `meter slim ${kind === "meter" ? "build-up" : kind}`, title: `${name} ${points[tick]} of ${full}` },
        tag("span", {}, tag("i", { style: `width:${(100 * points[tick]) / full}%` })),
        tag("output", { "aria-live": "off" }, `${name} ${points[tick]}`))));
  });
  const phase = on(duel.phases, tick)[0]?.what;
  byId("phase").textContent = phase ? `phase ${phase}` : "";
  byId("phase").className = phase ? phaseColour(duel, phase) : "";
}

function drawEnding(duel, tick) {
  const deaths = duel.fighters.flatMap((fighter, side) =>
    isDead(fighter, tick) ? [`The ${SIDES[side]} is dead${fighter.killed_by ? `, killed by ${fighter.killed_by}` : ""}.`] : []);
  byId("ending").textContent = deaths.join(" ") || (tick === duel.ticks - 1 ? "Time ran out." : "");
}
