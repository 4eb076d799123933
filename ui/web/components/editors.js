// What the editor, the diff and the merge editor share of Monaco.
import { load, token } from "bundle";

export const LF = 1; // Monaco's EndOfLinePreference

const OPTIONS = {
  automaticLayout: true,
  readOnly: true,
  fontSize: 12,
  lineHeight: 19,
  wordWrap: "on",
  folding: false,
  contextmenu: false,
  occurrencesHighlight: "off",
  glyphMargin: false,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  renderLineHighlight: "none",
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8, useShadows: false },
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  renderOverviewRuler: false,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  renderSideBySideInlineBreakpoint: 720,
  ignoreTrimWhitespace: false,
  unusualLineTerminators: "off",
  guides: { indentation: false },
  "bracketPairColorization.enabled": false,
  lineDecorationsWidth: 16,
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
    syntax: { keyword: "7a2fb8", string: "0a4f9e", number: "8f4200", comment: "565963", type: "09616e", inserted: "15713c", deleted: "ba2a2a" },
  }),
  dark: theme("vs-dark", {
    background: "#18191d", side: "#131417", dim: "#9598a3", added: "#3fb970", removed: "#f0616d",
    syntax: { keyword: "d0a3ff", string: "a1c4ff", number: "ffb454", comment: "a5a8b2", type: "6fd3dc", inserted: "62cf8e", deleted: "ff8585" },
  }),
};

let opened = 0;

/** Monaco's editors, with our options and the page's theme. Null if the component went while they loaded. */
export async function editors(component) {
  const worker = import.meta.resolve("icode-static/monaco-worker.js");
  self.MonacoEnvironment = { getWorker: () => new Worker(worker, { type: "module" }) };
  const { editor: monaco, Uri, KeyCode, KeyMod, linesDiffComputers } = await load("monaco");
  if (!component.$el.isConnected) return null;
  for (const [name, colours] of Object.entries(THEMES)) monaco.defineTheme(name, colours);
  component.$watch(() => Quasar.Dark.isActive, (dark) => monaco.setTheme(dark ? "dark" : "light"), { immediate: true });
  const options = { ...OPTIONS, fontFamily: token("--mono") };
  return {
    keys: { ...KeyCode, ...KeyMod },
    /** The hunks between two lists of lines. If that takes too long, they are coarser. */
    hunks: (before, after) => linesDiffComputers.getDefault().computeDiff(before, after, { maxComputationTimeMs: 150 }).changes,
    model: (text, path) => monaco.createModel(text, undefined, Uri.file(`/${++opened}/${path}`)),
    plain: (element, more) => monaco.create(element, { ...options, ...more }),
    comparing: (element, more) => monaco.createDiffEditor(element, { ...options, ...more }),
  };
}

/** With the lines that git sees: Monaco would also end one at a lone CR. */
export const asLines = (text) => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n").replaceAll("\r", "␍");

export const wholeLines = (first, last, options) => ({
  range: { startLineNumber: first, startColumn: 1, endLineNumber: last, endColumn: 1 },
  options: { isWholeLine: true, ...options },
});

/** Replaces only what differs, so that the reader's place and selection move with the text around them. */
export function revise(model, text) {
  const old = model.getValue(LF);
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
