// The keyboard and the gamepad, as the controls that are down.

const DEAD_ZONE = 0.3;
// A stick never rests, so its heading goes in steps, or every frame would be a new input.
const STICK_STEP_DEGREES = 5;

const down = { key: new Set(), pad: new Set(), stick: null };
const boundTo = (part, value) => controls.filter((it) => it[part] === value);
const isDown = (control) => down.key.has(control.key) || down.pad.has(control.pad);
const isHeld = (id) => controls.some((it) => it.id === id && isDown(it));
const degreesOf = (x, y) => (Math.atan2(y, x) * 180) / Math.PI;

// What is being held, as the host takes it.
function held() {
  const [x, y] = [isHeld("right") - isHeld("left"), isHeld("up") - isHeld("down")];
  return {
    heading: down.stick ?? (x || y ? Math.round(degreesOf(x, y)) : null),
    runs: isHeld("run"),
    blocks: isHeld("block"),
    held: controls.filter((it) => "move" in it && isDown(it)).map((it) => it.move),
  };
}

function changed(part, value, isPress, at) {
  down[part][isPress ? "add" : "delete"](value);
  const bound = boundTo(part, value);
  const has = (id) => isPress && bound.some((it) => it.id === id);
  if (has("retry")) return retry();
  if (has("pause")) return togglePause();
  if (!bound.length) return;
  const moves = bound.filter((it) => isPress && "move" in it).map((it) => it.move);
  sendInput({ presses: moves.length ? [moves] : [], turns: has("target left") - has("target right") }, at);
}

function useDevice(isPad) {
  if (showsPad === isPad) return;
  showsPad = isPad;
  showControls();
  showBanner();
}

function onKey(event) {
  const [key, isPress] = [event.code || event.key, event.type === "keydown"];
  const isShortcut = (event.ctrlKey && !key.startsWith("Control")) || (event.altKey && !key.startsWith("Alt")) || event.metaKey;
  if (!view.setting || (isPress && isShortcut && session.state !== "playing")) return;
  if (isPress) useDevice(false);
  if (asking) {
    event.preventDefault();
    if (!isPress || event.repeat) return;
    const keyName = event.key.trim().length === 1 ? event.key.toUpperCase() : null;
    return key === "Escape" ? askFor(null) : rebind({ key, keyName });
  }
  // Space and Enter still work a button that was tabbed to.
  const isForAButton = event.target.matches?.("button, summary") && ["Space", "Enter"].includes(key) && session.state !== "playing";
  if (isForAButton) return;
  if (boundTo("key", key).length) event.preventDefault();
  else if (isPress && key === "Escape") return pause();
  else if (isPress && key === "Enter" && !event.repeat) return session.state === "over" ? retry() : togglePause();
  if (!event.repeat) changed("key", key, isPress, event.timeStamp);
}

// A gamepad has no events, so each frame reads it.
function readGamepad(now) {
  const pads = [...(navigator.getGamepads?.() ?? [])].filter(Boolean);
  const pressed = new Set(pads.flatMap((pad) => pad.buttons.flatMap((it, number) => (it.pressed ? [number] : []))));
  for (const number of new Set([...pressed, ...down.pad])) {
    const isPress = pressed.has(number);
    if (isPress === down.pad.has(number)) continue;
    useDevice(true);
    if (asking && isPress) {
      down.pad.add(number);
      rebind({ pad: number });
    } else changed("pad", number, isPress, now);
  }
  const axes = pads.map((it) => it.axes).find(([x, y]) => Math.hypot(x, y) > DEAD_ZONE);
  down.stick = axes ? Math.round(degreesOf(axes[0], -axes[1]) / STICK_STEP_DEGREES) * STICK_STEP_DEGREES : null;
}

addEventListener("keydown", onKey);
addEventListener("keyup", onKey);
