// What a shortcut or a pick opens appears only once the server has answered. What is typed meanwhile is meant for its
// field, and must not run other shortcuts or reach an agent's terminal.

const PATIENCE_MS = 5000;
let held = null;
let latest = 0;
let timer;

function hold(event) {
  const chord = event.ctrlKey || event.metaKey;
  const typed = !chord && (event.key.length === 1 || ["Enter", "Backspace"].includes(event.key));
  if (typed) held.push(event.key);
  if (event.key === "Escape") stop();
  if (!typed && !event.target.closest(".xterm")) return; // there Escape would interrupt the agent, and ↓ change its answer
  event.preventDefault();
  if (chord) event.stopPropagation(); // it may still be a shortcut
  else event.stopImmediatePropagation();
}

function stop() {
  clearTimeout(timer);
  held = null;
  document.documentElement.removeAttribute("data-holding-keys");
}

function replay() {
  const [keys, field] = [held ?? [], document.activeElement];
  stop();
  for (const [place, key] of field.matches(".field") ? keys.entries() : []) {
    if (key === "Enter" && field.closest(".palette")) {
      field.dispatchEvent(new KeyboardEvent("keydown", { key }));
      return held?.push(...keys.slice(place + 1)); // for what that opens
    }
    if (key === "Backspace") document.execCommand("delete");
    else if (key !== "Enter") document.execCommand("insertText", false, key);
  }
}

/** Gives a number for `releaseKeys`, so that the answer to one shortcut cannot end the wait for the next. */
export function holdKeys() {
  held ??= [];
  clearTimeout(timer);
  timer = setTimeout(stop, PATIENCE_MS);
  document.documentElement.toggleAttribute("data-holding-keys", true); // for tests
  return ++latest;
}

/** Into the field that has the focus once the page is drawn. If none has, they are dropped. */
export function releaseKeys(number) {
  if (held) setTimeout(() => number === latest && replay());
}

addEventListener("keydown", (event) => held && hold(event), { capture: true });
addEventListener("pointerdown", () => held && stop(), { capture: true });
addEventListener("focusin", ({ target, relatedTarget }) => {
  const givenBack = relatedTarget?.closest?.("dialog:not([open])");
  if (target.matches?.(".field") && !givenBack) releaseKeys(latest);
});
