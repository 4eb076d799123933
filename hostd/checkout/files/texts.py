"""From a file's bytes to an editor's text and back, with nothing changed but what was edited. Pure functions."""

import re
from collections.abc import Sequence
from typing import Literal

from protocol.editor import ENCODINGS, MAX_TEXT, Origin, Text, digest
from protocol.errors import IcodeError
from protocol.steps import Hunk

BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")


def too_large(path: str) -> IcodeError:
    message = f"{path} is larger than {MAX_TEXT // 2**20} MiB, the most that the editor takes."
    return IcodeError("TEXT_TOO_LARGE", message, "Open it in another editor.")


def decoded(path: str, content: bytes, encoding: str) -> str:
    """Only in an encoding that gives the same bytes again."""
    try:
        text = content.decode(encoding)
        faithful = text.encode(encoding) == content
    except UnicodeError:
        text, faithful = "", False
    if faithful and "\0" not in text:
        return text
    if b"\0" in content and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise IcodeError("BINARY_FILE", f"{path} is a binary file.", "If it is text in UTF-16, reopen it as that.")
    raise IcodeError("WRONG_ENCODING", f"{path} is not {ENCODINGS[encoding]}.", "Reopen it with its encoding.")


def for_editor(path: str, content: bytes, encoding: str) -> Text:
    text = decoded(path, content, encoding)
    data = text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n").encode()
    if len(data) > MAX_TEXT:
        raise too_large(path)
    newline, _ = max(_line_ends(text).items(), key=lambda counted: counted[1])
    return Text(Origin(digest(content), digest(data), encoding, text.startswith(BOM), newline), data)


def has_mixed_ends(text: str) -> bool:
    return sum(map(bool, _line_ends(text).values())) > 1


def with_ends_of(old: str, new: str, hunks: Sequence[Hunk], newline: str) -> str:
    """`new`, in which each line ends as it did in `old`, or as the line that it has replaced. Others get `newline`."""
    old_ends, lines = _LINE_END.findall(old), new.split("\n")
    ends: list[str] = []
    taken = 0
    for hunk in hunks:
        count = hunk.after_end - hunk.after_start
        ends += old_ends[taken : hunk.before_start - 1]
        ends += (old_ends[hunk.before_start - 1 : hunk.before_end - 1] + [newline] * count)[:count]
        taken = hunk.before_end - 1
    ends = [*[*ends, *old_ends[taken:]][: len(lines) - 1], ""]
    for number in range(1, len(lines) - 1):
        if (ends[number - 1], lines[number], ends[number]) == ("\r", "", "\n"):  # or the two would become one CRLF
            ends[number] = "\r\n"
    return "".join(line + end for line, end in zip(lines, ends, strict=True))


def encoded(path: str, text: str, origin: Origin) -> bytes:
    """Read back, since some encodings put a likeness in the place of a character that they lack."""
    text = BOM * origin.bom + text
    content = text.encode(origin.encoding, errors="replace")
    if (back := content.decode(origin.encoding)) == text:
        return content
    lost = next(at for at, character in enumerate(text) if character != back[at : at + 1])
    line = len(_LINE_END.findall(text, 0, lost)) + 1
    message = f"{ENCODINGS[origin.encoding]} has no {text[lost]!r}, which is on line {line} of {path}."
    raise IcodeError("UNENCODABLE", message, "Nothing was saved. Remove it, and save again.")


def _line_ends(text: str) -> dict[Literal["\n", "\r\n", "\r"], int]:
    pairs = text.count("\r\n")
    return {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
