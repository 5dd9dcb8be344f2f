// Draws the player's mind: what it believed and meant to do when it last thought, and why it is hit.

/** A classic bot has no thoughts, and a recording of release 1 has no such field. */
function drawThought(duel, tick) {
  const thought = duel.thoughts?.findLast((it) => it[0] <= tick);
  byId("thought").hidden = !thought;
  if (!thought) return;
  const [thoughtTick, belief, intent, distanceDm] = thought;
  byId("thought-when").textContent = `on tick ${thoughtTick}, judging the enemy ${(distanceDm / 10).toFixed(1)} m away`;
  byId("belief").textContent = duel.phrases[belief];
  byId("intent").textContent = duel.phrases[intent];
  const hitTick = hitsInView(duel, tick)[0]?.tick;
  const reasons = duel.log.filter((note) => note.who === "reason" && note.tick === hitTick);
  byId("reason-when").textContent = reasons.length ? `hit on ${hitTick}` : "";
  byId("reason").textContent = reasons.map((note) => note.text).join("; ");
}
