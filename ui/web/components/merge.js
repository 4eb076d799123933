import { LF, asLines, editors, wholeLines } from "editors";

const PART = 100_000; // characters of one message; NiceGUI takes none over 1 MB
const AT_ONCE = 1; // Monaco's ScrollType

/** The numbers of each conflict's marker lines. A longer or shorter run of signs inside one is only text. */
function conflictsIn(lines) {
  const found = [];
  let open = null;
  for (const [place, line] of lines.entries()) {
    const [, signs = "", label] = line.match(/^(<{7,}|\|{7,}|={7,}|>{7,})( .*)?$/) ?? [];
    if (signs[0] === "<" && (!open || signs.length >= open.size)) open = { start: place + 1, size: signs.length };
    else if (signs.length !== open?.size) continue;
    else if (signs[0] === "|" && !open.middle) open.base ??= place + 1;
    else if (signs[0] === "=" && !label) open.middle ??= place + 1;
    else if (signs[0] === ">" && open.middle) {
      found.push({ ...open, base: open.base ?? open.middle, end: place + 1 });
      open = null;
    }
  }
  return found;
}

/** Where `wanted` begins in `lines`, as near as it can to a line. */
function nearest(lines, wanted, line) {
  const starts = [...lines.keys()].filter((start) => wanted.every((text, place) => lines[start + place] === text));
  return starts.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] + 1;
}

