// What the page has been shown of a try, and where it looks from. It knows no rule of combat.

// Enough ticks to draw between, however far a press has run ahead of the clock.
const KEPT_FRAMES = 32;
const EFFECT_MS = 800;
// The least ground on screen from top to bottom, and the room kept round the fighters.
const LEAST_VIEW_CM = { duel: 950, group: 1250 };
const MARGIN_CM = 520;
const CAMERA_LAG_MS = 260;

const view = {
  setting: null,
  frames: [],
  // For each seat, what was last seen of it: its `pose`, `since` when, and where it was.
  seats: [],
  effects: [],
  // The swing of each enemy move that has been seen, as a player remembers it from try to try.
  known: new Map(),
  camera: null,
  width: 0,
  height: 0,
};

const newest = () => view.frames.at(-1);

function startView(setting, frame, now) {
  if (JSON.stringify(setting) !== JSON.stringify(view.setting)) view.known.clear();
  Object.assign(view, { setting, frames: [], seats: setting.seats.map(() => ({})), effects: [], camera: null });
  takeFrame(frame, now);
}

// Enemies of one kind share their moves, and differ by a number.
const lore = (fighter) => `${view.setting.seats[fighter.seat].name.replace(/ \d+$/, "")}/${fighter.move}`;

function takeFrame(frame, now) {
  view.frames = [...view.frames.slice(-KEPT_FRAMES), frame];
  for (const fighter of frame.fighters) {
    const seat = view.seats[fighter.seat];
    if (seat.last?.pose !== fighter.pose || seat.last.move !== fighter.move) {
      if (fighter.pose === "strike" && seat.last?.pose !== "spent") view.known.set(lore(fighter), fighter.arc);
      seat.since = now;
    }
    if (fighter.arc) seat.swing = { arc: fighter.arc, at: now };
    seat.last = fighter;
  }
  for (const effect of frame.effects) {
    // Words that come again and again are shown once.
    const isRepeat = (it) => it.what === effect.what && !effect.amount && it.seat === effect.seat && now - it.at < 300;
    if (view.effects.some(isRepeat)) continue;
    const row = view.effects.filter((it) => it.seat === effect.seat && now - it.at < EFFECT_MS / 2).length;
    view.effects.push({ ...effect, row, at: now });
  }
}

// The newest frame, so that nothing is seen late, with the places of the moment between two ticks.
function sceneAt(clock) {
  const to = view.frames.find((it) => it.tick >= clock) ?? newest();
  const from = view.frames.findLast((it) => it.tick <= clock) ?? to;
  const share = to.tick > from.tick ? (clock - from.tick) / (to.tick - from.tick) : 0;
  const placed = (fighter) => {
    const [a, b] = [from, to].map((frame) => frame.fighters.find((it) => it.seat === fighter.seat) ?? fighter);
    return { ...fighter, x: mix(a.x, b.x, share), y: mix(a.y, b.y, share), facing: mixDegrees(a.facing, b.facing, share) };
  };
  const flown = (shot, place) => {
    const [a, b] = [from, to].map((frame) => frame.shots.length === newest().shots.length && frame.shots[place]);
    return a && b ? { ...shot, x: mix(a.x, b.x, share), y: mix(a.y, b.y, share), heading: Math.atan2(b.y - a.y, b.x - a.x), isMoving: a !== b } : shot;
  };
  const camera_degrees = mixDegrees(from.camera_degrees, to.camera_degrees, share);
  return { ...newest(), camera_degrees, fighters: newest().fighters.map(placed), shots: newest().shots.map(flown) };
}

function followFight(scene, elapsedMs) {
  // Every enemy that the player can see is on screen, since a bot would see its cue.
  const isFramed = (it) => it.seat === 0 || (view.setting.seats[it.seat].role === "enemy" && it.pose !== "dead");
  const least = LEAST_VIEW_CM[view.setting.seats.length > 2 ? "group" : "duel"];
  const [[x, across], [y, up]] = [["x", view.width], ["y", view.height]].map(([axis, pixels]) => {
    const places = scene.fighters.filter(isFramed).map((it) => it[axis]);
    const [low, high] = [Math.min(...places), Math.max(...places)];
    return [(low + high) / 2, pixels / Math.max(least, high - low + MARGIN_CM)];
  });
  const wanted = { x, y, scale: Math.min(across, up) };
  const share = view.camera ? 1 - Math.exp(-elapsedMs / CAMERA_LAG_MS) : 1;
  view.camera = Object.fromEntries(Object.entries(wanted).map(([key, value]) => [key, mix(view.camera?.[key] ?? value, value, share)]));
}

const onScreen = ({ x, y }, riseCm = 0) => ({
  x: view.width / 2 + (x - view.camera.x) * view.camera.scale,
  y: view.height / 2 - (y + riseCm - view.camera.y) * view.camera.scale,
});

function draw(clock, now, elapsedMs) {
  const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2)];
  if (canvas.width !== Math.round(width * density) || canvas.height !== Math.round(height * density)) {
    Object.assign(canvas, { width: Math.round(width * density), height: Math.round(height * density) });
  }
  Object.assign(view, { width, height, effects: view.effects.filter((it) => now - it.at < EFFECT_MS) });
  const scene = sceneAt(clock);
  followFight(scene, elapsedMs);
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });

  pen.setTransform(density, 0, 0, density, 0, 0);
  box(0, 0, width, height, COLOURS.dark);
  const origin = onScreen({ x: 0, y: 0 });
  pen.transform(view.camera.scale, 0, 0, -view.camera.scale, origin.x, origin.y);
  drawRoom(scene);
  drawFighters(scene, now);

  pen.setTransform(density, 0, 0, density, 0, 0);
  drawLabels(scene, now);
  drawBars(scene, now, elapsedMs);
}
