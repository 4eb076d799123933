"""What to tell git grep, and what its output means. Pure functions."""

import os
import re

from hostd.checkout.git import Git
from hostd.machine.commands import Finished
from protocol.errors import IcodeError
from protocol.files import MAX_QUERY, Hit, Query

BEFORE, LONGEST = 40, 240  # characters of an excerpt: before its first match, and in all
MAX_GLOBS = 200
# git has no other way to tell where each match lies. No file is likely to hold this colour.
_COLOUR = "bold dim italic blink strike"
_MATCH = re.compile(r"\x1b\[1;2;3;5;9m((?:[^\x1b]|\x1b(?!\[(?:1;2;3;5;9)?m))*+)\x1b\[m")
_PLAIN = "filename", "lineNumber", "separator", "selected"
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")


def configured(git: Git) -> Git:
    colours = f"color.grep.matchSelected={_COLOUR}", *(f"color.grep.{part}=" for part in _PLAIN)
    return git.with_config(*colours).with_variables(LC_ALL="C.UTF-8")  # in another, only ASCII letters have a case


def require_success(finished: Finished) -> None:
    if finished.code not in (0, 1):
        cause = finished.errors.removeprefix("fatal: ").removeprefix("-e option, ")
        raise IcodeError("BAD_PATTERN", f"git cannot search for that: {cause}", "Change it.")


def arguments(query: Query) -> list[str]:
    if not query.text or max(map(len, (query.text, query.include, query.exclude))) > MAX_QUERY or "\n" in query.text:
        raise IcodeError("BAD_PATTERN", f"A search is one line of 1 to {MAX_QUERY:,} characters.", "Change it.")
    return [
        *("grep", "-z", "-I", "--line-number", "--no-column", "--no-textconv", "--color=always"),
        "--perl-regexp" if query.regex else "--fixed-strings",
        *([] if query.case else ["--ignore-case"]),
        *(["--word-regexp"] if query.word else []),
        *("-e", query.text),
    ]


def pathspecs(query: Query) -> list[str]:
    """A glob matches a file or a folder at any depth, unless it begins with / or ./."""
    return [
        f":({magic}){anchored}{below}"
        for globs, magic in ((query.include, "glob"), (query.exclude, "glob,exclude"))
        for glob in _globs(globs)
        for anchored in [glob.removeprefix(".").lstrip("/") if glob.startswith(("/", "./")) else f"**/{glob}"]
        for below in ("", "/**")
    ]


def _globs(text: str) -> list[str]:
    waiting = [glob.strip().rstrip("/") for glob in _GLOB.findall(text)]
    globs: list[str] = []
    for _ in range(MAX_GLOBS):
        if not waiting or ".." in waiting[-1].split("/"):
            break
        if braces := _BRACES.search(glob := waiting.pop()):
            waiting += (glob[: braces.start()] + each + glob[braces.end() :] for each in braces[1].split(","))
        elif glob:
            globs.append("**" if glob == "." else glob)
    if waiting:
        raise IcodeError("BAD_PATTERN", f"{text!r} leads out of the checkout, or is too many globs.", "Change it.")
    return globs


class Output:
    """Takes it in any pieces. A record is a path, a NUL, a line's number, a NUL, the line and a newline."""

    def __init__(self) -> None:
        self._fields: list[bytes] = []
        self._open = bytearray()

    def feed(self, data: bytes, most: int) -> list[Hit]:
        hits: list[Hit] = []
        start = 0
        while len(hits) < most and (end := data.find(b"\n" if len(self._fields) == 2 else b"\0", start)) >= 0:
            self._fields.append(bytes(self._open) + data[start:end])
            self._open.clear()
            start = end + 1
            if len(self._fields) == 3:
                hits.append(_hit(*self._fields))
                self._fields.clear()
        self._open += data[start:]
        return hits


def _hit(path: bytes, number: bytes, line: bytes) -> Hit:
    before, *rest = _MATCH.split(line.decode(errors="replace").removesuffix("\r"), LONGEST)
    before = before.removeprefix("\ufeff")
    lead = before.lstrip()
    parts, room = [], LONGEST
    for part in (lead if len(lead) <= BEFORE or not rest else f"…{lead[-BEFORE:]}", *rest):
        parts.append(part[:room])
        if (room := room - len(part)) <= 0:
            break
    return Hit(os.fsdecode(path), int(number), len(before) + 1 if rest else 1, parts)
