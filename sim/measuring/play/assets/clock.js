// Keeps the fight's time, asks the host for each tick, and measures how smoothly that goes.

const FRAME_MS = 1000 / 60;
// After a longer stall the fight goes on from where it was, and does not rush to catch up.
const LONGEST_STEP_MS = 50;
// An input is played at once, on a tick ahead of the clock. So many ticks can be taken that way.
const MOST_LEAD = 2;
// Inputs whose delays fit in one message.
const MOST_DELAYS = 16;

const time = {
  // The tick on screen, with its fraction. The next frame needs those up to `needed`, and `asked` have been asked for.
  clock: 0, needed: 0, asked: 0,
  frameCount: 0,
  inputCount: 0,
  // Inputs that have yet to be drawn, and what has yet to be reported.
  inFlight: [], delays: [], frames: 0, dropped: 0,
};

function setClock(tick) {
  Object.assign(time, { clock: tick, needed: tick, asked: tick, inFlight: [], delays: [], frames: 0, dropped: 0 });
}

function sendStep(input = {}) {
  const { asked: until, frames, dropped } = time;
  const delays = time.delays.splice(0, MOST_DELAYS);
  say({ type: "play", serial: session.serial, until, input: time.inputCount, ...held(), ...input, frames, dropped, delays });
  time.frames = time.dropped = 0;
}

function sendInput(input, at) {
  if (session.state !== "playing") return;
  time.inFlight.push({ number: ++time.inputCount, at, frameCount: time.frameCount });
  time.asked = Math.max(time.asked, Math.min(time.asked + 1, time.needed + MOST_LEAD));
  sendStep(input);
}

function notePlayed(number, now) {
  for (const input of time.inFlight.filter((it) => it.number <= number)) input.playedAt ??= now;
}

function noteDrawn() {
  const now = performance.now();
  for (const { at, playedAt, frameCount } of time.inFlight.filter((it) => it.playedAt)) {
    time.delays.push({ to_simulation_ms: playedAt - at, to_screen_ms: now - at, to_screen_frames: time.frameCount - frameCount });
  }
  time.inFlight = time.inFlight.filter((it) => !it.playedAt);
}

// One frame of a fight that is being played, this long after the last.
function advanceClock(elapsedMs) {
  const ticksIn = (ms) => (ms * view.setting.tick_hz) / 1000;
  const wanted = time.clock + ticksIn(Math.min(elapsedMs, LONGEST_STEP_MS));
  const missed = Math.max(0, Math.round(elapsedMs / FRAME_MS) - 1);
  // A frame whose tick has not come is as good as dropped.
  const isStarved = newest().tick < time.needed && wanted > newest().tick + ticksIn(FRAME_MS) / 2;
  time.dropped = Math.min(time.dropped + Math.max(missed, isStarved), 60000);
  time.frames += !isStarved;
  time.clock = Math.min(wanted, newest().tick + ticksIn(LONGEST_STEP_MS));
  time.needed = Math.ceil(time.clock + ticksIn(Math.min(elapsedMs, FRAME_MS)));
  time.asked = Math.max(time.asked, time.needed);
  sendStep();
}
