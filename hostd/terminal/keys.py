"""Reads what viewers type: which bytes are not typing at all, and what the rest can do to a draft."""

import re

from protocol.host import Key

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
MAX_KEYS = 256  # more at once is a paste

# The host has already answered every query. A viewer's own terminal answering too would look like typing.
_ANSWER = re.compile(
    rb"""\x1b\[ (?: [?>][\d;]*c              # device attributes
                  | \??\d+;\d+(?:;\d+)?R     # cursor position
                  | \??[\d;]+n               # status
                  | \??\d+;\d\$y             # mode
                  | \?\d+u                   # kitty keyboard flags
                  | [468];\d+;\d+t )         # size
       | \x1b (?: \]\d+; | P[01>!] | _G ) [^\x07\x1b]* (?: \x07 | \x1b\\ )""",
    re.VERBOSE,
)
_MODIFIED_F3 = re.compile(rb"\x1b\[1;[2-8]R")  # spelled like a cursor position
_TOKEN = re.compile(
    r"\x1b\[200~.*?(?:\x1b\[201~|\Z)|\x1b\[M...|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]|.", re.DOTALL
)
_CODED_KEY = re.compile(r"\x1b\[(?>(\d{1,7})[\d:]*(?:;(\d{0,3})(?::(\d))?)?)[\d;:]*u")
_MOUSE = re.compile(r"\x1b\[<(\d{1,3});\d+;\d+([Mm])")
_MOTION_OR_WHEEL = 32 | 64
_CONTROL = 4
_LOCKS = 64 | 128
_RELEASE = "3"
_MODIFIER_KEYS = range(57441, 57455)
_KEYS = {
    "\r": Key.ENTER,
    "\x7f": Key.ERASE,
    "\x08": Key.ERASE,
    "\x03": Key.CANCEL,
    "\x1b": Key.ESCAPE,
    "\x1b[I": "",
    "\x1b[O": "",
    "\x1b[5~": "",
    "\x1b[6~": "",
    "\x1b[Z": Key.MOVE,
}


def without_answers(data: bytes) -> bytes:
    return data if data.startswith(PASTE_START) or _MODIFIED_F3.fullmatch(data) else _ANSWER.sub(b"", data)


def classify(data: bytes) -> str:
    """One letter of `Key` for each key. Focus changes, scrolling and mouse movement give none."""
    if len(data) > 64 * MAX_KEYS:
        return Key.EDIT
    keys = "".join(map(_classify, _TOKEN.findall(data.decode(errors="replace"))))
    return keys if len(keys) <= MAX_KEYS else Key.EDIT


def typed(text: str, *, bracketed: bool) -> bytes:
    """A message as input, with its Enter."""
    data = text.encode()
    return (PASTE_START + data + PASTE_END if bracketed else data) + b"\r"


def _classify(token: str) -> str:
    if token in _KEYS:
        return _KEYS[token]
    if len(token) == 1:
        return Key.TEXT if token >= " " else Key.EDIT
    if mouse := _MOUSE.fullmatch(token):
        return "" if int(mouse[1]) & _MOTION_OR_WHEEL or mouse[2] == "m" else Key.MOVE
    if token.startswith("\x1b[M"):
        return Key.MOVE
    if coded := _CODED_KEY.fullmatch(token):
        return _classify_coded(int(coded[1]), (int(coded[2] or 1) - 1) & ~_LOCKS, coded[3])
    return Key.EDIT


def _classify_coded(code: int, modifiers: int, event: str | None) -> str:
    """The kitty keyboard protocol, which Codex switches on in a terminal that has it."""
    if event == _RELEASE or code in _MODIFIER_KEYS:
        return ""
    if modifiers == _CONTROL and code == ord("c"):
        return Key.CANCEL
    return _classify(chr(code)) if not modifiers and code < 128 else Key.EDIT
