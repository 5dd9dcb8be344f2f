// The viewer's controls: which duel, which tick, and whether it is playing.

/** A track's value on each tick. */
function unpack({ runs }) {
  const values = [];
  for (let place = 0, value = 0; place < runs.length; place += 2) {
    for (let tick = 0; tick < runs[place]; tick++) values.push((value += runs[place + 1]));
  }
  return values;
}

const duels = [...document.querySelectorAll("script.recording")].map((script) => {
  const recording = JSON.parse(script.textContent);
  recording.stack = unpack(recording.stack);
  for (const fighter of recording.fighters) {
    for (const name of ["x_cm", "y_cm", "facing_degrees", "health", "stamina"]) fighter[name] = unpack(fighter[name]);
  }
  return recording;
});

let duel = duels[0];
let tick = 0;
/** The animation frame that is awaited, while the duel plays. */
let frame = null;

const nextIncident = () => duel.incidents.find((it) => it.tick > tick);
const previousIncident = () => duel.incidents.findLast((it) => it.tick < tick);

function show(wanted) {
  tick = Math.max(0, Math.min(duel.ticks - 1, Math.floor(wanted)));
  byId("scrub").value = tick;
  byId("clock").textContent = `tick ${tick} of ${duel.ticks} · ${(tick / duel.tick_hz).toFixed(2)} s`;
  for (const [id, incident] of [["next", nextIncident()], ["previous", previousIncident()]]) {
    // A disabled button would take the keyboard's focus away with it.
    if (!incident && document.activeElement === byId(id)) byId("viewer").focus({ preventScroll: true });
    byId(id).disabled = !incident;
  }
  drawArena(duel, tick, byId("whole").checked);
  for (const draw of [drawVitals, drawMind, drawTimeline, drawNotes]) draw(duel, tick);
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
  go(wanted ?? duel.incidents[0]?.tick ?? duel.hits[0]?.tick ?? 0);
}

const stride = (event) => (event.shiftKey ? duel.tick_hz : 1);
const actions = {
  play: () => (frame === null ? play() : pause()),
  back: (event) => go(tick - stride(event)),
  forward: (event) => go(tick + stride(event)),
  previous: () => go(previousIncident()?.tick ?? tick),
  next: () => go(nextIncident()?.tick ?? tick),
};
const keys = {
  " ": actions.play, arrowleft: actions.back, arrowright: actions.forward, p: actions.previous, n: actions.next,
  home: () => go(0), end: () => go(duel.ticks),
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

// In a report, the keys scroll the page until the viewer has the focus.
const alone = document.querySelector(".alone");
(alone ? document : byId("viewer")).onkeydown = (event) => {
  const action = keys[event.key.toLowerCase()];
  const isForControl = event.target.matches("select") || (event.key === " " && event.target.matches("#whole"));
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
