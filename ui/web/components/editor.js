import { Buffer, modelOf } from "editor_buffers";
import { Past } from "editor_past";
import { editors } from "editors";
import { ask, onNews, problemOf } from "outbox";

const EDITING = {
  readOnly: false, folding: true, contextmenu: true, occurrencesHighlight: "singleFile", renderLineHighlight: "line",
  guides: { indentation: true }, lineHeight: 1.55, lineDecorationsWidth: 8, fixedOverflowWidgets: true, padding: { top: 4, bottom: 24 },
};
const LINE_ENDS = { "\n": "LF", "\r\n": "CRLF", "\r": "CR" };
const PLACE = "icode.place.";

export default {
  props: { file: Object, preferences: Object, encodings: Object, scope: String, open: Array, compared: String },
  emits: ["shown", "command", "search"],
  data: () => ({ shown: null, cursor: "", form: "", peek: null, unkept: null, remark: null, paired: false }),
  template: `
    <div role="group" :aria-label="'Editor of ' + file?.path" :aria-busy="shown !== file?.address">
      <div v-if="unkept" class="banner bad" role="alert">{{ unkept }}</div>
      <div v-show="!paired" class="editor-frame"><div ref="plain" /></div>
      <div v-show="paired" class="editor-frame" role="group" aria-label="On disk, and yours"><div ref="pair" /></div>
      <div v-if="peek" class="bar change-bar status-line" role="group" aria-label="Change since the last commit">
        <button class="button quiet square" data-icon="up" title="Previous change" aria-label="Previous change" @click="step(-1)" />
        <button class="button quiet square" data-icon="down" title="Next change" aria-label="Next change" @click="step(1)" />
        <span class="dim grow" role="status">Change {{ peek }}</span>
        <button class="button quiet main" @click="past.revert()">Revert change</button>
        <button class="button quiet square" data-icon="close" title="Close the peek" aria-label="Close the peek" @click="past.close(); focus()" />
      </div>
      <div v-else ref="foot" class="bar change-bar status-line" tabindex="-1">
        <span class="dim path grow" role="status"><bdi>{{ remark ?? file?.path }}</bdi></span>
        <button class="button quiet" title="Go to a line" @click="run('editor.action.gotoLine')">{{ cursor || "Ln 1" }}</button>
        <button class="button quiet" title="Reopen with encoding" @click="$emit('command', 'encoding')">{{ form || "…" }}</button>
      </div>
    </div>`,

  async mounted() {
    // Not in `data`: Vue must not observe any of these.
    if (!(this.monaco = await editors(this))) return;
    this.editor = this.monaco.plain(this.$refs.plain, { ...EDITING, model: null });
    Object.assign(this.$el, { editor: this.editor, monaco: this.monaco }); // for tests, and for a person's console
    this.past = new Past(this.monaco, this.editor, (peek) => (this.peek = peek));
    this.editor.onDidChangeCursorPosition(this.describe);
    this.bindKeys();
    this.stopListening = onNews(() => (this.unkept = problemOf(this.shown) ?? this.refusal));
    this.editor.onDidChangeModelContent(() => (this.refusal = null));
    addEventListener("pagehide", this.keepPlace);
    for (const type of ["focusin", "pointerdown"]) addEventListener(type, this.noteFocus, true);
    const watch = (source, run) => this.$watch(() => JSON.stringify(source()), run, { immediate: true });
    watch(() => [this.file, this.open, this.preferences.blame], this.follow);
    watch(() => this.preferences, this.configure);
    watch(() => [this.compared, this.shown], this.compare);
  },

  beforeUnmount() {
    if (!this.editor) return;
    this.keepPlace();
    removeEventListener("pagehide", this.keepPlace);
    for (const type of ["focusin", "pointerdown"]) removeEventListener(type, this.noteFocus, true);
    this.stopListening();
    this.past.forget();
    this.dropPair();
    this.editor.dispose();
    this.editor = null;
  },

  methods: {
    async follow() {
      const { address, path, state } = this.file;
      const buffer = this.open.includes(address) ? Buffer.of(this.monaco, address, path) : null;
      if (!buffer || this.shown !== address) this.attach(buffer ?? { address, model: null });
      Buffer.prune(this.scope, this.open);
      await buffer?.follow(state);
      if (!buffer || !this.editor || this.file.address !== address || !this.open.includes(address)) return;
      if (buffer.model || buffer.problem) this.$emit("shown", address, buffer.problem);
      if (!buffer.model || buffer.problem) return;
      if (this.shown !== address) this.attach(buffer);
      const { encoding, bom, newline } = buffer.origin;
      this.form = `${this.encodings[encoding]}${bom ? " with BOM" : ""} · ${LINE_ENDS[newline]}`;
      buffer.onRefusal = (why) => (this.unkept = this.refusal = why);
      this.past.show(address, this.file.head, encoding, this.preferences.blame);
      this.grant();
    },
    attach({ address, model }) {
      const hadFocus = this.editor.hasTextFocus();
      this.keepPlace();
      this.past.forget();
      this.dropPair();
      this.editor.setModel(model);
      this.shown = model && address;
      this.unkept = problemOf(address);
      if (hadFocus) this.wish ??= { address, focus: true };
      if (!model) return;
      this.editor.restoreViewState(JSON.parse(sessionStorage.getItem(PLACE + address)));
      this.configure();
      this.describe();
    },
    keepPlace() {
      if (this.editor.getModel()) sessionStorage.setItem(PLACE + this.shown, JSON.stringify(this.editor.saveViewState()));
    },
    configure() {
      const { font_size, tab_width, wrap } = this.preferences;
      const model = this.editor.getModel();
      this.editor.updateOptions({ fontSize: font_size, wordWrap: wrap ? "on" : "off", ariaLabel: `Text of ${this.file.path}` });
      model?.detectIndentation(true, tab_width);
    },
    describe() {
      const { lineNumber, column } = this.editor.getPosition();
      [this.cursor, this.remark] = [`Ln ${lineNumber}, Col ${column}`, null];
    },

    /** A line, a column and a length to select, and whether to take the focus, once that address is on show. */
    go(wish) {
      this.wish = wish;
      this.$nextTick(this.grant);
    },
    grant() {
      if (!this.editor || !this.wish || this.wish.address !== this.shown) return;
      const { line, column, length, focus } = this.wish;
      this.editor.layout();
      if (line) {
        const [at, model] = [Math.min(line, this.editor.getModel().getLineCount()), this.editor.getModel()];
        const units = (characters) => [...model.getLineContent(at)].slice(0, characters).join("").length + 1;
        const range = { startLineNumber: at, startColumn: units(column - 1), endLineNumber: at, endColumn: units(column - 1 + length) };
        this.editor.setSelection(range);
        this.editor.revealRangeInCenter(range, 1);
      }
      this.wish = null;
      if (focus) requestAnimationFrame(this.focus); // after a dialog has given the focus back
    },
    focus() {
      (this.pair?.getModifiedEditor() ?? this.editor)?.focus();
    },
    noteFocus({ target }) {
      this.wasHere = this.$el.parentElement.contains(target);
    },
    /** Takes the focus back if it was on something here that has gone: elsewhere, typing would run shortcuts. */
    reclaim() {
      const lost = () => document.activeElement.matches("body, h1") || !document.activeElement.checkVisibility();
      requestAnimationFrame(() => this.wasHere && lost() && this.focus());
    },
    run(action) {
      this.editor.focus();
      this.editor.trigger("icode", action, null);
    },
    step(by) {
      if (!this.past.step(by)) this.remark = "No change since the last commit";
    },

    bindKeys() {
      const { Alt, Shift, CtrlCmd, F3, KeyF, KeyG, KeyW, BracketLeft, BracketRight, Escape } = this.monaco.keys;
      const selected = () => this.editor.getModel().getValueInRange(this.editor.getSelection()).split("\n")[0].slice(0, 200);
      const leave = () => (this.peek ? this.past.close() : this.$refs.foot.focus());
      const idle = "editorTextFocus && !findWidgetVisible && !editorHasSelection && !editorHasMultipleSelections";
      for (const [label, key, run, keybindingContext] of [
        ["Go to a line", Alt | KeyG, () => this.run("editor.action.gotoLine")],
        ["Peek at the next change", Alt | F3, () => this.step(1)],
        ["Peek at the previous change", Shift | Alt | F3, () => this.step(-1)],
        ["Search in the files", CtrlCmd | Shift | KeyF, () => this.$emit("search", selected())],
        ["Close the tab", Alt | KeyW, () => this.$emit("command", "close"), "editorTextFocus"],
        ["Next tab", Alt | BracketRight, () => this.$emit("command", "next")],
        ["Previous tab", Alt | BracketLeft, () => this.$emit("command", "previous")],
        ["Leave the editor", Escape, leave, idle],
      ]) {
        this.editor.addAction({ id: label, label, keybindings: [key], keybindingContext, run });
      }
    },

    /** The disk's text on the left, and on the right the one that is being edited. */
    async compare() {
      const [address, version] = [this.shown, this.compared];
      if (version == null || !address) return this.dropPair();
      const { text = "", error } = await ask(`${address}&source=disk`);
      const wanted = () => this.editor && address === this.shown && version === this.compared;
      if (!wanted()) return;
      [this.remark, this.paired] = [error?.message, true];
      await this.$nextTick(); // Monaco measures its element
      if (!wanted()) return;
      const selection = (this.pair?.getModifiedEditor() ?? this.editor).getSelection();
      this.pair ??= this.monaco.comparing(this.$refs.pair, { readOnly: false, renderMarginRevertIcon: false });
      const earlier = this.pair.getModel()?.original;
      this.pair.setModel({ original: modelOf(this.monaco, text, this.file.path), modified: this.editor.getModel() });
      earlier?.dispose();
      this.pair.getModifiedEditor().setSelection(selection);
      this.pair.getModifiedEditor().revealRangeInCenter(selection);
      this.reclaim();
    },
    dropPair() {
      this.paired = false;
      if (!this.pair) return;
      const disk = this.pair.getModel().original;
      this.editor.setSelection(this.pair.getModifiedEditor().getSelection());
      this.pair.setModel(null);
      this.pair.dispose();
      disk.dispose();
      this.pair = null;
      this.reclaim();
    },
  },
};
