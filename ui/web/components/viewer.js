// One WebSocket between an xterm.js terminal and the core, as OpenViewer in protocol/terminal.py describes it.

const ACKNOWLEDGE_BYTES = 32 * 1024;
const INPUT_BYTES = 256 * 1024;
const CANCEL = Uint8Array.of(0x18); // ends a sequence or a character that was cut off
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Viewer {
  #terminal;
  #listener;
  #socket;
  #run = null; // session and incarnation, between the snapshot and the exit
  #unacknowledged = 0;
  #problem = null;
  exited = false;

  /** `listener` hears `restored()` after each snapshot, and at the end `finished()` or `lost(problem)`. */
  constructor(url, terminal, listener) {
    this.#terminal = terminal;
    this.#listener = listener;
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    this.#socket.onclose = () => {
      this.#run = null;
      if (!this.exited) listener.lost(this.#problem);
    };
  }

  close() {
    this.#socket.onmessage = this.#socket.onclose = this.#listener = null;
    this.#socket.close();
  }

  write(bytes) {
    for (let start = 0; this.#run && start < bytes.length; start += INPUT_BYTES) {
      this.#send("WriteInput", this.#run, bytes.subarray(start, start + INPUT_BYTES));
    }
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
      this.#inTurn(CANCEL, () => {
        this.#terminal.reset();
        this.#terminal.resize(body.columns, body.rows);
      });
      this.#parse(payload);
      this.#inTurn("", () => this.#listener.restored());
    } else if (type === "Output") {
      this.#parse(payload);
    } else if (type === "Resized") {
      this.#inTurn("", () => this.#terminal.resize(body.columns, body.rows));
    } else if (type === "Exited") {
      this.#run = null;
      this.exited = true;
      this.#inTurn("", () => this.#listener.finished());
    }
  }

  /** xterm.js parses later, so anything that must follow earlier output has to queue behind it. */
  #inTurn(data, then) {
    this.#terminal.write(data, () => this.#listener && then());
  }

  #parse(payload) {
    this.#inTurn(payload, () => {
      this.#unacknowledged += payload.length;
      if (this.#unacknowledged < ACKNOWLEDGE_BYTES) return;
      this.#send("Parsed", { count: this.#unacknowledged });
      this.#unacknowledged = 0;
    });
  }

  #send(type, body, payload) {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    const header = encoder.encode(JSON.stringify({ type, body, size: payload?.length }) + "\n");
    const message = new Uint8Array(header.length + (payload?.length ?? 0));
    message.set(header);
    message.set(payload ?? [], header.length);
    this.#socket.send(message);
  }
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
