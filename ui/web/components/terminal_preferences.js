// The xterm.js options that the person chooses. They suit a screen and a keyboard, so the browser keeps them.

const KEY = "icode.terminal";
const SMALLEST = 8;
const LARGEST = 32;
const DEFAULTS = { fontSize: 12, macOptionIsMeta: false };
export const CHANGED = "icode-terminal-preferences";

export const preferences = () => ({ ...DEFAULTS, ...JSON.parse(localStorage.getItem(KEY)) });

export function prefer(changes) {
  localStorage.setItem(KEY, JSON.stringify({ ...preferences(), ...changes }));
  dispatchEvent(new Event(CHANGED));
}

/** A step of 0 goes back to the default. */
export function changeFontSize(step) {
  const wanted = step ? preferences().fontSize + step : DEFAULTS.fontSize;
  prefer({ fontSize: Math.min(Math.max(wanted, SMALLEST), LARGEST) });
}
