// The socket to the host. After a key, Chromium holds a page's messages back until it has drawn a
// frame, which is the very frame that needs them. So a worker has the socket, and leaves each
// message in shared memory, where a frame can read it without being told.

const SLOTS = 32;
const SLOT_BYTES = 1 << 15;

// A slot has its message's number, its length and the time it came, and then its text.
function slotOf(memory, number, slots, bytes) {
  const start = (number % slots) * bytes;
  return { marks: new Int32Array(memory, start, 2), time: new Float64Array(memory, start + 8, 1), text: new Uint8Array(memory, start + 16, bytes - 16) };
}

// This runs in the worker. It also posts every message, for those that are too long for a slot.
function relay({ data: { address, memory, slots, bytes } }) {
  const socket = new WebSocket(address);
  let count = 0;
  const pass = (text) => {
    const [number, at, encoded] = [++count, performance.timeOrigin + performance.now(), new TextEncoder().encode(text)];
    const slot = slotOf(memory, number, slots, bytes);
    if (encoded.length <= slot.text.length) {
      Atomics.store(slot.marks, 0, 0);
      slot.text.set(encoded);
      [slot.marks[1], slot.time[0]] = [encoded.length, at];
      Atomics.store(slot.marks, 0, number);
    }
    postMessage({ number, at, text });
  };
  socket.onmessage = ({ data }) => pass(data);
  socket.onclose = () => pass('{"type":"closed"}');
  self.onmessage = ({ data }) => socket.readyState === WebSocket.OPEN && socket.send(data);
}

const link = { worker: null, memory: new SharedArrayBuffer(SLOTS * SLOT_BYTES), next: 1, listen: null };

function hear({ number, at, text }) {
  if (number !== link.next) return;
  link.next++;
  link.listen(JSON.parse(text), at - performance.timeOrigin);
}

// Takes every message that has come, whether or not it has been posted yet.
function readMessages() {
  for (;;) {
    const [number, slot] = [link.next, slotOf(link.memory, link.next, SLOTS, SLOT_BYTES)];
    const isThere = () => Atomics.load(slot.marks, 0) === number;
    if (!isThere()) return;
    const [at, copy] = [slot.time[0], slot.text.slice(0, slot.marks[1])];
    if (isThere()) hear({ number, at, text: new TextDecoder().decode(copy) });
  }
}

const say = (message) => link.worker.postMessage(JSON.stringify(message));

// `listen` is given each message in order, with the time at which it came.
function connect(listen) {
  const source = new Blob([`${slotOf}\nself.onmessage = ${relay}`], { type: "text/javascript" });
  Object.assign(link, { listen, worker: new Worker(URL.createObjectURL(source)) });
  link.worker.onmessage = ({ data }) => hear(data);
  link.worker.postMessage({ address: `ws://${location.host}/socket${location.search}`, memory: link.memory, slots: SLOTS, bytes: SLOT_BYTES });
}
