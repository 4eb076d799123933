"""Plays the steps of a turn. Their edits and commands are real.

    read = PATH                        edit = PATH, old = TEXT, new = TEXT
    write = PATH, text = TEXT          run = COMMAND, ask = true if it needs permission
    tool = NAME, with = ARGUMENTS      fail_once = ERROR, which a retry gets past
    say = TEXT, the last message

Any step may say how many `seconds` it takes.
"""

import difflib
import shlex
import subprocess
import sys
import textwrap
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from actors.demo.agent.console import BOLD, DIM, GREEN, PLAIN, RED, YELLOW, Console, Interrupted
from actors.demo.agent.reports import Reports
from actors.demo.agent.turns import steps_for
from actors.demo.script import Step

SECONDS = 0.2
GO_ON = "Continue with the task."  # as iCode says it; the last script is then played again
MOST_SHOWN = 120  # characters of a prompt
MOST_LINES = 6  # of a command's output


class Failed(Exception):
    pass


class Player:
    def __init__(self, console: Console, reports: Reports, *, read_only: bool, bypass: bool) -> None:
        self._console, self._reports = console, reports
        self._read_only, self._bypass = read_only, bypass
        self._asked = ""

    def run(self, prompt: str) -> None:
        console = self._console
        console.say("Scripted agent", BOLD)
        console.say("No model runs. Its edits and commands are real.\n", DIM)
        self._reports.hook("SessionStart", source="resume" if self._reports.resumed else "startup")
        console.status("idle")
        while True:
            self._turn(prompt.strip() or console.read_prompt())
            prompt = ""
            console.say()

    def _turn(self, prompt: str) -> None:
        console, reports = self._console, self._reports
        console.say(textwrap.shorten(prompt, MOST_SHOWN, placeholder=" …") + "\n", DIM, "› ")
        console.status("working")
        reports.begin_turn(prompt)
        self._asked = self._asked if prompt == GO_ON and self._asked else prompt
        try:
            said = [self._step(step) for step in steps_for(self._asked, read_only=self._read_only)][-1]
        except Interrupted:
            console.say("\nInterrupted. Type what to do instead.", DIM)
            console.status("idle")
        except (Failed, OSError) as error:
            console.say(f"\n{error}", RED)
            reports.hook("StopFailure", error="unknown", last_assistant_message=str(error))
            console.status("error")
        else:
            reports.hook("Stop", last_assistant_message=said)
            console.status("done")

    def _step(self, step: Step) -> str:
        """Gives what it has said."""
        seconds = step.get("seconds", SECONDS)
        match step:
            case {"say": str(text)}:
                self._console.say(f"\n{text}")
                return text
            case {"read": path}:
                with self._tool("Read", path, seconds):
                    self._result(f"{len(_read(path).splitlines())} lines")
            case {"write": path, "text": text}:
                with self._tool("Write", path, seconds):
                    self._save(path, text)
            case {"edit": path, "old": old, "new": new}:
                with self._tool("Edit", path, seconds):
                    self._save(path, text if new in (text := _read(path)) else text.replace(old, new, 1))
            case {"run": command}:
                with self._tool("Bash", command, seconds):
                    self._result(_run(command) if not step.get("ask") or self._may_run(command) else "Not run.")
            case {"tool": name, "with": arguments}:
                with self._tool("iCode", name, seconds):
                    self._result(self._reports.use(name, arguments))
            case {"fail_once": error} if not (mark := Path.home() / f".failed-{zlib.crc32(error.encode())}").exists():
                mark.touch()
                raise Failed(error)
        return ""

    @contextmanager
    def _tool(self, name: str, subject: str, seconds: float) -> Iterator[None]:
        self._console.say(subject, lead=f"{GREEN}●{PLAIN} {BOLD}{name}{PLAIN} ")
        self._reports.hook("PreToolUse", tool_name=name)
        self._console.work(seconds)
        yield
        self._reports.hook("PostToolUse", tool_name=name)

    def _may_run(self, command: str) -> bool:
        if self._bypass:
            return True
        self._console.say("\nMay I run this command?", BOLD + YELLOW, "  ")
        self._reports.hook("PermissionRequest", tool_name="Bash", tool_input={"command": command})
        self._console.status("blocked", "permission", f"Bash: {command}")
        agreed = self._console.agrees()
        self._console.status("working")
        return agreed

    def _save(self, path: str, text: str) -> None:
        marks = [line[0] for line in difflib.ndiff(_read(path).splitlines(), text.splitlines())]
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(text.encode(errors="replace"))
        self._result(f"+{marks.count('+')} −{marks.count('-')}")

    def _result(self, text: str) -> None:
        lines = [line for line in text.splitlines() if line.strip("-. ")]
        self._console.say("\n".join(lines[-MOST_LINES:]), DIM, f"  {DIM}└ ")


def _read(path: str) -> str:
    return Path(path).read_text(encoding="utf-8", errors="replace") if Path(path).exists() else ""


def _run(command: str) -> str:
    words = [sys.executable if word == "python" else word for word in shlex.split(command)]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout.decode(errors="replace")
