// The states of a sitting: ready, counting, playing, paused, ending, over, halted and gone.

// Time to put one's fingers back before the fight moves, and to see the last blow before the figures.
const COUNTDOWN_MS = 700;
const LAST_LOOK_MS = 600;
const OUTCOMES = { win: "You won", loss: "You died", draw: "You both fell", timeout: "Time ran out" };

const session = { state: "connecting", serial: 0, number: 0, timer: null, aftermath: null };

function showBanner() {
  const [go, again] = view.setting ? ["pause", "retry"].map(nameOfKeyFor) : [];
  const start = showsPad || boundTo("key", "Enter").length ? go : `${go} or Enter`;
  const [headline, hint] = {
    connecting: ["sparring", "Connecting…"],
    ready: [`${view.setting?.scenario}: try ${session.number}`, `Press ${start} to start.`],
    counting: ["Get ready", ""],
    paused: ["Paused", `Press ${start} to go on, or ${again} to give up and try again.`],
    over: [OUTCOMES[session.aftermath?.outcome], `Press ${again} to try again. The replay and its proofs are below.`],
    halted: ["The fight has stopped", `Mend the scenario, and press ${again}.`],
    replaced: ["Another tab has the fight", "Reload this one to take it back."],
    gone: ["sparring play has stopped", "The tries that you finished are in its folder. Start it again for a new address."],
  }[session.state] ?? ["", ""];
  const aftermath = session.state === "over" ? session.aftermath : null;
  Object.assign(byId("headline"), { textContent: headline, className: aftermath?.outcome ?? "" });
  byId("hint").textContent = hint;
  // The host has escaped every name in it.
  byId("figures").innerHTML = aftermath?.figures ?? "";
}

function enter(state, next, afterMs) {
  clearTimeout(session.timer);
  session.state = document.body.dataset.state = state;
  if (next) session.timer = setTimeout(() => enter(next), afterMs);
  if (state === "over") showReview();
  showBanner();
}

function countDown() {
  document.activeElement?.blur();
  enter("counting", "playing", COUNTDOWN_MS);
}

function pause() {
  if (!["playing", "counting"].includes(session.state)) return;
  say({ type: "pause" });
  time.inFlight = [];
  enter(time.asked > 0 ? "paused" : "ready");
}

function togglePause() {
  if (["ready", "paused"].includes(session.state)) countDown();
  else pause();
}

function retry() {
  say({ type: "retry" });
}

function showReview() {
  const review = byId("review");
  review.onload = () => {
    const inner = review.contentDocument;
    if (review.hidden) return;
    new ResizeObserver(() => requestAnimationFrame(() => (review.style.height = `${inner.documentElement.offsetHeight}px`))).observe(inner.body);
    // Retry works from inside the replay too.
    inner.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && boundTo("key", event.code).some((it) => it.id === "retry")) retry();
    });
  };
  Object.assign(review, { hidden: false, srcdoc: session.aftermath.review });
}

function showNotices({ problems, warnings, has_changed }) {
  const tag = (name, className, ...children) => {
    const element = Object.assign(document.createElement(name), { className });
    element.append(...children);
    return element;
  };
  const count = `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`;
  byId("notices").replaceChildren(
    ...problems.map((it) => tag("p", "problem", it)),
    ...(has_changed ? [tag("p", "changed", "The scenario was saved. The next try plays it.")] : []),
    ...(warnings.length ? [tag("details", "", tag("summary", "", count), warnings.join("\n\n"))] : []),
  );
}

const LISTENERS = {
  begin({ serial, number, setting, frame, starts }, now) {
    Object.assign(session, { serial, number, aftermath: null });
    document.title = `${setting.scenario} · sparring`;
    startView(setting, frame, now);
    setClock(frame.tick);
    layOutControls();
    if (!byId("review").hidden) {
      Object.assign(byId("review"), { hidden: true, srcdoc: "" });
      window.focus();
      scrollTo(0, 0);
    }
    if (starts) countDown();
    else enter(frame.tick > 0 ? "paused" : "ready");
  },
  frames({ frames, input, is_over }, now) {
    for (const frame of frames) takeFrame(frame, now);
    notePlayed(input, now);
    if (is_over) enter("ending");
  },
  over(aftermath) {
    session.aftermath = aftermath;
    enter("ending", "over", LAST_LOOK_MS);
  },
  halted: () => enter("halted"),
  notices: showNotices,
  replaced: () => enter("replaced"),
  closed: () => session.state === "replaced" || enter("gone"),
};

let lastFrameAt = null;

function onFrame(frameAt) {
  requestAnimationFrame(onFrame);
  readMessages();
  const [elapsedMs, now] = [frameAt - (lastFrameAt ?? frameAt), performance.now()];
  lastFrameAt = frameAt;
  time.frameCount++;
  if (!view.setting) return;
  if (document.hasFocus()) readGamepad(now);
  if (session.state === "playing") advanceClock(elapsedMs);
  else time.clock = newest().tick;
  draw(time.clock, now, elapsedMs);
  lightControls();
  noteDrawn();
}

function leave() {
  // The page will not hear these keys come up.
  down.key.clear();
  pause();
}

addEventListener("blur", leave);
document.addEventListener("visibilitychange", () => document.hidden && leave());

connect((message, at) => LISTENERS[message.type](message, at));
showBanner();
requestAnimationFrame(onFrame);
