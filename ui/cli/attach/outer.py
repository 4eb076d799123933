"""The person's own terminal, which gets all its modes back whatever the session did to them."""

import os
import threading
from contextlib import suppress
from typing import Self

from protocol.errors import IcodeError
from protocol.terminal import DEFAULT_COLUMNS, DEFAULT_ROWS, MAX_COLUMNS, MAX_ROWS
from ui.cli.attach.device import Device

_MODES_OFF = (1, 9, 45, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026, 2027, 2031, 2048)
_PLAIN_KEYS = "\x1b[<99u"  # each screen has its own stack of kitty keyboard modes
RESET = "".join(
    [
        "\x18",  # ends a sequence that the output stopped in the middle of
        _PLAIN_KEYS,
        "\x1b7\x1b[?1049l",  # saved first, since leaving restores the cursor even where there is nothing to leave
        _PLAIN_KEYS,
        "\x1b[>4m",  # modifyOtherKeys
        "\x1b7\x1b[r\x1b8",  # the scroll region, which moves the cursor
        *(f"\x1b[?{mode}l" for mode in _MODES_OFF),
        "\x1b>\x1b[4l\x1b[20l\x1b[?7h",  # keypad, insertion, line feeds and wrapping
        "\x1b[?25h\x1b[0 q",  # the cursor and its shape
        "\x1b[m\x1b(B\x0f\x1b]8;;\x1b\\",  # pen, character set and link
        *(f"\x1b]{colour}\x1b\\" for colour in (104, 110, 111, 112)),
    ]
).encode()
_SAVE_TITLE, _RESTORE_TITLE = b"\x1b[22;0t", b"\x1b[23;0t"


class OuterTerminal:
    """In raw mode while it is entered. Any thread may draw; what comes after the exit is dropped."""

    def __init__(self) -> None:
        try:
            self.device = Device()
        except OSError:
            raise IcodeError(
                "NOT_A_TERMINAL",
                "Attaching needs a terminal, and stdin is none.",
                "From a script, use `icode session send` and `icode session read`.",
            ) from None
        self._drawing = threading.RLock()
        self._entered = False

    def __enter__(self) -> Self:
        self.device.make_raw()
        self._entered = True
        self.draw(_SAVE_TITLE)
        return self

    def __exit__(self, *_: object) -> None:
        with self._drawing, suppress(OSError):  # the terminal may have hung up
            try:
                self.draw(RESET + _RESTORE_TITLE + b"\r\n\x1b[J")
            finally:
                self._entered = False
                self.device.restore()

    def size(self) -> tuple[int, int]:
        columns, rows = self.device.size()
        return min(columns or DEFAULT_COLUMNS, MAX_COLUMNS), min(rows or DEFAULT_ROWS, MAX_ROWS)

    def draw(self, data: bytes) -> None:
        with self._drawing:
            while data and self._entered:
                data = data[os.write(self.device.screen, data) :]

    def show_snapshot(self, data: bytes) -> None:
        """What is on the screen is scrolled away. A full reset would erase the person's own scrollback."""
        self.draw(RESET + b"\n" * self.size()[1] + b"\x1b[H\x1b[J" + data)

    def announce(self, text: str) -> None:
        self.draw(RESET + f"\r\n\x1b[J[{text}]\r\n".encode())