export default {
  props: { path: String, version: String, texts: Object, labels: Object, draft: String },
  emits: ["part", "resolve"],
  // `begun` is the version that the edits were made on.
  data: () => ({ ready: false, count: 0, at: 0, begun: null, edited: false, withBase: false }),
  template: `
    <div role="group" :aria-label="'Merge of ' + path" :aria-busy="!ready" @keydown.alt.up.capture.stop="step(-1)" @keydown.alt.down.capture.stop="step(1)">
      <div class="sides">
        <section v-for="side in ['ours', 'base', 'theirs']" v-show="side !== 'base' || withBase" :class="side" :aria-label="side">
          <div class="bar change-bar"><span class="caption">{{ side[0].toUpperCase() + side.slice(1) }}</span><span class="dim cut" :title="labels[side]">{{ labels[side] }}</span></div>
          <div class="editor-frame"><div :data-side="side" /></div>
        </section>
      </div>
      <div v-if="edited && begun !== version" class="banner warning" role="status">
        <span class="grow">The file changed on disk after you began.</span>
        <button class="button" @click="keep">Keep mine</button>
        <button class="button" @click="startOver">Start over</button>
      </div>
      <div class="bar change-bar wrapping">
        <span class="caption">Result</span>
        <button class="button quiet square" data-icon="up" aria-label="Previous conflict" title="Previous conflict" @click="step(-1)" />
        <button class="button quiet square" data-icon="down" aria-label="Next conflict" title="Next conflict" @click="step(1)" />
        <span class="dim cut grow" role="status">{{ count ? "Conflict " + (at + 1) + " of " + count : "No conflict is left" }}</span>
        <button class="button quiet" :aria-pressed="withBase" @click="withBase = !withBase">Show base</button>
        <button v-for="side in count ? ['ours', 'theirs', 'both'] : []" class="button" @click="take(side)">Take {{ side }}</button>
        <button class="button" :class="{ primary: !count }" @click="resolve">Mark resolved</button>
      </div>
      <div class="editor-frame"><div data-side="result" /></div>
    </div>`,

  async mounted() {
    const monaco = await editors(this);
    if (!monaco) return;
    const { path } = this;
    const place = (side) => this.$el.querySelector(`[data-side=${side}]`);
    const model = (side) => monaco.model(asLines(this.texts[side]), path);
    const models = { base: model("base"), ours: model("ours"), theirs: model("theirs"), result: model("result") };
    this.sides = { base: monaco.plain(place("base"), { model: models.base, ariaLabel: `${path} base` }) };
    this.result = monaco.plain(place("result"), { model: models.result, readOnly: false, ariaLabel: `${path} result` });
    this.parts = [this.sides.base, this.result];
    for (const side of ["ours", "theirs"]) {
      const editor = monaco.comparing(place(side), { renderSideBySide: false, compactMode: true });
      const comparison = editor.createViewModel({ original: models.base, modified: models[side] });
      editor.setModel(comparison);
      editor.updateOptions({ originalAriaLabel: `${path} base of ${side}`, modifiedAriaLabel: `${path} ${side}` });
      editor.onDidUpdateDiff(this.reveal);
      this.sides[side] = editor.getModifiedEditor();
      this.parts.push({ dispose: () => editor.setModel(null) }, comparison, editor);
    }
    this.parts.push(...Object.values(models));
    this.marks = this.result.createDecorationsCollection();
    this.$el.editor = this.result; // for tests, and for a person's console

    const saved = JSON.parse(localStorage.getItem(`icode.${this.draft}`));
    if (saved) models.result.setValue(saved.text);
    [this.begun, this.edited] = [saved?.version ?? this.version, Boolean(saved)];
    this.result.onDidChangeModelContent(this.changed);
    this.result.onDidChangeCursorPosition(({ position }) => {
      this.at = Math.max(0, this.conflicts.findLastIndex(({ start }) => start <= position.lineNumber));
      this.mark();
    });
    this.$watch("version", () => this.edited || this.startOver());
    this.$watch("withBase", () => setTimeout(this.reveal, 50)); // once it has a size
    this.mark();
    this.step(0);
    this.ready = true;
  },

  beforeUnmount() {
    this.count = 0; // disposing of a diff still reports it
    for (const part of this.parts ?? []) part.dispose();
  },

  methods: {
    text() {
      return this.result.getModel().getValue(LF);
    },
    changed() {
      this.edited = this.text() !== asLines(this.texts.result);
      this.mark();
      if (this.edited) localStorage.setItem(`icode.${this.draft}`, JSON.stringify({ version: this.begun, text: this.text() }));
      else localStorage.removeItem(`icode.${this.draft}`);
    },
    keep() {
      this.begun = this.version;
      this.changed();
    },
    /** As an edit, so that Ctrl+Z brings the person's text back. */
    startOver() {
      this.begun = this.version;
      this.edit([{ range: this.result.getModel().getFullModelRange(), text: asLines(this.texts.result) }]);
    },
    edit(edits) {
      this.result.pushUndoStop();
      this.result.executeEdits("icode", edits);
      this.result.pushUndoStop();
    },
    mark() {
      this.conflicts = conflictsIn(this.result.getModel().getLinesContent());
      this.count = this.conflicts.length;
      this.at = Math.max(0, Math.min(this.at, this.count - 1));
      this.marks.set(this.conflicts.flatMap(({ start, base, middle, end }, place) => [
        wholeLines(start, base - 1, { className: "ours-lines" }),
        wholeLines(middle + 1, end, { className: "theirs-lines" }),
        ...(place === this.at ? [wholeLines(start, end, { marginClassName: "current-change" })] : []),
      ]));
    },
    step(by) {
      if (!this.count) return;
      const conflict = this.conflicts[(this.at + by + this.count) % this.count];
      this.result.setPosition({ lineNumber: conflict.start, column: 1 });
      this.result.revealLinesInCenterIfOutsideViewport(conflict.start, conflict.end, AT_ONCE);
      this.reveal();
    },
    /** Brings each side to the conflict: by its own lines, or else by the line above. */
    reveal() {
      if (!this.count) return;
      const { start, base, middle, end } = this.conflicts[this.at];
      const lines = this.result.getModel().getLinesContent();
      const blocks = { ours: lines.slice(start, base - 1), base: lines.slice(base, middle - 1), theirs: lines.slice(middle, end - 1) };
      for (const [side, editor] of Object.entries(this.sides)) {
        const wanted = blocks[side].length ? blocks[side] : lines.slice(Math.max(start - 2, 0), start - 1);
        editor.revealLineInCenter(nearest(editor.getModel().getLinesContent(), wanted, start) || start, AT_ONCE);
      }
    },
    take(side) {
      const { start, base, middle, end } = this.conflicts[this.at];
      const [model, place] = [this.result.getModel(), this.at];
      const lines = model.getLinesContent();
      const kept = [...(side === "theirs" ? [] : lines.slice(start, base - 1)), ...(side === "ours" ? [] : lines.slice(middle, end - 1))];
      let text = kept.map((line) => `${line}\n`).join("");
      // Git has ended a last line for the sake of the marker below it.
      const last = this.texts[side === "both" ? "theirs" : side];
      if (end >= lines.length - 1 && !lines[end] && !last.endsWith("\n")) text = text.replace(/\n$/, "");
      this.edit([{ range: model.validateRange({ startLineNumber: start, startColumn: 1, endLineNumber: end + 1, endColumn: 1 }), text }]);
      this.at = Math.max(0, Math.min(place, this.count - 1));
      this.step(0);
    },
    resolve() {
      if (!this.ready) return;
      const characters = [...this.text()];
      for (let start = 0; start < characters.length; start += PART) this.$emit("part", characters.slice(start, start + PART).join(""));
      this.$emit("resolve", this.begun);
    },
  },
};
