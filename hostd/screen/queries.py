"""The answers to a program's questions about its terminal: xterm.js's own, and none where it gives none."""

from hostd.screen import modes
from hostd.screen.screen import Screen

STATUS_SUPPORT = "\x1b]7501;?:states=idle,working,done,blocked,error:kinds=permission,question,auth\x1b\\"

_UNKNOWN, _SET, _RESET, _ALWAYS_SET, _ALWAYS_RESET = range(5)
_FIXED_ANSI_MODES = {2: _ALWAYS_RESET, 12: _ALWAYS_SET}
_FIXED_PRIVATE_MODES = {8: _ALWAYS_SET, 67: _ALWAYS_RESET, 1005: _ALWAYS_RESET, 1015: _ALWAYS_RESET, 1048: _SET}


def primary_attributes(screen: Screen, request: int) -> str:
    return "" if request else "\x1b[?1;2c"


def secondary_attributes(screen: Screen, request: int) -> str:
    return "" if request else "\x1b[>0;276;0c"


def device_status(screen: Screen, request: int) -> str:
    return {5: "\x1b[0n", 6: f"\x1b[{_position(screen)}R"}.get(request, "")


def private_device_status(screen: Screen, request: int) -> str:
    return f"\x1b[?{_position(screen)}R" if request == 6 else ""


def _position(screen: Screen) -> str:
    return f"{screen.cursor.y + 1};{screen.cursor.x + 1}"


def ansi_mode(screen: Screen, mode: int) -> str:
    state = _FIXED_ANSI_MODES.get(mode, _UNKNOWN)
    if mode in (modes.INSERT, modes.NEWLINE):
        state = _SET if mode in screen.ansi_modes else _RESET
    return f"\x1b[{mode};{state}$y"


def private_mode(screen: Screen, mode: int) -> str:
    state = _FIXED_PRIVATE_MODES.get(mode, _UNKNOWN)
    if mode in modes.SWITCHES:
        state = _SET if mode in screen.private_modes else _RESET
    elif mode in modes.ALTERNATE:
        state = _RESET if screen.grid.primary else _SET
    return f"\x1b[?{mode};{state}$y"


def setting(screen: Screen, name: str) -> str:
    """DECRQSS. Of these xterm.js reports only the scroll region truly."""
    values = {
        "r": f"{screen.grid.top + 1};{screen.grid.bottom + 1}",
        "m": "0",
        '"p': "61;1",
        '"q': "0",
        " q": "1" if modes.CURSOR_BLINK in screen.private_modes else "2",
    }
    return f"\x1bP1$r{values[name]}{name}\x1b\\" if name in values else "\x1bP0$r\x1b\\"
