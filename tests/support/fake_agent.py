"""A stand-in for Claude Code that starts in a blink. It sends the hooks and statuses that the real one was seen to.

A prompt is a script of steps, separated by semicolons:

    write PATH TEXT    uses the Write tool
    run COMMAND        uses the Bash tool
    permit COMMAND     asks for permission first: Enter approves, Esc refuses
    ask QUESTION       waits for Enter
    hold               works until `release()` is called for its worktree
    fail TEXT          ends the turn with an error
    quote PATH         ends the turn with the JSON string in that file as its last message
    limit SECONDS      ends the turn on a usage limit that resets so much later; with 0, nobody knows when
    tool NAME JSON     calls a tool of iCode's MCP server; `results()` has what it gave
    exit CODE          ends the process

Any other step is only echoed. `/clear` begins a new conversation, and `--resume=ID` goes on with one.
`/compact` works without a prompt's hooks.
With -p it is headless, and gives the next of the answers that `tests.support.mira` has left for it. With iCode's
MCP server as well it runs an errand: the next script of `leave_errands()`, which may end in `say TEXT`, its answer.
`install(sandbox)` puts it on PATH as `claude`.
"""

import base64
import fcntl
import json
import os
import re
import shlex
import subprocess
import sys
import time
import tty
import uuid
from pathlib import Path

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
APPROVAL = 'say {"verdict": "approve", "summary": "Fine.", "findings": []}'
TOKENS, COST = {"input_tokens": 100, "output_tokens": 10}, 0.01  # of each turn and each errand


def install(sandbox, name="claude", *options):
    """With "--no-status" it sends hooks only. With "--refuse-settings" or "--refuse-servers" it exits if given any."""
    command = shlex.join([sys.executable, "-I", "-S", __file__, *options])
    return sandbox.script(name, f'exec {command} "$@"')


def release(worktree):
    Path(f"{worktree}.release").touch()


def prompts(worktree):
    """All that was submitted in that worktree."""
    return _lines(Path(f"{worktree}.prompts"))


def results(worktree):
    """What iCode's tools gave in that worktree, each as (whether it failed, its text)."""
    return [(each.get("isError", False), each["content"][0]["text"]) for each in _lines(Path(f"{worktree}.results"))]


def leave_errands(home, *scripts):
    with open(Path(home, "errand-scripts"), "a") as log:
        log.writelines(f"{json.dumps(script)}\n" for script in scripts)


def errands(home):
    """Those begun so far, each with its `prompt`, `briefing`, `cwd` and `arguments`."""
    return _lines(Path(home, "errands"))


def _option(arguments, name):
    return next((word.partition("=")[2] for word in arguments if word.startswith(f"{name}=")), None)


def _lines(log):
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


class McpClient:
    def __init__(self, command, env=None):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)
        about = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "fake", "version": "1"}}
        self.opened = self.ask("initialize", **about)

    def ask(self, method, **params):
        print(json.dumps({"jsonrpc": "2.0", "id": "a", "method": method, "params": params}), file=self.process.stdin)
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())


class Interrupted(Exception):
    pass


