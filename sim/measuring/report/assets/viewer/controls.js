// The viewer's controls: which duel, which tick, and whether it is playing.

/** Each draws its part of the viewer from a duel and a tick. */
const PANELS = [drawVitals, drawEnding, drawBanner, drawProof, drawLog, drawGoals, drawChoices, drawThought, drawTimeline];

const duels = [...document.querySelectorAll("script.recording")].map((script) => readRecording(script.textContent));

let duel = duels[0];
let tick = 0;
/** The animation frame that is awaited, while the duel plays. */
let frame = null;

/** Where each button that jumps would go, if anywhere. */
const jumps = {
  previous: () => duel.incidents.findLast((it) => it.tick < tick),
  next: () => duel.incidents.find((it) => it.tick > tick),
  "previous-hit": () => duel.hits.findLast((it) => it.tick < tick),
  "next-hit": () => duel.hits.find((it) => it.tick > tick),
};

function show(wanted) {
  tick = Math.max(0, Math.min(duel.ticks - 1, Math.floor(wanted)));
  byId("scrub").value = tick;
  byId("clock").textContent = `tick ${tick} of ${duel.ticks} · ${(tick / duel.tick_hz).toFixed(2)} s`;
  for (const [id, target] of Object.entries(jumps)) {
    // A disabled button would take the keyboard's focus away with it.
    if (!target() && document.activeElement === byId(id)) byId("viewer").focus({ preventScroll: true });
    byId(id).disabled = !target();
  }
  drawArena(duel, tick, byId("whole").checked);
  for (const draw of PANELS) draw(duel, tick);
}

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  byId("play").textContent = "Play";
}

function play() {
  let position = tick === duel.ticks - 1 ? 0 : tick;
  let before = null;
  const advance = (now) => {
    // After a spell in a hidden tab, it goes on from where it was.
    const seconds = Math.min(now - (before ?? now), 250) / 1000;
    position += seconds * duel.tick_hz * byId("speed").value;
    before = now;
    show(position);
    if (tick === duel.ticks - 1) pause();
    else frame = requestAnimationFrame(advance);
  };
  frame = requestAnimationFrame(advance);
  byId("play").textContent = "Pause";
}

function go(wanted) {
  pause();
  show(wanted);
}

function choose(place, wanted) {
  duel = duels[place];
  [...byId("duels").children].forEach((button, own) => button.setAttribute("aria-pressed", own === place));
  byId("scrub").max = duel.ticks - 1;
  drawOverview(duel);
  trimLegend(duel);
  go(wanted ?? duel.opens_at ?? (duel.incidents[0] ?? duel.hits.find((it) => it.tone === "bad") ?? duel.hits[0])?.tick ?? 0);
}

const stride = (event) => (event.shiftKey ? duel.tick_hz : 1);
const actions = {
  play: () => (frame === null ? play() : pause()),
  back: (event) => go(tick - stride(event)),
  forward: (event) => go(tick + stride(event)),
};
for (const [id, target] of Object.entries(jumps)) actions[id] = () => go(target()?.tick ?? tick);
const keys = {
  " ": actions.play, arrowleft: actions.back, arrowright: actions.forward, p: actions.previous, n: actions.next,
  g: actions["previous-hit"], h: actions["next-hit"], home: () => go(0), end: () => go(duel.ticks),
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("scrub").oninput = (event) => go(+event.target.value);
byId("whole").onchange = window.onresize = () => show(tick);
const across = (event) => event.clientX - event.currentTarget.getBoundingClientRect().left;
byId("overview").onclick = (event) => go((across(event) / event.currentTarget.clientWidth) * duel.ticks);
byId("timeline").onclick = (event) => {
  const { middle, step } = timelineScale(duel);
  go(tick + 0.5 + (across(event) - middle) / step);
};

// Space works a control that the user tabbed to. One that a click left focused does not take it.
let hasTabbed = false;
document.addEventListener("pointerdown", () => (hasTabbed = false));
document.addEventListener("keydown", (event) => (hasTabbed ||= event.key === "Tab"));

// In a report, the keys scroll the page until the viewer has the focus.
const alone = document.querySelector(".alone");
(alone ? document : byId("viewer")).onkeydown = (event) => {
  const action = keys[event.key.toLowerCase()];
  const isForControl = hasTabbed && event.key === " " && event.target.matches("button, select, #whole");
  if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
};

duels.forEach(({ bot, duel: number, incidents }, place) => {
  const button = tag("button", {}, `${bot}, duel ${number} · ${incidents.length} incident${incidents.length === 1 ? "" : "s"}`);
  button.onclick = () => choose(place);
  byId("duels").append(button);
});
choose(0, alone ? +alone.dataset.tick : undefined);
