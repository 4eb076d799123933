// Runs output through xterm.js and describes all that a person or a program could then tell apart.
// Usage: node oracle.cjs NODE_MODULES. Each line of input is a JSON request, answered by one line.
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { createInterface } = require("node:readline");

const load = createRequire(join(process.argv[2], "..", "package.json"));
const { Terminal } = load("@xterm/headless");
const { Unicode11Addon } = load("@xterm/addon-unicode11");

const EFFECTS = ["Bold", "Dim", "Italic", "Blink", "Inverse", "Invisible", "Strikethrough", "Overline"];
const CLEARED_COLOUR = 0x3ffffff; // what SGR 59 leaves as the underline's colour

function open(cols, rows) {
  const terminal = new Terminal({ cols, rows, scrollback: 5000, allowProposedApi: true, logLevel: "off" });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  return terminal;
}

function describeBackground(cell) {
  return cell.isBgDefault() ? [] : [`bg=${cell.getBgColorMode() >> 24}:${cell.getBgColor()}`];
}

function describeStyle(terminal, cell) {
  const parts = [...describeBackground(cell), ...EFFECTS.filter((effect) => cell[`is${effect}`]())];
  if (!cell.isFgDefault()) parts.push(`fg=${cell.getFgColorMode() >> 24}:${cell.getFgColor()}`);
  const link = cell.hasExtendedAttrs() && cell.extended.urlId;
  if (link) {
    const data = terminal._core._oscLinkService.getLinkData(link);
    parts.push(`link=${data?.id ?? ""};${data?.uri}`);
  } else if (cell.getUnderlineStyle() || (cell.isUnderline() && !cell.extended.underlineStyle)) {
    const coloured = cell.hasExtendedAttrs() && ![0, CLEARED_COLOUR].includes(cell.extended.underlineColor);
    parts.push(`underline=${cell.getUnderlineStyle() || 1}${coloured ? `:${cell.getUnderlineColor()}` : ""}`);
  }
  return parts;
}

// A space that is not inverse, underlined or struck looks like an empty cell: both show only their background.
// A lone combining mark shows as on a space.
function describeRow(terminal, line, cell) {
  let [text, current] = [line.isWrapped ? "↪" : "", ""];
  for (let x = 0; x < terminal.cols; x += cell.getWidth() || 1) {
    line.getCell(x, cell);
    const clipped = cell.getWidth() === 2 && x === terminal.cols - 1;
    const characters = clipped ? " " : (cell.getWidth() ? "" : " ") + cell.getChars() || " ";
    const marked = cell.getChars() && (cell.isInverse() || cell.isUnderline() || cell.isStrikethrough());
    const describe = characters === " " && !marked ? describeBackground(cell) : describeStyle(terminal, cell);
    const style = describe.join(" ");
    text += (style === current ? "" : `‹${style}›`) + characters;
    current = style;
  }
  return current ? text : text.replace(/ +$/, "");
}

function describeBuffer(terminal, buffer, first) {
  const cell = buffer.getNullCell();
  const rows = [];
  for (let y = first; y < buffer.baseY + terminal.rows; y++) rows.push(describeRow(terminal, buffer.getLine(y), cell));
  rows[0] = rows[0].replace(/^↪/, ""); // it has nothing to continue
  return rows;
}

function describe(terminal) {
  const { normal, alternate, active } = terminal.buffer;
  const { coreService, coreMouseService, buffer, _inputHandler } = terminal._core;
  return {
    primary: describeBuffer(terminal, normal, 0),
    alternate: active === alternate ? describeBuffer(terminal, alternate, alternate.baseY) : null,
    cursor: [active.cursorX, active.cursorY],
    region: [buffer.scrollTop, buffer.scrollBottom],
    pen: describeStyle(terminal, _inputHandler.getAttrData()),
    title: _inputHandler._windowTitle,
    modes: {
      ...terminal.modes,
      mouseEncoding: coreMouseService.activeEncoding,
      cursorHidden: coreService.isCursorHidden,
      cursorStyle: [coreService.decPrivateModes.cursorStyle, coreService.decPrivateModes.cursorBlink],
      cursorBlink: terminal.options.cursorBlink,
      newline: terminal.options.convertEol,
    },
  };
}

const requests = {
  // A step is output in base64, or a new size.
  run({ columns, rows, steps }) {
    const terminal = open(columns, rows);
    const replies = [];
    terminal.onData((reply) => replies.push(reply));
    for (const step of steps) {
      if (Array.isArray(step)) terminal.resize(...step);
      else terminal._core.writeSync(Buffer.from(step, "base64"));
    }
    const state = describe(terminal);
    terminal.dispose();
    return { state, replies };
  },
  widths() {
    const { unicodeService } = open(2, 1)._core;
    return Array.from({ length: 0x110000 }, (_, code) => unicodeService.wcwidth(code)).join("");
  },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify(requests[request.name](request)));
});
