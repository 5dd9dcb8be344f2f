// Tells of hits: the banner over the arena, the proof, and the latest events.

/** A proof begins with its verdict, so the banner quotes it and cannot say otherwise. */
function hitLine(hit, tick) {
  const verdict = hit.proof.split(":")[0];
  const origin = hit.chosen_by ? `, from ${hit.chosen_by}` : "";
  return `Tick ${hit.tick}: ${hit.attack} ${tick < hit.tick ? "will hit" : tick > hit.tick ? "hit" : "hits"}, ${verdict}${origin}`;
}

/** For a second after it happened. An unavoidable hit is an incident too, and is told only as a hit. */
function drawBanner(duel, tick) {
  const isFresh = (it) => tick < it.tick + duel.tick_hz;
  const others = duel.incidents.filter((it) => it.tick <= tick && isFresh(it) && !it.text.startsWith("unavoidable hit"));
  byId("callout").replaceChildren(
    ...others.filter((it) => it.tick === others.at(-1).tick).map((it) => tag("p", { class: "bad" }, `Tick ${it.tick}: ${it.text}`)),
    ...hitsInView(duel, tick).filter(isFresh).map((hit) => tag("p", { class: `hit ${hit.tone}` }, hitLine(hit, tick))));
}

function drawProof(duel, tick) {
  const hits = hitsInView(duel, tick);
  byId("hit").textContent = hits.length ? `of the hit by ${hits.map((it) => it.attack).join(", then ")} on tick ${hits[0].tick}` : "";
  const proofs = hits.flatMap((hit) => [
    tag("p", { class: hit.tone }, hit.proof),
    tag("ul", {}, ...hit.escapes.map((line) => tag("li", {}, line))),
  ]);
  byId("proof").replaceChildren(...(hits.length ? proofs : [tag("span", { class: "muted" }, "The player has not been hit so far.")]));
}

function drawLog(duel, tick) {
  // A death is dated as its tick ends, which is one past the last.
  const until = tick === duel.ticks - 1 ? duel.ticks : tick;
  const lines = duel.log.filter((note) => note.tick <= until && note.who !== "proof").slice(-6);
  byId("log").replaceChildren(...lines.flatMap((note) => [
    tag("span", { class: "muted number" }, note.tick),
    tag("span", { class: "muted" }, note.who),
    tag("span", note.tone === "bad" ? { class: "bad" } : {}, note.text),
  ]));
}