class Agent:
    def __init__(self, arguments):
        settings = json.loads(arguments[arguments.index("--settings") + 1]) if "--settings" in arguments else {}
        self.hooks = {event: groups[0]["hooks"][0]["command"] for event, groups in settings.get("hooks", {}).items()}
        self.sends_status = "--no-status" not in arguments
        self.resumed = _option(arguments, "--resume")
        self.mcp_config = _option(arguments, "--mcp-config")
        self.tools = None
        self.ids = {"session_id": self.resumed or str(uuid.uuid4())}
        self.conversations = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")

    def show(self, text):
        os.write(1, text.replace("\n", "\r\n").encode())

    def status(self, state, kind=None, message=None):
        fields = {"state": state, "kind": kind, "msg": message and base64.b64encode(message.encode()).decode()}
        if self.sends_status:
            self.show("\x1b]7501;" + ":".join(f"{key}={value}" for key, value in fields.items() if value) + "\x1b\\")

    def hook(self, event, **fields):
        if event in self.hooks:
            payload = json.dumps({**self.ids, "hook_event_name": event, **fields})
            subprocess.run(self.hooks[event], shell=True, input=payload.encode(), check=True)

    def key(self):
        return os.read(0, 1) or sys.exit(0)

    def read_prompt(self):
        self.show("> ")
        draft = b""
        while (key := self.key()) != b"\r" or draft.count(PASTE_START) > draft.count(PASTE_END):
            draft = b"" if key == b"\x03" else draft[:-1] if key == b"\x7f" else draft + key
            os.write(1, key if key >= b" " else b"")
        return draft.replace(PASTE_START, b"").replace(PASTE_END, b"").decode()

    def dialog(self, tool, arguments, kind, message):
        self.show(f"{message} [Enter/Esc]\n")
        self.status("blocked", kind, message)
        self.hook("PermissionRequest", tool_name=tool, tool_input=arguments)
        while (key := self.key()) != b"\r":
            if key == b"\x1b":
                raise Interrupted
        self.status("working")

    def step(self, verb, rest):
        tool, arguments = {
            "write": ("Write", {"file_path": rest.partition(" ")[0]}),
            "ask": ("AskUserQuestion", {"questions": [{"question": rest}]}),
        }.get(verb, ("Bash", {"command": rest}))
        self.hook("PreToolUse", tool_name=tool, tool_input=arguments)
        if verb == "write":
            name, _, text = rest.partition(" ")
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(f"{text}\n")
        elif verb == "ask":
            self.dialog(tool, arguments, "question", rest)
        elif verb == "hold":
            signal = Path(f"{os.getcwd()}.release")
            while not signal.exists():
                time.sleep(0.02)
            signal.unlink()
        else:
            if verb == "permit":
                self.dialog(tool, arguments, "permission", f"approve Bash: {rest}")
            self.show(subprocess.run(rest, shell=True, capture_output=True, text=True).stdout)
        self.hook("PostToolUse", tool_name=tool, tool_input=arguments)

    def use(self, name, _, arguments):
        server = json.loads(self.mcp_config)["mcpServers"]["icode"]
        self.tools = self.tools or McpClient([server["command"], *server["args"]])
        answer = self.tools.ask("tools/call", name=name, arguments=json.loads(arguments or "{}"))
        with open(f"{os.getcwd()}.results", "a") as log:
            print(json.dumps(answer["result"]), file=log)

    def spend(self):
        transcript = self.conversations / "projects/any" / f"{self.ids['session_id']}.jsonl"
        transcript.parent.mkdir(parents=True, exist_ok=True)
        turns = sum(each["type"] == "cost-state" for each in _lines(transcript)) + 1
        block = {"type": "assistant", "message": {"id": self.ids["prompt_id"], "usage": TOKENS}}
        lines = block, block, {"type": "cost-state", "totalCostUSD": turns * COST}
        with open(transcript, "a") as log:
            log.write("".join(f"{json.dumps(line)}\n" for line in lines))

    def turn(self, prompt):
        with open(f"{os.getcwd()}.prompts", "a") as log:
            print(json.dumps(prompt), file=log)
        if prompt == "/clear":
            self.ids = {"session_id": str(uuid.uuid4())}
            return self.hook("SessionStart", source="clear")
        if prompt == "/compact":
            self.status("working")
            return self.status("done")
        self.conversations.mkdir(exist_ok=True)
        (self.conversations / self.ids["session_id"]).touch()
        self.ids["prompt_id"] = str(uuid.uuid4())
        self.show("\n")
        self.status("working")
        self.hook("UserPromptSubmit", prompt=prompt)
        self.spend()
        for verb, _, rest in (step.strip().partition(" ") for step in prompt.split(";")):
            if verb == "exit":
                sys.exit(int(rest))
            elif verb == "fail":
                self.hook("StopFailure", error="unknown", last_assistant_message=rest)
                return self.status("error")
            elif verb == "quote":
                self.hook("Stop", last_assistant_message=json.loads(Path(rest).read_text()))
                return self.status("done")
            elif verb == "limit":
                reset = f"|{int(time.time()) + int(rest)}" if int(rest) else ""
                self.hook("StopFailure", error="rate_limit", last_assistant_message=f"Usage limit reached{reset}")
                return self.status("error")
            elif verb == "tool":
                self.use(*rest.partition(" "))
            elif verb in ("write", "run", "permit", "ask", "hold"):
                self.step(verb, rest)
        self.show(f"Finished: {prompt}\n")
        self.hook("Stop", last_assistant_message=f"Finished: {prompt}")
        return self.status("done")

    def run(self, prompt):
        if self.resumed and not (self.conversations / self.resumed).exists():
            sys.exit(f"No conversation found with session ID: {self.resumed}")
        tty.setraw(0)
        self.show("\x1b[?2004hScripted agent\n")
        self.hook("SessionStart", source="resume" if self.resumed else "startup")
        self.status("idle")
        while True:
            try:
                if prompt := prompt or self.read_prompt():
                    self.turn(prompt)
            except Interrupted:
                self.status("idle")
            prompt = None


