// Shapes on the canvas. The room is drawn in centimetres with north up, and text in pixels.

const byId = (id) => document.getElementById(id);
const canvas = byId("arena");
const pen = canvas.getContext("2d", { alpha: false });
const COLOURS = {
  player: "#4da3ff", ally: "#4fd1a5", enemy: "#98a1b0", spent: "#646d7c", ink: "#eef1f5", muted: "#9aa4b1", dark: "#0b0d11",
  windup: "#ffc233", release: "#ffffff", strike: "#ff3b3b", good: "#6fe0a2", stance: "#e5b94a", dazed: "#b79cff",
};

const radians = (degrees) => (degrees * Math.PI) / 180;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const mix = (from, to, share) => from + (to - from) * share;
const mixDegrees = (from, to, share) => from + (((to - from + 540) % 360) - 180) * share;
const along = ({ x, y }, degrees, length) => ({
  x: x + length * Math.cos(radians(degrees)),
  y: y + length * Math.sin(radians(degrees)),
});

function paint({ fill, stroke, width = 4, alpha = 1, dash = [] }) {
  pen.globalAlpha = clamp(alpha, 0, 1);
  if (fill) {
    pen.fillStyle = fill;
    pen.fill("evenodd");
  }
  if (stroke) {
    Object.assign(pen, { strokeStyle: stroke, lineWidth: width });
    pen.setLineDash(dash);
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

function ring(centre, radius, style, degrees = 0, half = 180) {
  pen.beginPath();
  pen.arc(centre.x, centre.y, Math.max(radius, 0), radians(degrees - half), radians(degrees + half));
  paint(style);
}

function traceFan(centre, degrees, half, reach) {
  if (half < 180) pen.moveTo(centre.x, centre.y);
  pen.arc(centre.x, centre.y, reach, radians(degrees - half), radians(degrees + half));
  pen.closePath();
}

function fan(centre, degrees, half, reach, style) {
  pen.beginPath();
  traceFan(centre, degrees, half, reach);
  paint(style);
}

function polyline(points, style) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  paint(style);
}

// A line with round ends, which is a circle if both ends are one place.
function traceStrip([x1, y1, x2, y2, radius]) {
  const side = Math.atan2(y2 - y1, x2 - x1) + Math.PI / 2;
  pen.moveTo(x1 + radius * Math.cos(side), y1 + radius * Math.sin(side));
  pen.arc(x1, y1, radius, side, side + Math.PI);
  pen.arc(x2, y2, radius, side + Math.PI, side + 2 * Math.PI);
  pen.closePath();
}

function strip(shape, style) {
  pen.beginPath();
  traceStrip(shape);
  paint(style);
}

function box(x, y, width, height, fill) {
  pen.fillStyle = fill;
  pen.fillRect(x, y, width, height);
}

function write(text, { x, y }, { size = 14, colour = COLOURS.ink, align = "center", alpha = 1 } = {}) {
  Object.assign(pen, { font: `700 ${size}px system-ui, sans-serif`, textAlign: align, textBaseline: "middle" });
  Object.assign(pen, { globalAlpha: clamp(alpha, 0, 1), strokeStyle: COLOURS.dark, lineWidth: 4, fillStyle: colour });
  pen.setLineDash([]);
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
  pen.globalAlpha = 1;
}
