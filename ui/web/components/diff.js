import { load, token } from "bundle";

const OPTIONS = {
  automaticLayout: true,
  readOnly: true,
  fontSize: 12,
  lineHeight: 19,
  wordWrap: "on",
  folding: false,
  glyphMargin: false,
  lineNumbersMinChars: 3,
  renderLineHighlight: "none",
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8, useShadows: false },
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  renderOverviewRuler: false,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  renderSideBySideInlineBreakpoint: 760,
  ignoreTrimWhitespace: false,
  hideUnchangedRegions: { enabled: true },
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
};

const theme = (base, { background, side, dim, added, removed, syntax }) => ({
  base,
  inherit: true,
  rules: Object.entries(syntax).map(([token, foreground]) => ({ token, foreground })),
  colors: {
    "editor.background": background,
    "editorLineNumber.foreground": dim,
    "diffEditor.unchangedRegionBackground": side,
    "diffEditor.unchangedRegionForeground": dim,
    "diffEditor.unchangedRegionShadow": "#00000000",
    "diffEditor.insertedLineBackground": `${added}1c`,
    "diffEditor.insertedTextBackground": `${added}24`,
    "diffEditor.removedLineBackground": `${removed}1c`,
    "diffEditor.removedTextBackground": `${removed}24`,
  },
});
const THEMES = {
  light: theme("vs", {
    background: "#ffffff", side: "#f7f7f8", dim: "#62656f", added: "#2da44e", removed: "#e5484d",
    syntax: { keyword: "7a2fb8", string: "0a4f9e", number: "8f4200", comment: "565963", type: "09616e" },
  }),
  dark: theme("vs-dark", {
    background: "#18191d", side: "#131417", dim: "#9598a3", added: "#3fb970", removed: "#f0616d",
    syntax: { keyword: "d0a3ff", string: "a1c4ff", number: "ffb454", comment: "a5a8b2", type: "6fd3dc" },
  }),
};

let opened = 0;

/** Replaces only what differs, so that the reader's place and selection move with the text around them. */
function revise(model, version) {
  const [old, text] = [model.getValue(), version.replace(/\r\n?/g, "\n")];
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  start = start && old.lastIndexOf("\n", start - 1) + 1; // whole lines, so that no surrogate pair is split
  while (start + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (tail && old.at(-tail) !== "\n") tail--;
  const [from, to] = [model.getPositionAt(start), model.getPositionAt(old.length - tail)];
  const range = { startLineNumber: from.lineNumber, startColumn: from.column, endLineNumber: to.lineNumber, endColumn: to.column };
  model.applyEdits([{ range, text: text.slice(start, text.length - tail) }]);
}

/** Each way to show a file gives its editor, a way to take newer texts, and what to dispose of. */
function compared(monaco, element, options, model, { path, before, after }, ready) {
  const editor = monaco.createDiffEditor(element, options);
  const models = { original: model(before), modified: model(after) };
  const comparison = editor.createViewModel(models);
  editor.onDidUpdateDiff(ready);
  editor.setModel(comparison);
  editor.updateOptions({ originalAriaLabel: `${path} before`, modifiedAriaLabel: `${path} after` });
  const follow = ({ before, after }) => {
    revise(models.original, before);
    revise(models.modified, after);
  };
  return { editor, follow, parts: [comparison, models.original, models.modified] };
}

/** Monaco takes no text for one empty line, and would show that as removed from a new file or added to a deleted one. */
function whole(monaco, element, options, model, { path, before, after }, ready) {
  const [change, sign, side] = before ? ["delete", "remove", "before"] : ["insert", "insert", "after"];
  const text = model(before || after);
  const editor = monaco.create(element, {
    ...options, model: text, minimap: { enabled: false }, stickyScroll: { enabled: false }, ariaLabel: `${path} ${side}`,
  });
  const tint = editor.createDecorationsCollection();
  const look = {
    isWholeLine: true,
    className: `line-${change}`,
    marginClassName: `gutter-${change}`,
    linesDecorationsClassName: `${change}-sign codicon codicon-diff-${sign}`,
  };
  const follow = ({ before, after }) => {
    revise(text, (before || after).replace(/\r?\n$/, ""));
    tint.set(before || after ? [{ range: text.getFullModelRange(), options: look }] : []);
  };
  follow({ before, after });
  ready();
  return { editor, follow, parts: [text] };
}

export default {
  props: { path: String, before: String, after: String },
  data: () => ({ ready: false }),
  template: `<div role="group" :aria-label="'Diff of ' + path" :aria-busy="!ready" />`,

  async mounted() {
    const worker = import.meta.resolve("icode-static/monaco-worker.js");
    self.MonacoEnvironment = { getWorker: () => new Worker(worker, { type: "module" }) };
    const { editor: monaco, Uri } = await load("monaco");
    if (!this.$el.isConnected) return;
    for (const [name, colours] of Object.entries(THEMES)) monaco.defineTheme(name, colours);
    this.$watch(() => Quasar.Dark.isActive, (dark) => monaco.setTheme(dark ? "dark" : "light"), { immediate: true });

    const options = { ...OPTIONS, fontFamily: token("--mono") };
    const model = (text) => monaco.createModel(text.replace(/\r\n?/g, "\n"), undefined, Uri.file(`/${++opened}/${this.path}`));
    const follow = () => {
      const subject = [this.path, !this.before, !this.after].join();
      if (subject === this.subject) return this.view.follow(this);
      this.release();
      this.subject = subject;
      const element = this.$el.appendChild(document.createElement("div"));
      this.view = (this.before && this.after ? compared : whole)(monaco, element, options, model, this, () => (this.ready = true));
      this.$el.editor = this.view.editor; // for tests, and for a person's console
    };
    this.$watch(() => [this.path, this.before, this.after], follow, { immediate: true });
  },

  beforeUnmount() {
    this.release();
  },

  methods: {
    release() {
      if (!this.view) return;
      this.ready = false;
      this.view.editor.setModel(null);
      for (const part of [...this.view.parts, this.view.editor]) part.dispose();
      this.$el.replaceChildren();
    },
  },
};
