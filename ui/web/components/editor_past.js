// How the editor's text stands to the last commit: marks in the gutter, a peek at each change, and who wrote a line.
import { editOf } from "editor_buffers";
import { wholeLines } from "editors";
import { ask } from "outbox";
import { age } from "phrase";

const SETTLE_MS = 200;
const MOST_PEEKED = 200; // lines

const linesOf = ({ modified }) => [Math.max(modified.startLineNumber - modified.isEmpty, 1), Math.max(modified.endLineNumberExclusive - 1, 1)];
const kindOf = ({ original, modified }) => (modified.isEmpty ? "removed" : original.isEmpty ? "added" : "changed");

export class Past {
  #monaco;
  #editor;
  #onPeek;
  #marks;
  #byline;
  #subject = null;
  #head = null; // its lines
  #blame = null;
  #hunks = [];
  #current = false; // the hunks are those of the text as it is
  #timer = null;
  #peeked = null; // { at, zone }

  /** `onPeek` gets "2 of 5", or null when the peek closes. */
  constructor(monaco, editor, onPeek) {
    [this.#monaco, this.#editor, this.#onPeek] = [monaco, editor, onPeek];
    [this.#marks, this.#byline] = [editor.createDecorationsCollection(), editor.createDecorationsCollection()];
    editor.onDidChangeCursorPosition(() => this.#attribute());
    editor.onDidChangeModelContent(() => {
      this.#current = false;
      this.close();
      this.#byline.clear();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#compare(), SETTLE_MS);
    });
    editor.onMouseDown(({ target }) => {
      if (!target.element?.classList.contains("gutter-mark")) return;
      this.#catchUp();
      const at = this.#hunks.findIndex((hunk) => linesOf(hunk)[1] >= target.position.lineNumber);
      if (at === this.#peeked?.at) this.close();
      else this.#peek(at);
      requestAnimationFrame(() => editor.focus());
    });
  }

  /** `commit` is HEAD. */
  async show(address, commit, encoding, blames) {
    const subject = [address, commit, encoding, blames].join();
    if (subject === this.#subject) return;
    this.forget();
    this.#subject = subject;
    const { text } = await ask(`${address}&source=head`);
    if (subject !== this.#subject || text === undefined) return;
    this.#head = text.split("\n");
    this.#compare();
    const blame = blames && (await ask(`${address}&source=blame`));
    if (subject !== this.#subject || !blame.lines) return;
    this.#blame = blame;
    this.#attribute();
  }

  forget() {
    clearTimeout(this.#timer);
    this.#subject = this.#head = this.#blame = null;
    this.#compare();
  }

  /** Peeks at the next change or the previous one. False if there is none. */
  step(by) {
    this.#catchUp();
    const [line, count] = [this.#editor.getPosition()?.lineNumber, this.#hunks.length];
    const nearest = by > 0 ? this.#hunks.findIndex((it) => linesOf(it)[1] >= line) : this.#hunks.findLastIndex((it) => linesOf(it)[0] <= line);
    if (count) this.#peek(this.#peeked ? (this.#peeked.at + by + count) % count : nearest < 0 ? (by > 0 ? 0 : count - 1) : nearest);
    return count > 0;
  }

  /** The change that is peeked at. It is an edit like any other: unsaved, and undone by Undo. */
  revert() {
    const { original, modified } = this.#hunks[this.#peeked.at];
    this.#editor.pushUndoStop();
    this.#editor.executeEdits("revert", [editOf(this.#editor.getModel(), modified, original, this.#head)]);
    this.#editor.pushUndoStop();
    this.#editor.focus();
  }

  close() {
    if (!this.#peeked) return;
    this.#editor.changeViewZones((zones) => zones.removeZone(this.#peeked.zone));
    this.#peeked = null;
    this.#onPeek(null);
  }

  #catchUp() {
    if (!this.#current) this.#compare();
  }

  #compare() {
    clearTimeout(this.#timer);
    this.close();
    const model = this.#editor.getModel();
    this.#hunks = model && this.#head ? this.#monaco.hunks(this.#head, model.getLinesContent()) : [];
    this.#current = true;
    const mark = (hunk) => wholeLines(...linesOf(hunk), { linesDecorationsClassName: `gutter-mark ${kindOf(hunk)}`, linesDecorationsTooltip: `Lines ${kindOf(hunk)}` });
    this.#marks.set(this.#hunks.map(mark));
    this.#attribute();
  }

  #peek(at) {
    this.close();
    const hunk = this.#hunks[at];
    if (!hunk) return;
    const old = this.#head.slice(hunk.original.startLineNumber - 1, hunk.original.endLineNumberExclusive - 1);
    const more = old.length > MOST_PEEKED ? [`… and ${old.length - MOST_PEEKED} more lines`] : [];
    const lines = old.length ? [...old.slice(0, MOST_PEEKED), ...more] : ["These lines are new."];
    const domNode = Object.assign(document.createElement("div"), { className: `peeked ${kindOf(hunk)}`, textContent: lines.join("\n") });
    this.#editor.applyFontInfo(domNode);
    domNode.style.tabSize = this.#editor.getModel().getOptions().tabSize;
    const zone = { afterLineNumber: hunk.modified.startLineNumber - 1, heightInLines: lines.length, domNode };
    this.#editor.changeViewZones((zones) => (this.#peeked = { at, zone: zones.addZone(zone) }));
    this.#editor.setPosition({ lineNumber: linesOf(hunk)[0], column: 1 });
    this.#editor.revealLineInCenterIfOutsideViewport(linesOf(hunk)[0]);
    this.#onPeek(`${at + 1} of ${this.#hunks.length}`);
  }

  #attribute() {
    const [model, line] = [this.#editor.getModel(), this.#editor.getPosition()?.lineNumber];
    const content = model && this.#blame && this.#current && this.#wordsFor(line);
    if (!content) return this.#byline.clear();
    const column = model.getLineMaxColumn(line);
    const range = { startLineNumber: line, startColumn: column, endLineNumber: line, endColumn: column };
    const NO_STOPS = 3; // Monaco's InjectedTextCursorStops.None
    this.#byline.set([{ range, options: { showIfCollapsed: true, after: { content: `    ${content}`, inlineClassName: "byline", cursorStops: NO_STOPS } } }]);
  }

  #wordsFor(line) {
    const before = this.#hunks.findLast(({ modified }) => modified.startLineNumber <= line);
    if (before && line < before.modified.endLineNumberExclusive) return "Not committed";
    const atHead = before ? line - before.modified.endLineNumberExclusive + before.original.endLineNumberExclusive : line;
    const id = this.#blame.lines.find(({ first, count }) => first <= atHead && atHead < first + count)?.commit;
    const commit = this.#blame.commits.find((each) => each.id === id);
    return commit && `${commit.author}, ${age({ since: commit.at, ago: true })} · ${commit.subject.slice(0, 72)}`;
  }
}
