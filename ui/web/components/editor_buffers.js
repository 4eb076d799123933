// An open file's text in the page. It outlives the editor that shows it, and with it the undo stack.
import { LF } from "editors";
import { ask, isUnsent, post, until } from "outbox";

const MAX_BUFFERS = 60;
const MAX_BYTES = 4 * 2 ** 20; // as protocol/editor.py has it
const RETRY_MS = 1000;
const buffers = new Map(); // by address, the one shown last at the end

/** The edit that turns one hunk of a model into its lines of `lines`. The ends of ranges are not included. */
export function editOf(model, from, to, lines) {
  const [first, last] = [from.startLineNumber, model.getLineCount()];
  const added = lines.slice(to.startLineNumber - 1, to.endLineNumberExclusive - 1);
  const range = (startLineNumber, startColumn, endLineNumber, endColumn) => ({ startLineNumber, startColumn, endLineNumber, endColumn });
  if (from.endLineNumberExclusive <= last) return { range: range(first, 1, from.endLineNumberExclusive, 1), text: [...added, ""].join("\n") };
  if (first === 1) return { range: model.getFullModelRange(), text: added.join("\n") };
  return { range: range(first - 1, model.getLineMaxColumn(first - 1), last, model.getLineMaxColumn(last)), text: ["", ...added].join("\n") };
}

/** Monaco takes a byte-order mark off the front, so it gets one to take. */
export const modelOf = (monaco, text, path) => monaco.model(`\uFEFF${text}`, path);

export class Buffer {
  model = null;
  origin = null;
  problem = null; // why the file cannot be shown
  onRefusal = null;
  #monaco;
  #path;
  #writer = null;
  #follows = "";
  #edits = 0;
  #taking = false;
  #wanted = null;
  #had = null;
  #following = null;

  static of(monaco, address, path) {
    const buffer = buffers.get(address) ?? new Buffer(monaco, address, path);
    buffers.delete(address);
    buffers.set(address, buffer);
    for (const oldest of [...buffers.values()].slice(0, -MAX_BUFFERS)) oldest.#dispose();
    return buffer;
  }

  /** Lets go of those whose addresses begin so, and are not among the open ones. */
  static prune(start, open) {
    for (const [address, buffer] of buffers) if (address.startsWith(start) && !open.includes(address)) buffer.#dispose();
  }

  constructor(monaco, address, path) {
    this.#monaco = monaco;
    this.#path = path;
    this.address = address;
  }

  /** `state` names the text that the core has: an unsaved one by its writer, or else the disk's. */
  follow(state) {
    this.#wanted = state ?? this.#wanted;
    return (this.#following ??= this.#catchUp().finally(() => (this.#following = null)));
  }

  /** It takes a text only if the core has all that was typed, and nothing was typed while that text was on its way. */
  async #catchUp() {
    while (this.#had !== this.#wanted) {
      await until(() => !isUnsent(this.address));
      const [wanted, edits] = [this.#wanted, this.#edits];
      const answer = wanted.startsWith(`${this.#writer}:`) ? null : await ask(this.address);
      if (buffers.get(this.address) !== this) return;
      if (answer?.error?.retryable) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      else if (edits === this.#edits) {
        this.#had = wanted;
        this.problem = answer?.error ?? null;
        if (answer && !answer.error) this.#take(answer);
      }
    }
  }

  #take({ text, origin, follows }) {
    [this.origin, this.#follows, this.#writer] = [origin, follows, crypto.randomUUID()];
    if (!this.model) {
      this.model = modelOf(this.#monaco, text, this.#path);
      this.model.onDidChangeContent(() => this.#taking || this.#typed());
    } else if (text !== this.model.getValue(LF)) {
      const lines = text.split("\n");
      const hunks = this.#monaco.hunks(this.model.getLinesContent(), lines);
      this.#taking = true;
      this.model.updateOptions({ trimAutoWhitespace: false }); // or it would take an indent that was saved
      this.model.pushStackElement();
      this.model.pushEditOperations(null, hunks.map(({ original, modified }) => editOf(this.model, original, modified, lines)), () => null);
      this.model.pushStackElement();
      this.model.updateOptions({ trimAutoWhitespace: true });
      this.#taking = false;
    }
  }

  /** One paste or command may be many edits, and they count as one. */
  #typed() {
    const edits = ++this.#edits;
    queueMicrotask(() => edits === this.#edits && this.#send());
  }

  #send() {
    if (this.model.getValueLength() > MAX_BYTES / 3 && new Blob([this.model.getValue(LF)]).size > MAX_BYTES) {
      this.model.undo();
      return this.onRefusal?.(`That edit was undone: a text can have at most ${MAX_BYTES / 2 ** 20} MiB.`);
    }
    const about = { writer: this.#writer, origin: this.origin, follows: this.#follows };
    post(this.address, this.#writer, () => ({ text: this.model.getValue(LF), ...about, revision: this.#edits }));
  }

  #dispose() {
    if (isUnsent(this.address)) return;
    buffers.delete(this.address);
    this.model?.dispose();
  }
}
