// Finds what looks like a file's path in a terminal's line. Whether there is such a file is asked when it is clicked.
const MAX_ROWS = 8; // of one wrapped line, on either side of the pointer
const PART = String.raw`[\p{L}\p{M}\p{N}_.@+~$\[\]-]`;
const PLACE = String.raw`(?::\d+){1,2}|\(\d+(?:, ?\d+)?\)|#L\d+|", line \d+`;
const CANDIDATE = new RegExp(`((?:${PART}|/)+)(${PLACE})?`, "gu");

/** Each has the text to open, and where it begins and ends. */
export function pathsIn(line) {
  return [...line.matchAll(CANDIDATE)].flatMap(({ 0: whole, 1: word, 2: place = "", index }) => {
    const [, lead, path] = (place ? word : word.replace(/[.\]]+$/, "")).match(/^(\[(?![^/]*\]\/))?(.*)$/);
    const named = /\.\p{L}[\p{L}\p{N}]*$/u.test(path) || (/\p{L}/u.test(path) && (place.startsWith(":") || /[^/]\/[^/]+$/.test(path)));
    const start = index + (lead ? 1 : 0);
    return named && !path.startsWith("//") ? [{ text: path + place.replace('", line ', ":"), start, end: place ? index + whole.length : start + path.length }] : [];
  });
}

export function pathLinks(terminal, open) {
  return {
    provideLinks(number, provide) {
      const buffer = terminal.buffer.active;
      let [first, last, text] = [number - 1, number - 1, ""];
      while (number - first <= MAX_ROWS && first > 0 && buffer.getLine(first).isWrapped) first--;
      while (last - number < MAX_ROWS && buffer.getLine(last + 1)?.isWrapped) last++;
      const cells = []; // for each code unit of the text
      for (let y = first; y <= last; y++) {
        for (let x = 0; x < terminal.cols; x++) {
          const cell = buffer.getLine(y)?.getCell(x);
          if (cell?.getWidth()) text += cell.getChars() || " ";
          while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
        }
      }
      const activate = (event, path) => (event.ctrlKey || event.metaKey) && open(path);
      provide(pathsIn(text).map(({ text, start, end }) => ({ text, range: { start: cells[start], end: cells[end - 1] }, activate })));
    },
  };
}
