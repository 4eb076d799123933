// The two ways to show a file. Each gives its editor, the editor of each side, and its hunks once they are known.
import { asLines, revise, wholeLines } from "editors";

// The last newline ends a line and begins none, so that lines are numbered as the core does.
const shown = (text) => asLines(text).replace(/\n$/, "");

const span = (start, end) => (end ? [start, end + 1] : [start + 1, start + 1]);

export function compared(monaco, element, options, { path, before, after }) {
  const editor = monaco.comparing(element, { ...options, hideUnchangedRegions: { enabled: true } });
  const models = { original: monaco.model(shown(before), path), modified: monaco.model(shown(after), path) };
  const comparison = editor.createViewModel(models);
  editor.setModel(comparison);
  // Monaco forgets the labels whenever it is given options without them.
  const set = (more) => editor.updateOptions({ ...more, originalAriaLabel: `${path} before`, modifiedAriaLabel: `${path} after` });
  // A unified diff's removed lines are drawn once, and would miss the colours of a language or a theme that comes later.
  let pending;
  const colours = models.original.onDidChangeTokens(() => {
    clearTimeout(pending);
    pending = setTimeout(() => [false, true].forEach((renderIndicators) => set({ renderIndicators })), 100);
  });
  return {
    editor,
    sides: { before: editor.getOriginalEditor(), after: editor.getModifiedEditor() },
    parts: [colours, { dispose: () => clearTimeout(pending) }, comparison, models.original, models.modified],
    follow({ before, after, layoutOptions }) {
      set(layoutOptions);
      revise(models.original, shown(before));
      revise(models.modified, shown(after));
    },
    async hunks() {
      await comparison.waitForDiff();
      return (editor.getLineChanges() ?? []).map((change) => ({
        before: span(change.originalStartLineNumber, change.originalEndLineNumber),
        after: span(change.modifiedStartLineNumber, change.modifiedEndLineNumber),
      }));
    },
  };
}

/** Monaco takes no text for one empty line, and would show that as removed from a new file or added to a deleted one. */
export function whole(monaco, element, options, { path, before, after, patch }) {
  const [change, sign, side] = before ? ["delete", "remove", "before"] : ["insert", "insert", "after"];
  const text = monaco.model(shown(before || after), patch ? "parts.diff" : path);
  const editor = monaco.plain(element, { ...options, model: text, ariaLabel: `${path} ${side}`, lineNumbers: patch ? "off" : "on" });
  const tint = editor.createDecorationsCollection();
  const look = {
    className: `line-${change}`,
    marginClassName: `gutter-${change}`,
    linesDecorationsClassName: `${change}-sign codicon codicon-diff-${sign}`,
  };
  const changed = Boolean(before || after) && !patch;
  return {
    editor,
    sides: { [side]: editor },
    parts: [text],
    follow({ before, after }) {
      revise(text, shown(before || after));
      tint.set(changed ? [wholeLines(1, text.getLineCount(), look)] : []);
    },
    hunks: async () => (changed ? [{ before: [1, 1], after: [1, 1], [side]: [1, text.getLineCount() + 1] }] : []),
  };
}
