/** Moves the focus among the `selector`s in `scope`, by default the element that hears the key. */
export function step(event, selector, [back, on] = ["ArrowUp", "ArrowDown"], scope = event.currentTarget, from = event.target) {
  const all = [...scope.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const at = all.indexOf(from);
  const next = { [on]: at + 1, [back]: at - 1, Home: 0, End: all.length - 1 }[event.key];
  if (next === undefined || event.altKey) return;
  event.preventDefault();
  all[next]?.focus();
}
