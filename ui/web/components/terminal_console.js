// An xterm.js terminal with its connection. It outlives the component that shows it, so coming back costs no replay.
import { token } from "bundle";
import { pathLinks } from "terminal_paths";
import { preferences } from "terminal_preferences";
import { ReadingPlace } from "terminal_scroll";
import { shareWidths } from "terminal_widths";
import { Viewer, boundCounts, ignoreQueries } from "viewer";

const MAX_PARKED = 5; // each holds a WebGL context, of which a page gets about 16
const FLOOD = { bytes: 2 * 1024 * 1024, ms: 10_000 }; // parsing that much for a hidden terminal would slow typing
const MAX_CONTEXT_LOSSES = 3;
const HOLD_KEYS_MS = 5000; // later they could land on something that the person has not seen
const POINTER_OR_FOCUS = /^\x1b\[[IO<]/;
const THEME = {
  background: "#15161a", foreground: "#d8dae0", cursor: "#d8dae0", selectionBackground: "#3b4266",
  black: "#2a2c33", red: "#ff8585", green: "#7fd6a1", yellow: "#f0c674",
  blue: "#78aaff", magenta: "#d0a3ff", cyan: "#6fd3dc", white: "#d8dae0",
  brightBlack: "#8b8f9b", brightRed: "#ffa3a3", brightGreen: "#a3e6bd", brightYellow: "#ffdd99",
  brightBlue: "#a1c4ff", brightMagenta: "#e0c2ff", brightCyan: "#9ce4ea", brightWhite: "#ffffff",
};
const encoder = new TextEncoder();
const parked = new Map(); // by the terminal's id, the oldest first
let gpu;

/** Or else it counts against the page's limit until it is collected. */
const release = (context) => context?.getExtension("WEBGL_lose_context")?.loseContext();

/** WebGL in software is slower than the DOM renderer. */
function hasGpu() {
  if (gpu === undefined) {
    const context = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
    const renderer = context?.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
    gpu = Boolean(context) && !/swiftshader|llvmpipe/i.test(context.getParameter(renderer ?? context.RENDERER));
    release(context);
  }
  return gpu;
}

function openLink(event, url) {
  if ((event.ctrlKey || event.metaKey) && /^https?:\/\//i.test(url)) window.open(url, "_blank", "noopener");
}

export class Console {
  element = Object.assign(document.createElement("div"), { className: "fitted" });
  viewer = null;
  #xterm;
  #id;
  #owner = null; // the component that shows it
  #place;
  #unseen = { bytes: 0, since: 0 };
  #webgl = null;
  #contextLosses = 0;
  #nextFrame = null;
  #held = null; // what was typed with no connection
  #incarnation = null; // the last one shown

  /** The console that was left running for this incarnation of a terminal, or else a new one. */
  static take(xterm, id, incarnation) {
    const found = parked.get(id);
    parked.delete(id);
    if (found && found.viewer.incarnation === incarnation) return found;
    found?.#dispose();
    return new Console(xterm, id);
  }

  constructor(xterm, id) {
    this.#xterm = xterm;
    this.#id = id;
    const showAddress = { hover: (_, url) => (this.element.title = url), leave: () => (this.element.title = "") };
    const terminal = (this.terminal = new xterm.Terminal({
      allowProposedApi: true,
      fontFamily: token("--mono"),
      lineHeight: 1.15,
      linkHandler: { activate: openLink, ...showAddress }, // an OSC 8 link's text need not be its address
      macOptionClickForcesSelection: true,
      scrollback: 5000,
      theme: THEME,
    }));
    terminal.loadAddon((this.fit = new xterm.FitAddon()));
    terminal.loadAddon((this.search = new xterm.SearchAddon()));
    terminal.loadAddon(new xterm.WebLinksAddon(openLink));
    terminal.registerLinkProvider(pathLinks(terminal, (path) => this.#owner?.$emit("path", path)));
    terminal.loadAddon(new xterm.Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    ignoreQueries(terminal);
    boundCounts(terminal);
    this.#place = new ReadingPlace(terminal);
    terminal.parser.registerOscHandler(52, (data) => (this.#owner?.copyForProgram(data), true));
    terminal.attachCustomKeyEventHandler((event) => this.#owner?.filterKey(event) ?? true);
    terminal.onData((text) => this.#type(text));
    terminal.onBinary((text) => this.viewer?.write(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
  }

  /** `owner` hears `restored()`, `finished()`, `lose(problem)`, `tell(notice)` and `imageStored(result)`, and filters keys. */
  show(parent, owner) {
    this.#owner = owner;
    this.conceal();
    parent.append(this.element);
    this.applyPreferences();
    if (!this.terminal.element) {
      this.terminal.open(this.element);
      shareWidths(this.terminal);
    }
    this.accelerate();
    if (this.viewer?.current) this.#reveal();
  }

  /** It goes on following the output, unless it has nothing worth keeping. */
  leave() {
    this.#owner = null;
    this.search.clearDecorations();
    this.element.remove();
    if (!this.#id || !this.viewer?.current) return this.#dispose();
    parked.get(this.#id)?.#dispose();
    parked.set(this.#id, this);
    if (parked.size > MAX_PARKED) parked.values().next().value.#dispose();
  }

  connect(url) {
    this.viewer?.close();
    this.viewer = new Viewer(url, this.terminal, {
      resetting: () => this.#place.keep(),
      restored: () => {
        this.#reveal();
        this.#sendHeld();
        this.#owner?.restored();
      },
      received: (count) => this.#owner || this.#countUnseen(count),
      finished: () => {
        // No program is left to turn off its cursor and mouse reports.
        this.terminal.write("\x1b[?25l\x1b[?1000l\x1b[?1002l\x1b[?1003l");
        this.#owner?.finished();
      },
      lost: (problem) => (this.#owner ? this.#owner.lose(problem) : this.#dispose()),
      imageStored: (result) => this.#owner?.imageStored(result),
    });
  }

  applyPreferences() {
    Object.assign(this.terminal.options, preferences());
  }

  /** Draws with WebGL if it can. After a lost context the DOM renderer takes over, until this is called again. */
  accelerate() {
    if (this.#webgl || this.#contextLosses >= MAX_CONTEXT_LOSSES || !hasGpu()) return;
    const fallBack = () => {
      this.#contextLosses += 1;
      this.#webgl.dispose();
      this.#webgl = null;
      this.#owner?.keepSize(); // the two renderers round a cell's width differently
    };
    this.#webgl = new this.#xterm.WebglAddon();
    this.#webgl.onContextLoss(fallBack);
    try {
      this.terminal.loadAddon(this.#webgl);
    } catch {
      fallBack();
    }
  }

  /** Hides what was last drawn. xterm.js draws nothing while out of the page, so that may be long out of date. */
  conceal() {
    this.#nextFrame?.dispose();
    this.element.classList.add("stale");
  }

  #type(text) {
    if (this.viewer?.current) return this.viewer.write(encoder.encode(text));
    if (POINTER_OR_FOCUS.test(text)) return;
    this.#held ??= { text: "", since: Date.now() };
    this.#held.text += text;
  }

  #sendHeld() {
    const [held, sameProgram] = [this.#held, [null, this.viewer.incarnation].includes(this.#incarnation)];
    [this.#held, this.#incarnation] = [null, this.viewer.incarnation];
    if (held && sameProgram && Date.now() - held.since <= HOLD_KEYS_MS) this.viewer.write(encoder.encode(held.text));
    else if (held) this.#owner?.tell("What you typed while the terminal was not connected was not sent.");
  }

  #reveal() {
    this.#nextFrame?.dispose();
    this.#nextFrame = this.terminal.onRender(({ start, end }) => {
      if (end - start + 1 < this.terminal.rows) return;
      this.#nextFrame.dispose();
      this.element.classList.remove("stale");
    });
    this.terminal.refresh(0, this.terminal.rows - 1);
  }

  #countUnseen(count) {
    const now = performance.now();
    if (now - this.#unseen.since > FLOOD.ms) this.#unseen = { bytes: 0, since: now };
    this.#unseen.bytes += count;
    if (this.#unseen.bytes > FLOOD.bytes) this.#dispose();
  }

  #dispose() {
    if (parked.get(this.#id) === this) parked.delete(this.#id);
    this.viewer?.close();
    const canvases = this.element.querySelectorAll("canvas");
    this.terminal.dispose();
    for (const canvas of canvases) release(canvas.getContext("webgl2"));
  }
}
