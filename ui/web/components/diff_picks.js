// Which lines of a diff are chosen. A hunk has a range for each side, whose end is not included.

export const numbers = ([start, end]) => Array.from({ length: end - start }, (_, place) => start + place);

const within = (line, [start, end]) => start <= line && line < end;

export const ofHunk = (hunk) => ({ before: new Set(numbers(hunk.before)), after: new Set(numbers(hunk.after)) });

/** For selected text. New lines bring along the old ones that they replace, which a unified diff cannot select. */
export function ofSelection(hunks, side, first, last) {
  const picks = { before: new Set(), after: new Set(), [side]: new Set(numbers([first, last + 1])) };
  for (const { before, after } of side === "after" ? hunks : []) {
    const covered = after[0] === after[1] ? first < after[0] && after[0] <= last : first <= after[0] && after[1] <= last + 1;
    const paired = before[1] - before[0] === after[1] - after[0];
    for (const line of covered || paired ? numbers(before) : []) {
      if (covered || picks.after.has(line - before[0] + after[0])) picks.before.add(line);
    }
  }
  return picks;
}

/** The changed ones among the picks, with their hunks. */
export function changed(hunks, picks) {
  const taken = (hunk, side) => numbers(hunk[side]).filter((line) => picks[side].has(line));
  const touched = hunks.filter((hunk) => taken(hunk, "before").length || taken(hunk, "after").length);
  return {
    hunks: touched.map(({ before, after }) => [...before, ...after]),
    removed: runs(touched.flatMap((hunk) => taken(hunk, "before"))),
    added: runs(touched.flatMap((hunk) => taken(hunk, "after"))),
  };
}

/** Each is a first and a last line. */
export function runs(lines) {
  const found = [];
  for (const line of [...lines].sort((a, b) => a - b)) {
    if (found.at(-1)?.[1] === line - 1) found.at(-1)[1] = line;
    else found.push([line, line]);
  }
  return found;
}

/** The line of the new text that stands where this one of the old did. */
export function across(hunks, line) {
  const hunk = hunks.findLast(({ before }) => before[0] <= line);
  if (!hunk) return line;
  return within(line, hunk.before) ? hunk.after[0] - 1 : line - hunk.before[1] + hunk.after[1];
}

/** A note is on lines of the new text, unless only removed ones are chosen. */
export function forNote(hunks, picks) {
  const ends = (side) => [runs(picks[side])[0][0], runs(picks[side]).at(-1)[1]];
  if (picks.after.size) return ["after", ...ends("after")];
  const removed = changed(hunks, picks).removed.length;
  return removed ? ["before", ...ends("before")] : ["after", ...ends("before").map((line) => across(hunks, line))];
}
