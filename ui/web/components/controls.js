// The buttons, tabs, choices and rows' menu items on the page: so that none is out of the palette's reach.

/** For each menu's button, a function that gives its named items, which are not in the page while it is closed. */
export const menus = new WeakMap();

// Names repeat, as those of a schedule's tasks do, and rows move while the palette is open. So each element gets a number.
const numbers = new WeakMap();
let lastNumber = 0;

function numberOf(element) {
  if (!numbers.has(element)) numbers.set(element, ++lastNumber);
  return numbers.get(element);
}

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

function elements() {
  const all = [...document.querySelectorAll(":is(.stage, .toast) :is(.button, .tab, select[aria-label])")];
  return all.filter((element) => element.checkVisibility() && !element.closest(".monaco-editor, .node"));
}

/** A label also names what it acts on. That name alone finds nothing, or "fix it" would rewind to the turn "Fix it". */
export function findControls(words, most) {
  const found = elements().flatMap((element) => {
    const start = element.ariaLabel ? (words[0] ?? "") : "";
    const fits = (name) => name.startsWith(start) && words.every((word) => name.includes(word));
    return controlsOf(element)
      .filter(({ name }) => fits(name.toLowerCase()))
      .map(({ name, obstacle }) => [numberOf(element), name, obstacle]);
  });
  return found.slice(0, most);
}

/** False if it has gone, or does something else by now. */
export function pressControl(number, wanted) {
  const element = elements().find((each) => numbers.get(each) === number);
  const control = element && controlsOf(element).find(({ name }) => name === wanted);
  control?.press();
  return Boolean(control);
}
