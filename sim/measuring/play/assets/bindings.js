// Which key and which gamepad button does what. The browser keeps any that the person changes.

// Keys go by their place on the keyboard, and buttons by the standard gamepad's numbers.
const PAD_NAMES = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3", "↑", "↓", "←", "→"];
const KEY_NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", ControlLeft: "Ctrl", AltLeft: "Alt", ShiftLeft: "Shift", ShiftRight: "Right Shift" };
const USUAL = {
  attack: [["KeyJ", 5], ["KeyK", 7]],
  dodge: [["Space", 1]],
  parry: [["KeyI", 6]],
  heal: [["KeyH", 2]],
};
const SPARE_KEYS = [..."FUOMNYGCVXZB"].map((it) => `Key${it}`).concat([..."1234567890"].map((it) => `Digit${it}`));
const SPARE_BUTTONS = [3, 12, 13, 10, 11];
const STORED = "sparring.controls.1";

// Each has an `id`, a `label`, a `key` and a `pad` button. One that starts a move has its place as `move`.
let controls = [];
// The control that waits for its new key, and whether the labels are a gamepad's.
let asking = null;
let showsPad = false;

function storedBindings() {
  try {
    return JSON.parse(localStorage.getItem(STORED)) ?? {};
  } catch {
    return {};
  }
}

function moveControls(moves) {
  const [usual, keys, buttons] = [structuredClone(USUAL), [...SPARE_KEYS], [...SPARE_BUTTONS]];
  const placed = moves.map((it, move) => ({ ...it, move })).sort((one, other) => one.rank - other.rank);
  // An attack that has its own moment shares the first attack's key, as in most games.
  const bound = placed.map((it) => {
    const [key, pad] = it.kind === "opening" ? USUAL.attack[0] : (usual[it.kind]?.shift() ?? [keys.shift(), buttons.shift()]);
    return { ...it, id: `move ${it.name}`, label: it.name.replaceAll("_", " ") + (it.charges_up ? " (hold)" : ""), key, pad };
  });
  const order = ["attack", "opening", "dodge", "parry", "heal", "other"];
  return bound.sort((one, other) => order.indexOf(one.kind) - order.indexOf(other.kind));
}

function layOutControls() {
  const { moves, can_block, seats } = view.setting;
  const plain = (id, key, pad) => ({ id, label: id, key, pad });
  const hasTargets = seats.filter((it) => it.role === "enemy").length > 1;
  const stored = storedBindings();
  controls = [
    plain("up", "KeyW"), plain("left", "KeyA"), plain("down", "KeyS"), plain("right", "KeyD"), plain("run", "ShiftLeft", 0),
    ...(can_block ? [plain("block", "KeyL", 4)] : []),
    ...moveControls(moves),
    ...(hasTargets ? [plain("target left", "KeyQ", 14), plain("target right", "KeyE", 15)] : []),
    plain("pause", "KeyP", 9), plain("retry", "KeyR", 8),
  ].map((it) => ({ ...it, ...stored[it.id] }));
  asking = null;
  showControls();
}

function keyName(control) {
  if (showsPad) return PAD_NAMES[control.pad] ?? (control.pad >= 0 ? `Button ${control.pad}` : "–");
  return control.keyName ?? KEY_NAMES[control.key] ?? control.key?.replace(/^(Key|Digit)/, "") ?? "–";
}

const nameOfKeyFor = (id) => keyName(controls.find((it) => it.id === id));

function showControls() {
  const isStick = (it) => showsPad && ["up", "left", "down", "right"].includes(it.id);
  byId("controls").replaceChildren(...controls.filter((it) => !isStick(it)).map((control) => {
    const [button, cap, label] = ["button", "kbd", "span"].map((it) => document.createElement(it));
    cap.textContent = control === asking ? "?" : keyName(control);
    button.append(cap, label);
    button.dataset.control = control.id;
    button.onclick = () => askFor(control === asking ? null : control);
    Object.assign(control, { button, shown: null });
    return button;
  }));
  byId("advice").textContent = asking
    ? `Press a key or a gamepad button for ${asking.label}. Esc leaves it as it is.`
    : `${showsPad ? "The left stick moves. " : ""}Yellow is a windup, white a release and red a strike. Click a control to rebind it.`;
  lightControls();
}

// Dims a move that cannot be used, and lights one whose moment it is.
function lightControls() {
  const { usable, uses } = newest().own;
  for (const control of controls.filter((it) => it.button)) {
    const isUsable = usable[control.move] ?? true;
    const look = control === asking ? "asking" : !isUsable ? "unusable" : control.kind === "opening" ? "timely" : "";
    const text = control.label + (control.uses == null ? "" : ` ×${control.uses - uses[control.move]}`);
    if (control.shown === look + text) continue;
    [control.shown, control.button.className, control.button.lastChild.textContent] = [look + text, look, text];
  }
}

function askFor(control) {
  pause();
  asking = control;
  showControls();
}

// `change` has a `key` and its `keyName`, or a `pad`. Whatever had it gets the old one, so that no key does two things.
function rebind(change) {
  const [stored, part] = [storedBindings(), "pad" in change ? "pad" : "key"];
  const old = Object.fromEntries(Object.keys(change).map((it) => [it, asking[it] ?? null]));
  const mayShare = (other) => [asking, other].every((it) => ["attack", "opening"].includes(it.kind)) && [asking, other].some((it) => it.kind === "opening");
  const follows = (other) => other.kind === "opening" && asking.kind === "attack" && other[part] === asking[part];
  for (const control of controls) {
    const clashes = control[part] === change[part] && !mayShare(control);
    const wanted = control === asking || follows(control) ? change : clashes ? old : {};
    stored[control.id] = { ...stored[control.id], ...wanted };
  }
  localStorage.setItem(STORED, JSON.stringify(stored));
  layOutControls();
  showBanner();
}

byId("reset").onclick = () => {
  localStorage.removeItem(STORED);
  byId("reset").blur();
  layOutControls();
  showBanner();
};
