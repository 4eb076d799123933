// What keys and the clipboard mean to a terminal, before xterm.js sees them.

const MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const COMPOSING = 229; // the key code of a key that an input method took
const WITH_SHIFT = { c: "copy", v: "paste", f: "find" };
const FONT_KEYS = { "=": "larger", "+": "larger", "-": "smaller", 0: "normalSize" };

/** The name of what the key does in the page, or nothing if it is the program's. */
export function actionOf({ key, keyCode, isComposing, ctrlKey, shiftKey, altKey, metaKey }) {
  if (altKey || isComposing || keyCode === COMPOSING) return;
  if (!ctrlKey && !metaKey) return shiftKey && key === "Enter" ? "breakLine" : undefined;
  if (ctrlKey && shiftKey && WITH_SHIFT[key.toLowerCase()]) return WITH_SHIFT[key.toLowerCase()];
  if (MAC ? metaKey : ctrlKey) return MAC && key === "f" ? "find" : FONT_KEYS[key];
}

/** An ESC in pasted text could end the bracketed paste, and have the rest run as typed keys. */
export const harmless = (text) => text.replaceAll("\x1b", "␛");

/** As a shell would read it, which is also how the agents read a dropped file's path. */
export const quoted = (path) => (/^[\w/.@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

/** For Ctrl+Shift+V, which browsers take as "paste as plain text" and so leave images out of. */
export async function clipboardImages() {
  const items = await navigator.clipboard.read();
  return Promise.all(items.filter(({ types }) => types.includes("image/png")).map((item) => item.getType("image/png")));
}

/** OSC 52, by which a program that takes the mouse copies its selection. It can never read the clipboard. */
export async function copyForProgram(data) {
  const encoded = data.split(";")[1];
  if (!/^[\w+/]+=*$/.test(encoded ?? "")) return;
  const bytes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
  await navigator.clipboard.writeText(new TextDecoder().decode(bytes));
}