class Errand(Agent):
    def show(self, text):
        pass

    def event(self, kind, **fields):
        print(json.dumps({**self.ids, "type": kind, **fields}), flush=True)

    def take_script(self, arguments):
        home = Path.home()
        asked = {"prompt": sys.stdin.read(), "briefing": _option(arguments, "--append-system-prompt") or ""}
        with open(home / "errands", "a") as log:
            fcntl.flock(log, fcntl.LOCK_EX)  # several may begin at once
            left = _lines(home / "errand-scripts")[sum(each["scripted"] for each in errands(home)) :]
            print(json.dumps({**asked, "cwd": os.getcwd(), "arguments": arguments, "scripted": bool(left)}), file=log)
        return left[0] if left else APPROVAL

    def follow(self, script):
        steps, *said = re.split(r"(?:^|;)\s*say ", script, maxsplit=1)
        self.event("system", subtype="init", tools=["Bash"], mcp_servers=[{"name": "icode"}])
        for verb, _, rest in (step.strip().partition(" ") for step in steps.split(";") if step.strip()):
            self.event(
                "assistant", message={"content": [{"type": "tool_use", "name": verb, "input": {"command": rest}}]}
            )
            if verb == "exit":
                sys.exit(int(rest))
            elif verb == "fail":
                self.event("result", is_error=True, result=rest)
                sys.exit(1)
            elif verb == "tool":
                self.use(*rest.partition(" "))
            elif verb in ("write", "run", "hold"):
                self.step(verb, rest)
        self.event("result", is_error=False, result="".join(said), usage=TOKENS, total_cost_usd=COST)


def answer_headless(arguments):
    def event(**fields):
        print(json.dumps({"session_id": conversation, **fields}), flush=True)

    home = Path.home()
    resumed = _option(arguments, "--resume")
    conversation, number = resumed or str(uuid.uuid4()), len(_lines(home / "asked"))
    with open(home / "asked", "a") as log:
        print(json.dumps({"text": sys.stdin.read(), "resumed": resumed, "conversation": conversation}), file=log)
    script = _lines(home / "answers")[number]
    event(type="system", subtype="init", tools=script.get("tools", []), mcp_servers=[])
    event(type="system", subtype="thinking_tokens", estimated_tokens=1234)
    for place, part in enumerate(script.get("parts", [])):
        while place and not (home / "go-on").exists():
            time.sleep(0.02)
        event(type="stream_event", event={"delta": {"type": "text_delta", "text": part}})
    event(type="result", is_error="error" in script, result=script.get("error", ""))


def main(arguments):
    if "--version" in arguments:
        print("2.0.0 (Scripted)")
    elif "-p" in arguments and _option(arguments, "--mcp-config"):
        errand = Errand(arguments)
        errand.follow(errand.take_script(arguments))
    elif "-p" in arguments:
        answer_headless(arguments)
    elif "--refuse-settings" in arguments and "--settings" in arguments:
        sys.exit("error: unknown option '--settings'")
    elif "--refuse-servers" in arguments and any(word.startswith("--mcp-config") for word in arguments):
        sys.exit("You cannot dynamically configure MCP servers when an enterprise MCP config is present")
    else:
        Agent(arguments).run(arguments[-1].strip() if "--" in arguments else None)


if __name__ == "__main__":
    main(sys.argv[1:])
