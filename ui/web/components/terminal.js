import { load, token } from "bundle";
import { Viewer, ignoreQueries } from "viewer";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;
const THEME = {
  background: "#15161a", foreground: "#d8dae0", cursor: "#d8dae0", selectionBackground: "#3b4266",
  black: "#2a2c33", red: "#ff8585", green: "#7fd6a1", yellow: "#f0c674",
  blue: "#78aaff", magenta: "#d0a3ff", cyan: "#6fd3dc", white: "#d8dae0",
  brightBlack: "#8b8f9b", brightRed: "#ffa3a3", brightGreen: "#a3e6bd", brightYellow: "#ffdd99",
  brightBlue: "#a1c4ff", brightMagenta: "#e0c2ff", brightCyan: "#9ce4ea", brightWhite: "#ffffff",
};
const encoder = new TextEncoder();

function openLink(event, url) {
  if ((event.ctrlKey || event.metaKey) && /^https?:\/\//i.test(url)) window.open(url, "_blank", "noopener");
}

export default {
  props: { incarnation: Number, reachable: Boolean, live: Boolean, agent: Boolean, largest: Array },
  emits: ["detached"],
  data: () => ({ attached: false, problem: null }),
  template: `
    <div :aria-busy="!attached" @click.self="focus">
      <div ref="screen" class="screen" @click.self="focus" />
      <div v-if="problem" class="problem" role="status">{{ problem }}</div>
    </div>`,

  async mounted() {
    const focusedAtFirst = document.activeElement;
    const xterm = await load("xterm");
    if (!this.$refs.screen) return; // already gone
    // Not in `data`: Vue must not observe any of these.
    const terminal = (this.terminal = new xterm.Terminal({
      allowProposedApi: true,
      fontFamily: token("--mono"),
      fontSize: 12,
      lineHeight: 1.15,
      linkHandler: { activate: openLink },
      macOptionClickForcesSelection: true,
      scrollback: 5000,
      theme: THEME,
    }));
    terminal.loadAddon((this.fit = new xterm.FitAddon()));
    terminal.loadAddon(new xterm.WebLinksAddon(openLink));
    terminal.loadAddon(new xterm.Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    ignoreQueries(terminal);
    terminal.parser.registerOscHandler(52, this.copyForProgram);
    terminal.attachCustomKeyEventHandler(this.filterKey);
    terminal.onData((text) => this.viewer?.write(encoder.encode(text)));
    terminal.onBinary((text) => this.viewer?.write(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
    terminal.open(this.$refs.screen);
    for (const type of ["focus", "keydown", "paste"]) terminal.textarea.addEventListener(type, this.claimSize, true);
    this.observer = new ResizeObserver(() => {
      clearTimeout(this.settling); // each new size makes an agent redraw everything
      this.settling = setTimeout(this.keepSize, 60);
    });
    this.observer.observe(this.$el);
    this.$el.terminal = terminal; // for tests, and for a person's console
    if ([focusedAtFirst, document.body].includes(document.activeElement) || this.focusWanted) this.focus();
    this.$watch("incarnation", () => (this.claimed = null));
    this.$watch(() => [this.incarnation, this.reachable].join(), this.reattach, { immediate: true });
  },

  unmounted() {
    clearTimeout(this.retry);
    clearTimeout(this.settling);
    this.observer?.disconnect();
    this.viewer?.close();
    this.terminal?.dispose();
  },

  methods: {
    focus() {
      this.focusWanted = true;
      this.$nextTick(() => this.terminal?.focus());
    },

    reattach() {
      this.pause = FIRST_PAUSE_MS;
      this.problem = null;
      this.askForTicket();
    },
    askForTicket() {
      clearTimeout(this.retry);
      this.attached = false;
      this.viewer?.close();
      if (this.incarnation && this.reachable) this.$emit("detached");
    },
    attach(url) {
      this.viewer?.close();
      this.viewer = new Viewer(url, this.terminal, { restored: this.restored, finished: this.finished, lost: this.lose });
    },
    restored() {
      this.attached = true;
      this.problem = null;
      this.pause = FIRST_PAUSE_MS;
      this.keepSize();
    },
    finished() {
      // No program is left to turn off its cursor and mouse reports, or to redraw at another size.
      this.terminal.write("\x1b[?25l\x1b[?1000l\x1b[?1002l\x1b[?1003l");
      this.claimSize();
    },
    lose(problem) {
      this.attached = false;
      this.problem = problem ?? "Reconnecting…";
      if (problem && !this.live) return;
      clearTimeout(this.retry);
      this.retry = setTimeout(this.askForTicket, this.pause);
      this.pause = Math.min(2 * this.pause, LONGEST_PAUSE_MS);
    },

    hasFocus() {
      return document.hasFocus() && this.$el.contains(document.activeElement);
    },
    /** A viewer owns the size from its opening until another sets one, and whenever it has the focus. */
    keepSize() {
      const owned = !this.claimed || this.claimed === [this.terminal.cols, this.terminal.rows].join();
      if (owned || this.hasFocus()) this.claimSize();
    },
    claimSize() {
      const fitting = this.$el.offsetWidth && !document.hidden && this.attached && this.fit.proposeDimensions();
      if (!fitting) return;
      const { cols, rows, buffer } = this.terminal;
      const wanted = [Math.min(fitting.cols, this.largest[0]), Math.min(fitting.rows, this.largest[1])];
      this.claimed = wanted.join();
      if (wanted[0] === cols && wanted[1] === rows) return;
      if (!this.viewer.exited) this.viewer.resize(...wanted);
      else if (buffer.active.type === "normal") this.terminal.resize(...wanted);
    },

    /** False keeps the key from xterm.js. */
    filterKey(event) {
      const { key, type, ctrlKey, shiftKey, altKey, metaKey } = event;
      if (altKey || metaKey || !shiftKey || event.isComposing) return true;
      if (ctrlKey && key.toLowerCase() === "v") return false; // the browser pastes
      const copies = ctrlKey && key.toLowerCase() === "c";
      const breaksLine = !ctrlKey && key === "Enter" && this.agent;
      if (!copies && !breaksLine) return true;
      event.preventDefault();
      if (type === "keydown" && copies) document.execCommand("copy");
      if (type === "keydown" && breaksLine) this.terminal.input("\x1b\r");
      return false;
    },
    /** OSC 52, by which a program that takes the mouse copies its selection. It can never read the clipboard. */
    copyForProgram(data) {
      const encoded = data.split(";")[1];
      if (this.hasFocus() && /^[\w+/]+=*$/.test(encoded ?? "")) {
        const copy = async () => {
          const bytes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
          await navigator.clipboard.writeText(new TextDecoder().decode(bytes));
        };
        copy().catch(console.warn);
      }
      return true;
    },
  },
};
