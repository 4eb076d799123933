import { load } from "bundle";
import { Console } from "terminal_console";
import FindBar from "terminal_find";
import { actionOf, clipboardImages, copyForProgram, harmless, quoted } from "terminal_input";
import { CHANGED, changeFontSize, prefer } from "terminal_preferences";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;
const NOTICE_MS = 8000;
const NEW_LINE = "\x1b\r"; // Alt+Enter, which Claude Code, Codex and OpenCode all take for one

export default {
  components: { FindBar },
  props: { shy: Boolean,
    terminalId: String, incarnation: Number, reachable: Boolean, live: Boolean, agent: Boolean,
    largest: Array, largestImage: Number,
  },
  emits: ["detached", "path"],
  data: () => ({ attached: false, problem: null, notice: null, finding: false }),
  template: `
    <div :aria-busy="!attached" @click.self="focus" @dragover.prevent @drop.prevent="drop">
      <div ref="screen" class="screen" @focus.capture="enter" @keydown.capture="claimSize" @paste.capture="paste"
        @click="$event.target.closest('.xterm') || focus()" />
      <find-bar v-if="finding" ref="finder" :search="search" @close="closeSearch" />
      <div v-if="problem || notice" class="problem" role="status">{{ problem || notice }}</div>
    </div>`,

  async mounted() {
    const focusedAtFirst = document.activeElement;
    const xterm = await load("xterm");
    if (!this.$refs.screen) return; // already gone
    // Not in `data`: Vue must not observe any of these.
    this.console = Console.take(xterm, this.terminalId, this.incarnation);
    this.$el.terminal = this.terminal = this.console.terminal; // for tests, and for a person's console
    this.search = this.console.search;
    this.console.show(this.$refs.screen, this);
    this.observer = new ResizeObserver(() => {
      clearTimeout(this.settling); // each new size makes an agent redraw everything
      this.settling = setTimeout(this.keepSize, 60);
    });
    this.observer.observe(this.$el);
    for (const type of [CHANGED, "storage"]) addEventListener(type, this.applyPreferences);
    const focusIsFree = document.activeElement === focusedAtFirst || document.activeElement.matches("body, h1");
    if ((focusIsFree && !this.shy) || this.focusWanted) this.focus();
    this.$watch("incarnation", () => {
      this.claimed = null;
      this.console.conceal();
    });
    this.$watch(() => [this.incarnation, this.reachable].join(), this.reattach);
    if (this.console.viewer) this.restored();
    else this.reattach();
  },

  unmounted() {
    for (const timer of [this.retry, this.settling, this.fading]) clearTimeout(timer);
    for (const type of [CHANGED, "storage"]) removeEventListener(type, this.applyPreferences);
    this.observer?.disconnect();
    this.console?.leave();
  },

  methods: {
    focus() {
      this.focusWanted = true;
      this.$nextTick(() => this.terminal?.focus());
    },
    enter() {
      this.console.accelerate();
      this.claimSize();
    },
    tell(notice) {
      this.notice = notice;
      clearTimeout(this.fading);
      this.fading = setTimeout(() => (this.notice = null), NOTICE_MS);
    },

    reattach() {
      this.pause = FIRST_PAUSE_MS;
      this.problem = null;
      this.askForTicket();
    },
    askForTicket() {
      clearTimeout(this.retry);
      this.attached = false;
      this.console.viewer?.close();
      if (this.incarnation && this.reachable) this.$emit("detached");
    },
    attach(url) {
      this.console.connect(url);
    },
    restored() {
      this.attached = true;
      this.problem = null;
      this.pause = FIRST_PAUSE_MS;
      this.keepSize();
    },
    finished() {
      this.claimSize(); // no program is left to redraw at another size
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
      const { fit, viewer } = this.console;
      const fitting = this.$el.offsetWidth && !document.hidden && this.attached && fit.proposeDimensions();
      if (!fitting) return;
      const { cols, rows, buffer } = this.terminal;
      const wanted = [Math.min(fitting.cols, this.largest[0]), Math.min(fitting.rows, this.largest[1])];
      this.claimed = wanted.join();
      if (wanted[0] === cols && wanted[1] === rows) return;
      if (!viewer.exited) viewer.resize(...wanted);
      else if (buffer.active.type === "normal") this.terminal.resize(...wanted);
    },

    changeFontSize,
    prefer,
    applyPreferences() {
      this.console.applyPreferences();
      this.keepSize();
    },

    find() {
      if (!this.console) return;
      this.finding = true;
      this.$nextTick(() => this.$refs.finder.focus(this.terminal.getSelection()));
    },
    closeSearch() {
      this.finding = false;
      this.search.clearDecorations();
      this.focus();
    },

    /** False keeps the key from xterm.js. */
    filterKey(event) {
      const action = actionOf(event);
      if (!action || (action === "breakLine" && !this.agent)) return true;
      if (action === "paste") return false; // the browser does it
      event.preventDefault();
      const actions = {
        breakLine: () => this.terminal.input(NEW_LINE),
        copy: () => document.execCommand("copy"),
        find: this.find,
        larger: () => changeFontSize(1),
        smaller: () => changeFontSize(-1),
        normalSize: () => changeFontSize(0),
      };
      if (event.type === "keydown") actions[action]();
      return false;
    },
    copyForProgram(data) {
      if (this.hasFocus()) copyForProgram(data).catch(console.warn);
    },

    paste(event) {
      event.preventDefault();
      event.stopPropagation();
      const { clipboardData } = event;
      const text = clipboardData.getData("text/plain");
      if (text) this.typeText(text);
      else if (clipboardData.files.length) this.sendImages([...clipboardData.files]);
      else clipboardImages().then(this.sendImages, () => this.tell("The browser gave nothing to paste. Drop an image here instead."));
    },
    drop({ dataTransfer }) {
      this.focus();
      if (dataTransfer.files.length) this.sendImages([...dataTransfer.files]);
      else this.typeText(dataTransfer.getData("text/plain"));
    },
    typeText(text) {
      this.claimSize();
      if (text) this.terminal.paste(harmless(text));
    },
    async sendImages(files) {
      for (const file of files) {
        if (file.size > this.largestImage) this.tell(`An image can have at most ${this.largestImage / 2 ** 20} MiB.`);
        else if (!this.console.viewer?.sendImage(new Uint8Array(await file.arrayBuffer()))) {
          this.tell("No program is running to take the image.");
        }
      }
    },
    imageStored({ path, problem }) {
      if (problem) return this.tell(problem);
      this.typeText(quoted(path)); // by itself, since an agent attaches only a paste that is all path
      this.terminal.input(" ");
    },
  },
};
