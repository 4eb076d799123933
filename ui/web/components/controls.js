// The buttons, tabs, choices and rows' menu items on the page, by name: so that none is out of the palette's reach.

/** For each menu's button, a function that gives its named items, which are not in the page while it is closed. */
export const menus = new WeakMap();

function choice(select, { text, value }) {
  const press = () => Object.assign(select, { value }).dispatchEvent(new Event("change"));
  return { name: `${select.ariaLabel}: ${text}`, obstacle: "", press };
}

function controlsOf(element) {
  if (menus.has(element)) return menus.get(element)();
  if (element.options) return [...element.options].map((option) => choice(element, option));
  const own = element.ariaLabel || element.textContent.trim();
  const group = element.matches(".tab") && element.parentElement.ariaLabel;
  const obstacle = element.ariaDisabled === "true" ? element.title : "";
  return [{ name: group ? `${group}: ${own}` : own, obstacle, press: () => element.click() }];
}

export function controls() {
  return [...document.querySelectorAll(":is(.stage, .toast) :is(.button, .tab, select[aria-label])")]
    .filter((element) => element.checkVisibility() && !element.closest(".monaco-editor, .node"))
    .flatMap(controlsOf);
}
