// The list of fighters, the notes and the buttons of a group's viewer.

const recordings = [...document.querySelectorAll("script.recording")].map((it) => JSON.parse(it.textContent));
const LOG_LINES = 8;
let [shown, now, lastFrame] = [recordings[0], 0, null];

function drawRoll(tick) {
  const { seats } = shown.group;
  const rows = seats.filter((seat) => hasArrived(seat, tick)).map((seat) => {
    const [health, target] = [at(seat.health, tick), seats[at(seat.target, tick)]];
    const facts = [`${health}/${seat.full_health}`, shown.phrases[at(seat.doing, tick)]];
    if (health > 0 && target) facts.push(`targets ${target.name}`);
    if (at(seat.has_token, tick)) facts.push("has a token");
    const mind = shown.phrases[at(seat.mind, tick)];
    return tag("li", { class: health > 0 ? seat.role : `${seat.role} dead` },
      tag("strong", {}, seat.name), ` ${facts.join(" · ")}`,
      tag("i", { style: `width: ${(100 * health) / seat.full_health}%` }),
      ...(health > 0 ? [tag("p", { class: "muted", title: mind }, mind)] : []));
  });
  byId("roll").replaceChildren(...rows);
}

function drawNotes(tick) {
  const hit = shown.hits.findLast((it) => it.origin_tick <= tick && tick <= it.tick) ?? shown.hits.findLast((it) => it.tick <= tick);
  byId("hit").textContent = hit ? `${hit.attack}, on tick ${hit.tick}` : "";
  const proof = hit ? [tag("p", {}, tag("span", { class: hit.tone }, hit.proof)), ...hit.escapes.map((it) => tag("p", { class: "muted" }, it))] : [];
  byId("proof").replaceChildren(...(hit ? proof : [tag("p", { class: "muted" }, "The player has not been hit so far.")]));
  const notes = shown.log.filter((it) => Math.min(it.tick, shown.ticks - 1) <= tick && it.who !== "proof").slice(-LOG_LINES);
  byId("log").replaceChildren(...notes.map((it) => tag("p", {}, `${it.tick} `, tag("strong", {}, it.who), " ", tag("span", { class: it.tone }, it.text))));
}

function show(time) {
  now = Math.max(0, Math.min(time, shown.ticks - 1));
  const tick = Math.floor(now);
  byId("scrub").value = tick;
  byId("clock").textContent = `tick ${tick} · ${(tick / shown.tick_hz).toFixed(2)} s`;
  drawRoom(shown, tick);
  drawRoll(tick);
  drawNotes(tick);
}

function setPlaying(isPlaying) {
  const wasPlaying = lastFrame !== null;
  lastFrame = isPlaying ? performance.now() : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  if (isPlaying && now >= shown.ticks - 1) now = 0;
  if (isPlaying && !wasPlaying) requestAnimationFrame(advance);
}

function advance() {
  if (lastFrame === null) return;
  const time = performance.now();
  show(now + ((time - lastFrame) / 1000) * shown.tick_hz * byId("speed").value);
  lastFrame = time;
  if (now >= shown.ticks - 1) setPlaying(false);
  else requestAnimationFrame(advance);
}

function stopAt(tick) {
  setPlaying(false);
  if (tick !== undefined) show(tick);
}

function choose(place, tick) {
  shown = recordings[place];
  [...byId("duels").children].forEach((button, own) => button.setAttribute("aria-pressed", own === place));
  byId("scrub").max = shown.ticks - 1;
  byId("marks").setAttribute("viewBox", `0 0 ${shown.ticks} 1`);
  byId("marks").replaceChildren(...shown.hits.map((it) => line([it.tick, 0], [it.tick, 1], { class: it.tone })));
  stopAt(tick ?? shown.opens_at ?? shown.incidents[0]?.tick ?? 0);
}

const step = (ticks) => stopAt(Math.floor(now) + ticks);
const before = (list) => stopAt(list.findLast((it) => it.tick < Math.floor(now))?.tick);
const after = (list) => stopAt(list.find((it) => it.tick > Math.floor(now))?.tick);
const actions = {
  play: [" ", () => setPlaying(lastFrame === null)],
  back: ["arrowleft", (event) => step(event.shiftKey ? -shown.tick_hz : -1)],
  forward: ["arrowright", (event) => step(event.shiftKey ? shown.tick_hz : 1)],
  "previous-hit": ["g", () => before(shown.hits)],
  "next-hit": ["h", () => after(shown.hits)],
  previous: ["p", () => before(shown.incidents)],
  next: ["n", () => after(shown.incidents)],
};
for (const [id, [, action]] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("viewer").addEventListener("keydown", (event) => {
  const action = Object.values(actions).find(([key]) => key === event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.id === "speed") return;
  event.preventDefault();
  action[1](event);
});
byId("scrub").addEventListener("input", (event) => stopAt(Number(event.target.value)));
recordings.forEach((recording, place) => {
  const button = tag("button", {}, `${recording.bot}, duel ${recording.duel}`);
  button.addEventListener("click", () => choose(place));
  byId("duels").append(button);
});
const openingTick = byId("viewer").closest("[data-tick]")?.dataset.tick;
choose(0, openingTick === undefined ? undefined : Number(openingTick));
if (openingTick !== undefined) byId("viewer").focus({ preventScroll: true });
