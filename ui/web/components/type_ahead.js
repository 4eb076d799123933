// A shortcut's field appears only once the server has answered. What is typed meanwhile is meant for that field, and
// must not run other shortcuts or reach an agent's terminal.

const PATIENCE_MS = 5000;
let held = null;
let timer;

function hold(event) {
  if (event.ctrlKey || event.metaKey) return;
  const typed = event.key.length === 1 || ["Enter", "Backspace"].includes(event.key);
  if (typed) held.push(event.key);
  if (event.key === "Escape") stop();
  if (!typed && !event.target.closest(".xterm")) return; // there Escape would interrupt the agent, and ↓ change its answer
  event.preventDefault();
  event.stopImmediatePropagation();
}

function stop() {
  clearTimeout(timer);
  held = null;
}

function replay() {
  const [keys, field] = [held ?? [], document.activeElement];
  stop();
  for (const key of field.matches(".field") ? keys : []) {
    if (key === "Enter" && field.closest(".palette")) return field.dispatchEvent(new KeyboardEvent("keydown", { key }));
    if (key === "Backspace") document.execCommand("delete");
    else if (key !== "Enter") document.execCommand("insertText", false, key);
  }
}

export function holdKeys() {
  held ??= [];
  clearTimeout(timer);
  timer = setTimeout(stop, PATIENCE_MS);
}

/** Into the field that has the focus once the page is drawn. If none has, they are dropped. */
export function releaseKeys() {
  if (held) setTimeout(replay);
}

addEventListener("keydown", (event) => held && hold(event), { capture: true });
addEventListener("focusin", ({ target }) => target.matches?.(".field") && releaseKeys());
