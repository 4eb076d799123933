"""The agent's terminal: what it shows, its status, and the person's keys."""

import base64
import codecs
import os
import re
import shutil
import sys
import textwrap
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

BOLD, DIM, RED, GREEN, YELLOW, PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[0m"
ESCAPE, CTRL_C, ENTER = "\x1b", "\x03", "\r"
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
WIDTH = 48  # so that nothing wraps again when a page narrows the terminal

_KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|.", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Interrupted(Exception):
    pass


class Console:
    def __init__(self) -> None:
        self._keys: SimpleQueue[str] = SimpleQueue()
        _take_over()
        threading.Thread(target=self._listen, daemon=True).start()
        self._write("\x1b[?2004h")

    def say(self, text: str = "", style: str = "", lead: str = "") -> None:
        """`lead` begins the first line, and the others are indented as far."""
        indent = " " * len(re.sub(r"\x1b\[\d+m", "", lead))
        width = max(min(WIDTH, shutil.get_terminal_size().columns - 1) - len(indent), 10)
        for paragraph in _CONTROL.sub(" ", text).split("\n"):
            for line in textwrap.wrap(paragraph, width) or [""]:
                self._write(f"{lead}{style}{line}{PLAIN}\r\n")
                lead = indent

    def status(self, state: str, kind: str = "", message: str = "") -> None:
        fields = {"state": state, "kind": kind, "msg": base64.b64encode(message.encode()).decode()}
        self._write("\x1b]7501;" + ":".join(f"{name}={value}" for name, value in fields.items() if value) + "\x1b\\")

    def work(self, seconds: float) -> None:
        """Takes that long, unless the person interrupts."""
        deadline = time.monotonic() + seconds
        with suppress(Empty):
            while self._keys.get(timeout=max(deadline - time.monotonic(), 0)) not in (ESCAPE, CTRL_C):
                pass
            raise Interrupted

    def agrees(self) -> bool:
        self.say("1. Yes   2. No", BOLD, "  ")
        self.say("Press 1 or Enter for yes, 2 or Esc for no.", DIM, "  ")
        while (key := self._keys.get().lower()) not in ("1", "y", ENTER, "2", "n", ESCAPE, CTRL_C):
            pass
        return key in ("1", "y", ENTER)

    def read_prompt(self) -> str:
        draft, pasting = "", False
        while True:
            if not pasting:
                room = max(shutil.get_terminal_size().columns - 4, 1)
                self._write(f"\r\x1b[K› {' '.join(draft.splitlines())[-room:]}")
            key = self._keys.get()
            if key in (PASTE_START, PASTE_END):
                pasting = key == PASTE_START
            elif key in (ENTER, "\n") and pasting:
                draft += "\n"
            elif key == ENTER and draft.strip():
                self._write("\r\x1b[K")
                return draft
            elif key in ("\x7f", "\b"):
                draft = draft[:-1]
            elif key in (CTRL_C, "\x15"):
                draft = ""
            elif not _CONTROL.match(key):
                draft += key

    def _write(self, text: str) -> None:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.flush()

    def _listen(self) -> None:
        with suppress(OSError):
            for text in _typed():
                for key in _KEY.findall(text):
                    self._keys.put(key)
        os._exit(0)  # its terminal has closed


if sys.platform == "win32":
    import ctypes
    import msvcrt

    def _take_over() -> None:
        """Keys come one by one and as escape sequences, and those are obeyed in the output."""
        for descriptor, mode in ((0, 0x200), (1, 0x7)):
            ctypes.windll.kernel32.SetConsoleMode(ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), mode)

else:
    import tty

    def _take_over() -> None:
        tty.setraw(0)


def _typed() -> Iterator[str]:
    with open(0, "rb", buffering=0, closefd=False) as keyboard:
        yield from codecs.iterdecode(iter(partial(keyboard.read, 2**16), b""), "utf-8", "replace")
