/** Moves the focus among the `selector`s of the element that hears the key. */
export function step(event, selector, [back, on] = ["ArrowUp", "ArrowDown"]) {
  const all = [...event.currentTarget.querySelectorAll(selector)];
  const at = all.indexOf(event.target);
  const next = { [on]: at + 1, [back]: at - 1, Home: 0, End: all.length - 1 }[event.key];
  if (next === undefined || event.altKey) return;
  event.preventDefault();
  all[next]?.focus();
}
