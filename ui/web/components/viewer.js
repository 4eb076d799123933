// One WebSocket between an xterm.js terminal and the core, as OpenViewer in protocol/terminal.py describes it.

const ACKNOWLEDGE_BYTES = 32 * 1024;
const INPUT_BYTES = 256 * 1024;
const CANCEL = Uint8Array.of(0x18); // ends a sequence or a character that was cut off
const MAX_COUNT = 1000; // as in the host
const LEFT_BY_RESET = "\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07\x1b[?12l"; // changed colours, and blinking
const NOTHING = new Uint8Array();
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Viewer {
  #terminal;
  #listener;
  #socket;
  #run = null; // session and incarnation, between the snapshot and the exit
  #unacknowledged = 0;
  #problem = null;
  #halfCharacter = NOTHING;
  #parsing = 0; // how many pieces of output xterm.js has yet to parse
  #gathered = []; // the output that came meanwhile
  incarnation = null;
  current = false; // the terminal shows what the host has, and will go on doing so
  exited = false;

  /**
   * `listener` hears `resetting()` and `restored()` around each snapshot, `received(count)` for all output,
   * `imageStored(result)` for each image, and at the end `finished()` or `lost(problem)`.
   */
  constructor(url, terminal, listener) {
    this.#terminal = terminal;
    this.#listener = listener;
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    this.#socket.onclose = () => {
      this.#run = null;
      if (this.exited) return;
      this.close();
      listener.lost(this.#problem);
    };
  }

  close() {
    this.current = false;
    this.#run = null;
    this.#socket.onmessage = this.#socket.onclose = this.#listener = null;
    this.#socket.close();
  }

  write(bytes) {
    for (let start = 0; this.#run && start < bytes.length; start += INPUT_BYTES) {
      this.#send("WriteInput", this.#run, bytes.subarray(start, start + INPUT_BYTES));
    }
  }

  /** False if there is no program to type its path to. */
  sendImage(bytes) {
    for (let offset = 0; this.#run && (offset < bytes.length || !offset); offset += INPUT_BYTES) {
      this.#send("ImagePart", { offset, total: bytes.length }, bytes.subarray(offset, offset + INPUT_BYTES));
    }
    return Boolean(this.#run);
  }

  /** Only asks. The terminal changes at the Resized that comes back, in its place among the output. */
  resize(columns, rows) {
    if (this.#run) this.#send("Resize", { ...this.#run, columns, rows });
  }

  #receive(message) {
    const end = message.indexOf(10);
    const { type, body, error } = JSON.parse(decoder.decode(message.subarray(0, end)));
    const payload = message.subarray(end + 1);
    if (error) {
      this.#problem = error.message;
    } else if (type === "Snapshot") {
      this.#run = { session: body.session, incarnation: body.incarnation };
      this.incarnation = body.incarnation;
      this.#flush();
      this.#halfCharacter = NOTHING;
      this.#inTurn(CANCEL, () => {
        this.#listener.resetting();
        this.#terminal.reset();
        this.#terminal.resize(body.columns, body.rows);
      });
      this.#terminal.write(LEFT_BY_RESET);
      this.#parse(payload);
      this.#inTurn("", () => {
        this.current = true;
        this.#listener.restored();
      });
    } else if (type === "Output") {
      this.#gathered.push(payload);
      if (!this.#parsing) this.#flush();
    } else if (type === "Resized") {
      this.#flush();
      this.#inTurn("", () => this.#terminal.resize(body.columns, body.rows));
    } else if (type === "Exited") {
      this.#flush();
      this.#run = null;
      this.exited = true;
      this.#inTurn("", () => this.#listener.finished());
    } else if (type === "ImageStored") {
      this.#listener.imageStored(body);
    }
    this.#listener?.received(payload.length);
  }

  /** xterm.js parses later, so anything that must follow earlier output has to queue behind it. */
  #inTurn(data, then) {
    this.#terminal.write(data, () => this.#listener && then());
  }

  /** xterm.js draws a frame between two pieces, which in a flood takes far longer than parsing them as one. */
  #flush() {
    if (this.#gathered.length) this.#parse(joined(this.#gathered.splice(0)));
  }

  #parse(payload) {
    this.#parsing += 1;
    // xterm.js loses a character that is split after a byte 0x80, so it only gets whole ones.
    const bytes = this.#halfCharacter.length ? joined([this.#halfCharacter, payload]) : payload;
    const end = wholeCharacters(bytes);
    this.#halfCharacter = bytes.slice(end);
    this.#inTurn(bytes.subarray(0, end), () => {
      this.#unacknowledged += payload.length;
      if (this.#unacknowledged >= ACKNOWLEDGE_BYTES) {
        this.#send("Parsed", { count: this.#unacknowledged });
        this.#unacknowledged = 0;
      }
      if (!--this.#parsing) this.#flush();
    });
  }

  #send(type, body, payload) {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    const header = encoder.encode(JSON.stringify({ type, body, size: payload?.length }) + "\n");
    this.#socket.send(joined([header, payload ?? NOTHING]));
  }
}

function joined(pieces) {
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let start = 0;
  for (const piece of pieces) {
    bytes.set(piece, start);
    start += piece.length;
  }
  return bytes;
}

/** How many of the bytes come before a UTF-8 character that is cut off at their end. */
function wholeCharacters(bytes) {
  const start = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  const needed = Math.clz32(~(bytes[start] << 24)); // a first byte begins with one set bit for each byte
  return bytes.length - start < needed ? start : bytes.length;
}

/** The host answers a program's queries. A second answer from each viewer would arrive as typed text. */
export function ignoreQueries({ parser }) {
  const handled = () => true;
  for (const prefix of [undefined, ">"]) parser.registerCsiHandler({ prefix, final: "c" }, handled);
  for (const prefix of [undefined, "?"]) {
    parser.registerCsiHandler({ prefix, final: "n" }, handled);
    parser.registerCsiHandler({ prefix, intermediates: "$", final: "p" }, handled);
  }
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, handled);
  for (const colours of [4, 10, 11, 12]) parser.registerOscHandler(colours, (data) => data.includes("?"));
}

/** xterm.js loops as often as these say, which can take hours. Its public handlers get only a copy of the count. */
export function boundCounts({ _core: core }) {
  for (const final of "STLMIZb") {
    core.registerCsiHandler({ final }, ({ params }) => {
      params[0] = Math.min(params[0], MAX_COUNT);
      return false;
    });
  }
}
