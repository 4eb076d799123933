// A terminal host as Node programs usually build one: node-pty feeding @xterm/headless, with flow control.
// Usage: node node_host.cjs NODE_MODULES. Each line of input is a JSON request, answered by one line.
const { readFileSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { createServer } = require("node:net");
const { createInterface } = require("node:readline");

const load = createRequire(process.argv[2]);
const pty = load("node-pty");
const { Terminal } = load("@xterm/headless");
const { SerializeAddon } = load("@xterm/addon-serialize");
const { Unicode11Addon } = load("@xterm/addon-unicode11");

const SIZE = { cols: 120, rows: 40 };
const [PAUSE_ABOVE, RESUME_BELOW] = [1024 * 1024, 256 * 1024];
const sessions = new Map();

function open() {
  const terminal = new Terminal({ ...SIZE, scrollback: 5000, allowProposedApi: true, logLevel: "off" });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  return terminal;
}

const requests = {
  start(name, script) {
    const child = pty.spawn("bash", ["-c", script], { ...SIZE, encoding: null });
    const session = { child, terminal: open(), serializer: new SerializeAddon(), viewer: null };
    session.terminal.loadAddon(session.serializer);
    session.terminal.onData((reply) => child.write(reply));
    let backlog = 0;
    child.onData((data) => {
      session.viewer?.write(data);
      if ((backlog += data.length) > PAUSE_ABOVE) child.pause();
      session.terminal.write(data, () => (backlog -= data.length) < RESUME_BELOW && child.resume());
    });
    sessions.set(name, session);
  },
  stop(name) {
    const { child, terminal } = sessions.get(name);
    process.kill(-child.pid, "SIGKILL");
    child.onExit(() => terminal.dispose());
    sessions.delete(name);
  },
  listen(name, address) {
    const session = sessions.get(name);
    const server = createServer((viewer) => {
      session.viewer = viewer.on("data", (data) => session.child.write(data)).on("error", () => {});
      server.close();
    });
    return new Promise((listening) => server.listen(address, listening));
  },
  snapshot(name, file) {
    writeFileSync(file, sessions.get(name).serializer.serialize());
  },
  async replay(file) {
    const terminal = open();
    await new Promise((parsed) => terminal.write(readFileSync(file), parsed));
    const { length } = terminal.buffer.normal;
    terminal.dispose();
    return length;
  },
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const [name, ...parameters] = JSON.parse(line);
    console.log(JSON.stringify((await requests[name](...parameters)) ?? null));
  })
  .on("close", () => process.exit());
console.log("null");
