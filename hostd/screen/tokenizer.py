"""Cuts a byte stream into text and control sequences, at the places where xterm.js's parser would."""

import codecs
import re
from collections.abc import Iterator

MAX_SEQUENCE = 64 * 1024  # characters; a longer sequence is ignored
_MAX_PARAMETERS = 32
_MAX_NUMBER = 2**31 - 1

# Most control characters act in the middle of a sequence without ending it.
_EMBEDDED = r"\x00-\x17\x19\x1c-\x1f\x7f"
_ESCAPE = rf"\x1b[{_EMBEDDED}]*+"
_CSI = rf"\[[ -?{_EMBEDDED}]*+"
_OSC = r"\][^\x07\x18\x1a\x1b]*+"
_DCS = r"P[^\x18\x1a\x1b]*+"
_IGNORED_STRING = rf"[X^_][ -~{_EMBEDDED}]*+"
_INTERMEDIATES = rf"[ -/{_EMBEDDED}]*+"
_BODY = f"(?:{_CSI}|{_OSC}|{_DCS}|{_IGNORED_STRING}|{_INTERMEDIATES})"

# Whatever stops a sequence's body belongs to it, except ESC, which always starts the next one.
_AFTER_ESCAPE = rf"\[[0-?]*+[@-~]|[{_EMBEDDED}]*+{_BODY}[^\x1b]?"
# It begins with one set of characters, since `re` scans for such a start much faster than it tries a pattern.
_CONTROL = re.compile(rf"([\x00-\x1f\x7f](?:(?<=\x1b)(?:{_AFTER_ESCAPE})|(?<=\r)\n|))")
_UNFINISHED = re.compile(rf"{_ESCAPE}(?>{_BODY})")
EMBEDDED_CONTROL = re.compile(f"[{_EMBEDDED}]")

# Stand-ins for the start of an overlong sequence: they swallow its rest, and then mean nothing.
_MEANINGLESS = {"[": "\x1b[0?", "]": "\x1b]?", "P": "\x1bP?~", "X": "\x1bX", "^": "\x1b^", "_": "\x1b_"}

_EIGHT_BIT = re.compile("[\x80-\x9f\ufeff]")
_ENCODED_EIGHT_BIT = re.compile(rb"\xc2[\x80-\x9f]")  # far quicker to look for
_SEVEN_BIT = {chr(ord(final) + 0x40): "\x1b" + final for final in "DEHPX[\\]^_"} | {"\ufeff": ""}
_CANCEL = "\x18"


class Decoder:
    """Turns bytes into text that ends between sequences, and holds back what is still half read."""

    def __init__(self) -> None:
        self._utf8 = codecs.getincrementaldecoder("utf-8")("ignore")
        self._unfinished = ""

    @property
    def held(self) -> bytes:
        return self._unfinished.encode() + self._utf8.getstate()[0]

    def decode(self, data: bytes) -> str:
        text = self._utf8.decode(data)
        if not text.isascii() and ("\ufeff" in text or _EIGHT_BIT.match(text) or _ENCODED_EIGHT_BIT.search(data)):
            text = _EIGHT_BIT.sub(lambda control: _SEVEN_BIT.get(control[0], _CANCEL), text)
        text, self._unfinished = self._unfinished + text, ""
        start = text.rfind("\x1b")
        if start < 0 or not _UNFINISHED.fullmatch(text, start):
            return text
        self._unfinished = text[start:]
        if len(self._unfinished) > MAX_SEQUENCE:
            self._unfinished = _MEANINGLESS.get(text[start + 1], "\x1b   ")
        return text[:start]


def tokenize(text: str) -> tuple[str, Iterator[tuple[str, str]]]:
    """The printable text at the start, and then each control with the text that follows it, if any."""
    parts = iter(_CONTROL.split(text))
    return next(parts), zip(parts, parts, strict=True)


def parameter_groups(parameters: str) -> list[list[int]]:
    """Read "1;4:3" as [[1], [4, 3]]. A missing number is 0."""
    groups = parameters.split(";")[:_MAX_PARAMETERS]
    return [[_number(digits) for digits in group.split(":")] for group in groups]


def _number(digits: str) -> int:
    return min(int(digits.lstrip("0")[:11] or 0), _MAX_NUMBER)
