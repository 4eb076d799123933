"""The modes that xterm.js knows, by number."""

# ANSI modes
INSERT = 4
NEWLINE = 20

# DEC private modes
CURSOR_KEYS = 1
ORIGIN = 6
AUTOWRAP = 7
CURSOR_BLINK = 12
CURSOR_VISIBLE = 25
REVERSE_WRAP = 45
KEYPAD = 66
FOCUS = 1004
SAVE_CURSOR = 1048
ALTERNATE_SAVING_CURSOR = 1049
BRACKETED_PASTE = 2004
SYNCHRONIZED = 2026

ALTERNATE = frozenset({47, 1047, ALTERNATE_SAVING_CURSOR})
MOUSE_EVENTS = frozenset({9, 1000, 1002, 1003})
MOUSE_ENCODINGS = frozenset({1006, 1016})
ENDED_BY_SOFT_RESET = frozenset({CURSOR_KEYS, ORIGIN, REVERSE_WRAP, KEYPAD, FOCUS, BRACKETED_PASTE, SYNCHRONIZED})
DEFAULTS = frozenset({AUTOWRAP, CURSOR_VISIBLE})
SWITCHES = DEFAULTS | ENDED_BY_SOFT_RESET | MOUSE_EVENTS | MOUSE_ENCODINGS | {CURSOR_BLINK}
_KIND = {mode: kind for kind in (MOUSE_EVENTS, MOUSE_ENCODINGS) for mode in kind}


def switch_mode(modes: set[int], mode: int, on: bool) -> None:
    """Of the mouse modes only one of a kind is set, and resetting any of a kind ends that one."""
    modes -= _KIND.get(mode) or {mode}
    if on and mode in SWITCHES:
        modes.add(mode)
