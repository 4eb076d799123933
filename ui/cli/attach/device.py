"""The system's side of the person's terminal: its modes, its size and its keys. Every failure is an OSError."""

import os
import signal
import sys
from collections.abc import Callable

KEYBOARD = 0

if sys.platform == "win32":
    import codecs
    import ctypes
    import msvcrt
    import threading
    import time
    from ctypes import wintypes

    ENDING_SIGNALS = (signal.SIGBREAK, signal.SIGINT, signal.SIGTERM)
    SIZE_SECONDS = 0.2  # nothing tells of a new size while keys are read as text
    RAW_INPUT = 0x200  # ENABLE_VIRTUAL_TERMINAL_INPUT
    RAW_OUTPUT = 0x1 | 0x2 | 0x4 | 0x8  # processed, wrapping, with escape sequences, and no return after a line feed
    UTF8 = 65001

    def _call(name: str, *arguments: object) -> int:
        """Through ctypes, which lets other threads run while it waits for a key."""
        if not (result := getattr(ctypes.windll.kernel32, name)(*arguments)):
            raise ctypes.WinError()
        return int(result)

    def _handle(descriptor: int) -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))

    def _mode(descriptor: int) -> int:
        _call("GetConsoleMode", _handle(descriptor), ctypes.byref(mode := wintypes.DWORD()))
        return mode.value

    class Device:
        def __init__(self) -> None:
            self.screen = 1 if os.isatty(1) else 2
            self._cooked = _mode(KEYBOARD), _mode(self.screen), _call("GetConsoleOutputCP")
            self._keys = codecs.getincrementaldecoder("utf-16-le")("replace")

        def make_raw(self) -> None:
            self._set(RAW_INPUT, RAW_OUTPUT, UTF8)

        def restore(self) -> None:
            self._set(*self._cooked)

        def size(self) -> os.terminal_size:
            return os.get_terminal_size(self.screen)

        def read(self) -> bytes:
            units, count, typed = ctypes.create_unicode_buffer(8192), wintypes.DWORD(), ""
            while not typed:  # half of a surrogate pair
                _call("ReadConsoleW", _handle(KEYBOARD), units, len(units), ctypes.byref(count), None)
                typed = self._keys.decode(ctypes.string_at(units, 2 * count.value))
            return typed.encode()

        def on_resize(self, tell: Callable[[], None]) -> None:
            def watch() -> None:
                known = self.size()
                while True:
                    time.sleep(SIZE_SECONDS)
                    if known != (known := self.size()):
                        tell()

            threading.Thread(target=watch, daemon=True).start()

        def _set(self, keyboard: int, screen: int, code_page: int) -> None:
            _call("SetConsoleMode", _handle(KEYBOARD), keyboard)
            _call("SetConsoleMode", _handle(self.screen), screen)
            _call("SetConsoleOutputCP", code_page)

else:
    import termios
    import tty
    from contextlib import suppress

    ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)

    class Device:
        def __init__(self) -> None:
            if not os.isatty(KEYBOARD):
                raise OSError
            self.screen = 1 if os.isatty(1) else KEYBOARD  # stdout may be a pipe that waits for --json
            self._cooked = termios.tcgetattr(KEYBOARD)

        def make_raw(self) -> None:
            tty.setraw(KEYBOARD, termios.TCSANOW)

        def restore(self) -> None:
            with suppress(termios.error):  # it has hung up
                termios.tcsetattr(KEYBOARD, termios.TCSAFLUSH, self._cooked)

        def size(self) -> os.terminal_size:
            return os.get_terminal_size(KEYBOARD)

        def read(self) -> bytes:
            return os.read(KEYBOARD, 65536)

        def on_resize(self, tell: Callable[[], None]) -> None:
            signal.signal(signal.SIGWINCH, lambda *_: tell())
