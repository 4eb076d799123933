// Keys that bring the focus to where the other keys work.

/** Shift+Escape leaves a terminal or an editor, and Escape alone a field. Then the single keys are iCode's again. */
function leave(event) {
  const leaves = event.key === "Escape" && (event.shiftKey || event.target.matches(".field"));
  if (!leaves || event.isComposing || event.target.closest("dialog, [role=menu]")) return;
  event.target.blur();
  if (!event.shiftKey) return; // the field may have a use for it too
  event.preventDefault();
  event.stopPropagation();
}

/** From outside the view's content, the down arrow goes to its first row, or else scrolls it. */
function enter(event) {
  const outside = event.target.matches("body, h1, :is(.rail, .view > .bar) :is(a, .button, .tab, [type=search])");
  const page = document.querySelector(".view .page");
  if (event.key !== "ArrowDown" || event.altKey || !outside || !page) return;
  const first = [...page.querySelectorAll(".opens .opener")].find((row) => row.checkVisibility());
  if (first) event.preventDefault();
  else if (!page.hasAttribute("tabindex")) page.tabIndex = -1;
  (first ?? page).focus();
}

/** What led to a view has often gone with the last one. Then its heading is read aloud, and Tab goes on from there. */
export function catchFocus() {
  const heading = document.querySelector(".view h1");
  if (!heading || document.activeElement !== document.body) return;
  heading.tabIndex = -1;
  heading.focus();
}

export function guideFocus() {
  addEventListener("keydown", leave, { capture: true });
  addEventListener("keydown", enter);
}
