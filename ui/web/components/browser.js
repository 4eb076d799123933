import { findControls, pressControl } from "controls";
import { catchFocus, guideFocus } from "focus";
import { flush, resume } from "outbox";
import { holdKeys, releaseKeys } from "type_ahead";

const MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const SCHEMES = { light: "light", system: "light dark", dark: "dark" };

/** The name of the shortcut that a key press would be, as in keys.py. */
function shortcutOf(event) {
  if (event.isComposing || event.repeat || !event.key) return null;
  if (MAC ? event.metaKey : event.ctrlKey && !event.altKey) {
    const terminalKeeps = !MAC && !event.shiftKey && event.target.closest(".xterm");
    const editorKeeps = event.shiftKey && event.code === "KeyK" && event.target.closest(".text-editor"); // deletes a line
    return terminalKeeps || editorKeeps ? null : `mod+${event.key.toLowerCase()}`;
  }
  // A dialog that has closed keeps the focus until the next frame, if it has nothing to give it back to.
  const gone = event.target.closest("dialog:not([open])");
  // Nothing can be typed into a diff, which keeps only the keys that it acts on.
  const reading = event.target.matches(".diff .monaco-editor :not(.find-widget *, dialog *)") && !"[]cv".includes(event.key);
  const typing = !gone && !reading && event.target.closest("input, textarea, select, dialog, [role=menu], .monaco-editor");
  return typing || event.ctrlKey || event.metaKey || event.altKey ? null : event.key;
}

/** NiceGUI's own element for this does it again at every update of the page, and each time all of that is restyled. */
function applyTheme(theme) {
  window.setDark(theme === "system" ? null : theme === "dark");
  localStorage.setItem("icode.scheme", SCHEMES[theme]); // for the gate
}

export default {
  props: { signInKey: String, shortcuts: Array, beforeTyping: Array, pageTitle: String, address: String, theme: String },
  emits: ["address", "shortcut", "attention", "gone"],
  render: () => null,
  watch: {
    pageTitle: { immediate: true, handler: (title) => (document.title = title) },
    address() {
      this.$nextTick(catchFocus);
    },
    theme: { immediate: true, handler: applyTheme },
  },
  mounted() {
    localStorage.setItem("icode.key", this.signInKey);
    history.replaceState(null, "", location.origin + location.pathname); // without the spent ticket
    document.documentElement.classList.toggle("mac", MAC);
    addEventListener("click", this.click);
    addEventListener("keydown", this.press, { capture: true });
    addEventListener("popstate", () => this.$emit("address", location.pathname));
    for (const type of ["focus", "blur", "visibilitychange"]) addEventListener(type, this.reportAttention);
    addEventListener("pagehide", ({ persisted }) => persisted || this.$emit("gone"));
    guideFocus();
    this.reportAttention();
    resume();
  },
  methods: {
    findControls,
    flush,
    pressControl,
    releaseKeys,
    click(event) {
      const link = event.target.closest("a[href^='/']");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.setAddress(link.pathname, false);
      this.$emit("address", link.pathname);
    },
    press(event) {
      const shortcut = shortcutOf(event);
      if (!this.shortcuts.includes(shortcut)) return;
      event.preventDefault();
      event.stopPropagation();
      if (document.querySelector("dialog[open] form")) return; // it would lose what was typed
      this.$emit("shortcut", shortcut, this.beforeTyping.includes(shortcut) ? holdKeys() : null);
    },
    reportAttention() {
      this.$emit("attention", document.hasFocus() && !document.hidden);
    },
    setAddress(address, replace) {
      if (address !== location.pathname) history[replace ? "replaceState" : "pushState"](null, "", address);
    },
    remember(name, value) {
      if (value === null) localStorage.removeItem(`icode.${name}`);
      else localStorage.setItem(`icode.${name}`, value);
    },
    recall(name) {
      return localStorage.getItem(`icode.${name}`);
    },
    spendDraft(draft, text) {
      if (this.recall(draft) === text) this.remember(draft, null);
      dispatchEvent(new CustomEvent("icode-spent", { detail: { draft, text } }));
    },
    focusIsLoose() {
      return document.activeElement.matches("body, h1, .xterm *");
    },
    open(url) {
      window.open(url, "_blank", "noreferrer");
    },
    copy(text) {
      navigator.clipboard.writeText(text);
    },
  },
};
