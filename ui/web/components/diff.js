import { NoteZones } from "diff_notes";
import { across, changed, forNote, numbers, ofHunk, ofSelection, runs } from "diff_picks";
import { compared, whole } from "diff_views";
import { editors, wholeLines } from "editors";

const GUTTER = [3, 4]; // Monaco's MouseTargetType of the line numbers, and of the signs beside them
const AT_ONCE = 1; // its ScrollType

export default {
  props: {
    subject: String, path: String, before: String, after: String, version: String, patch: Boolean, plain: Boolean,
    layout: String, whitespace: Boolean, verbs: { default: () => [] }, notes: { default: () => [] },
  },
  emits: ["act", "note", "edit", "beyond", "viewed"],
  // `known` is the version that the hunks belong to.
  data: () => ({ drawn: false, known: null, count: 0, at: 0, picked: 0, lines: 0, stale: false }),
  computed: {
    what() {
      return this.picked || this.stale ? `${this.lines} line${this.lines === 1 ? "" : "s"}` : "change";
    },
    actionable() {
      return this.count > 0 && (this.picked > 0 || this.at >= 0);
    },
    layoutOptions() {
      const [renderSideBySide, useInlineViewWhenSpaceIsLimited] = [this.layout !== "unified", this.layout === "auto"];
      return { renderSideBySide, useInlineViewWhenSpaceIsLimited, ignoreTrimWhitespace: !this.whitespace, selectOnLineNumbers: false };
    },
  },
  template: `
    <div role="group" :aria-label="'Diff of ' + path" :aria-busy="!drawn || known !== version" @keydown.capture="press">
      <div v-if="!patch" class="bar change-bar">
        <button class="button quiet square" data-icon="up" aria-label="Previous change" title="Previous change  [" @click="step(-1)" />
        <button class="button quiet square" data-icon="down" aria-label="Next change" title="Next change  ]" @click="step(1)" />
        <span v-if="stale" class="need cut grow" role="status">Changed since you chose</span>
        <span v-else class="dim cut grow">{{ count ? (at < 0 ? "–" : at + 1) + " of " + count : drawn ? "No line differs" : "" }}</span>
        <button v-if="!plain" class="button quiet" title="Note  C" aria-label="Add a note" @click="note">Note</button>
        <button v-for="verb in actionable ? verbs : []" :key="verb" class="button quiet" :class="{ main: verb !== 'Discard' }"
            :title="verb + (verb === 'Discard' ? '  Delete' : '  S')" @click="act(verb)">{{ verb }} {{ what }}</button>
      </div>
      <div ref="stage" class="editor-frame" :class="{ undrawn: !drawn }" />
    </div>`,

  async mounted() {
    if (!(this.monaco = await editors(this))) return;
    this.$watch(() => [this.subject, this.before, this.after, this.version, this.layoutOptions], this.follow, { immediate: true });
    this.$watch(() => JSON.stringify(this.notes), this.drawNotes);
  },

  beforeUnmount() {
    this.release();
  },

  methods: {
    async follow() {
      const kind = [this.subject, !this.before, !this.after, this.patch].join();
      if (kind !== this.kind) this.build(kind);
      const [view, turn] = [this.view, (this.turn = {})];
      this.known = null;
      this.stale ||= this.picked > 0 && this.chosen.version !== this.version;
      view.follow(this);
      const hunks = await view.hunks();
      if (turn !== this.turn) return;
      this.keepPlace(hunks.map((hunk) => ({ ...hunk, text: this.textOf(hunk) })));
      this.known = this.version;
      if (this.stale) this.picks = { before: new Set(), after: new Set() };
      this.drawNotes();
      this.decorate();
      if (!this.drawn) this.arrive();
    },

    textOf(hunk) {
      const lines = ([side, editor]) => numbers(hunk[side]).map((line) => editor.getModel().getLineContent(line));
      return JSON.stringify(Object.entries(this.view.sides).map(lines));
    },

    /** The marked change stays the one that the person was on. If another hand has altered it, none is marked. */
    keepPlace(hunks) {
      const was = this.hunks[this.at];
      const same = hunks.findIndex(({ text, before }) => text === was?.text && before[0] === was.before[0]);
      const movedOn = this.actedOn && this.actedOn !== this.version;
      if (movedOn) this.actedOn = null;
      this.at = movedOn || !this.hunks.length ? Math.max(0, Math.min(this.at, hunks.length - 1)) : same;
      [this.hunks, this.count, this.lost] = [hunks, hunks.length, was ?? this.lost];
      if (movedOn && this.count) this.main.revealLineInCenterIfOutsideViewport(hunks[this.at][this.side][0], AT_ONCE);
    },

    build(kind) {
      const focused = this.$el.contains(document.activeElement);
      this.release();
      const element = this.$refs.stage.appendChild(document.createElement("div"));
      this.view = (this.before && this.after ? compared : whole)(this.monaco, element, this.layoutOptions, this);
      [this.kind, this.hunks, this.at, this.marks] = [kind, [], 0, {}];
      this.side = this.view.sides.after ? "after" : "before";
      this.main = this.view.sides[this.side];
      this.zones = new NoteZones(this.main, (id) => this.$emit("edit", id));
      for (const [side, editor] of Object.entries(this.view.sides)) this.listen(side, editor);
      this.main.onDidScrollChange(({ scrollTopChanged }) => scrollTopChanged && this.keepInView());
      // The box for a note takes room from the editor, and must not cover what the note is about.
      this.main.onDidLayoutChange(() => this.picks?.after.size && this.main.revealLine(runs(this.picks.after).at(-1)[1], AT_ONCE));
      this.$el.editor = this.view.editor; // for tests, and for a person's console
      this.choose(null);
      if (focused) this.main.focus();
    },

    release() {
      this.turn = null;
      if (!this.view) return;
      this.drawn = false;
      this.view.editor.setModel(null);
      for (const part of [this.zones, ...this.view.parts, this.view.editor]) part.dispose();
      this.$refs.stage.replaceChildren();
    },

    /** Text is selected as in any editor. A line's number switches that line on or off, and a drag those that follow. */
    listen(side, editor) {
      this.marks[side] = editor.createDecorationsCollection();
      let drag = null;
      const sweep = (line) => {
        const picks = { before: new Set(drag.picks.before), after: new Set(drag.picks.after) };
        for (const each of numbers([Math.min(drag.from, line), Math.max(drag.from, line) + 1])) picks[side][drag.on ? "add" : "delete"](each);
        this.choose(picks);
      };
      editor.onMouseDown(({ target, event }) => {
        if (!GUTTER.includes(target.type) || !target.position || this.patch || target.element?.closest(".fold-unchanged")) return;
        const line = target.position.lineNumber;
        const extending = event.shiftKey && this.lastClick?.side === side;
        drag = { picks: this.picks, from: extending ? this.lastClick.line : line, on: extending || !this.picks[side].has(line) };
        this.lastClick = { side, line };
        addEventListener("pointerup", () => (drag = null), { once: true });
        sweep(line);
        this.main.focus();
      });
      editor.onMouseMove(({ target }) => drag && target.position && sweep(target.position.lineNumber));
      editor.onDidChangeCursorSelection(({ selection, source }) => {
        if (source !== "mouse" && source !== "keyboard") return;
        const { startLineNumber: first, endLineNumber: end, endColumn } = selection;
        this.cursor = { side, line: first };
        this.at = Math.max(0, this.hunks.findLastIndex((hunk) => hunk[side][0] <= first + (hunk[side][0] === hunk[side][1])));
        this.choose(selection.isEmpty() ? null : ofSelection(this.hunks, side, first, end > first && endColumn === 1 ? end - 1 : end));
      });
    },

    /** What is chosen is fixed with its version, so that the core refuses it once the file has changed. */
    choose(picks) {
      this.picks = picks ?? { before: new Set(), after: new Set() };
      this.picked = this.picks.before.size + this.picks.after.size;
      this.chosen = { ...changed(this.hunks, this.picks), version: this.known ?? "", place: this.picked && forNote(this.hunks, this.picks) };
      this.lines = [...this.chosen.removed, ...this.chosen.added].reduce((sum, [first, last]) => sum + last - first + 1, 0);
      this.stale = false;
      this.decorate();
    },

    decorate() {
      const hunk = !this.picked && this.hunks[this.at];
      for (const [side, marks] of Object.entries(this.marks)) {
        const picked = runs(this.picks[side]).map((run) => wholeLines(...run, { marginClassName: "picked-margin", className: "picked" }));
        const [start, end] = hunk ? hunk[side] : [];
        marks.set(start < end ? [wholeLines(start, end - 1, { marginClassName: "current-change" })] : picked);
      }
    },

    drawNotes() {
      const line = ({ side, last }) => (this.view.sides[side] === this.main ? last : across(this.hunks, last));
      if (this.known) this.zones.show(this.notes.map((note) => ({ ...note, line: line(note) })));
    },

    /** The change that the buttons act on is always one that can be seen. */
    keepInView() {
      const [top, height] = [this.main.getScrollTop(), this.main.getLayoutInfo().height];
      const seen = ({ [this.side]: [start, end] }) =>
        this.main.getTopForLineNumber(end) >= top && this.main.getBottomForLineNumber(Math.max(start - 1, 1)) <= top + height;
      if (!this.known || !this.hunks[this.at] || seen(this.hunks[this.at])) return;
      const place = this.hunks.findIndex(seen);
      if (place >= 0) this.at = place;
      this.decorate();
    },

    act(verb) {
      if (!this.verbs.includes(verb) || !this.actionable || !this.known) return;
      const { place, ...chosen } = this.picked ? this.chosen : { ...changed(this.hunks, ofHunk(this.hunks[this.at])), version: this.known };
      this.$emit("act", verb, chosen);
      this.actedOn = chosen.version === this.known ? this.known : null;
      this.forget();
    },

    note() {
      if (!this.known) return;
      const here = this.cursor && { before: new Set(), after: new Set(), [this.cursor.side]: new Set([this.cursor.line]) };
      const picks = here ?? (this.count ? ofHunk(this.hunks[Math.max(this.at, 0)]) : ofHunk({ before: [1, 1], after: [1, 2] }));
      const [place, version] = this.picked ? [this.chosen.place, this.chosen.version] : [forNote(this.hunks, picks), this.known];
      this.$emit("note", ...place, version);
    },

    forget() {
      this.cursor = null;
      for (const editor of Object.values(this.view?.sides ?? {})) editor.setPosition(editor.getPosition());
      if (this.view) this.choose(null);
    },

    resume() {
      this.forget();
      this.main.focus();
    },

    step(by) {
      if (!this.drawn) return;
      if (this.at < 0 && this.count) {
        const near = this.hunks.findIndex(({ before }) => before[1] >= this.lost?.before[0]);
        return this.show({ change: near, focus: true });
      }
      if (!this.hunks[this.at + by]) return this.$emit("beyond", by);
      this.show({ change: this.at + by, focus: true });
    },

    /** A change, counted from the end if it is negative, or a line. It waits for the diff of `subject`. */
    show(wish) {
      this.wish = wish;
      if (this.drawn && (wish.subject ?? this.subject) === this.subject) this.arrive();
    },

    arrive() {
      const wish = this.wish && (this.wish.subject ?? this.subject) === this.subject ? this.wish : { change: 0 };
      [this.drawn, this.wish] = [true, null];
      const hunk = this.hunks.at(wish.change ?? 0);
      const lineNumber = wish.line ?? hunk?.[this.side][0] ?? 1;
      this.main.setPosition({ lineNumber, column: 1 }, "mouse"); // as a click would, so that a folded line comes out
      this.main.revealLineInCenterIfOutsideViewport(lineNumber, AT_ONCE);
      if (hunk && !wish.line) this.at = this.hunks.indexOf(hunk);
      this.forget();
      if (wish.focus) this.$nextTick(() => this.main.focus());
    },

    press(event) {
      if (!event.target.closest(".monaco-editor") || event.target.closest(".find-widget")) return;
      const plain = {
        "]": () => this.step(1),
        "[": () => this.step(-1),
        s: () => this.act(this.verbs.at(-1)),
        Delete: () => this.act("Discard"),
        c: this.note,
        v: () => this.$emit("viewed"),
        Escape: this.picked && this.forget,
      };
      const withAlt = { ArrowDown: plain["]"], ArrowUp: plain["["] };
      const run = event.ctrlKey || event.metaKey ? null : (event.altKey ? withAlt : plain)[event.key];
      if (!run) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat || "[]".includes(event.key) || event.altKey) run();
    },
  },
};
