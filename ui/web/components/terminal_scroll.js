// xterm.js holds a reader's place under new output, but not when the scrollback is emptied and printed again. A
// snapshot does that, and so does an inline agent that redraws its whole transcript.

const LANDMARK_ROWS = 3;
const REPRINT_MS = 2000;
const ERASE_SCROLLBACK = 3;

export class ReadingPlace {
  #terminal;
  #kept = null;

  constructor(terminal) {
    this.#terminal = terminal;
    terminal.parser.registerCsiHandler({ final: "J" }, ([what]) => {
      if (what === ERASE_SCROLLBACK) this.keep();
      return false;
    });
    terminal.onWriteParsed(() => this.#restore());
    terminal.onKey(() => (this.#kept = null));
  }

  /** Notes the rows being read. Until they come back the view follows the output, and does not stick at the top. */
  keep() {
    const { viewportY, baseY } = this.#terminal.buffer.active;
    if (this.#kept) this.#kept.until = performance.now() + REPRINT_MS; // a flood's snapshots come without scrollback
    if (viewportY === baseY) return;
    const landmark = Array.from({ length: LANDMARK_ROWS }, (_, offset) => this.#text(viewportY + offset));
    this.#kept = { row: viewportY, landmark, until: performance.now() + REPRINT_MS };
    this.#terminal.scrollToBottom();
  }

  #restore() {
    if (!this.#kept) return;
    const { row, landmark, until } = this.#kept;
    // Since the oldest rows may have gone, the landmark is at its old row or above it.
    for (let y = Math.min(row, this.#terminal.buffer.active.baseY - 1); y >= 0; y--) {
      if (landmark.every((text, offset) => text === this.#text(y + offset))) {
        this.#kept = null;
        return this.#terminal.scrollToLine(y);
      }
    }
    if (performance.now() > until) this.#kept = null;
  }

  #text(row) {
    return this.#terminal.buffer.active.getLine(row)?.translateToString(true).trimEnd();
  }
}
