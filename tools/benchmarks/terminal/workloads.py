"""Seeded output for a terminal of 120 by 40. No line or frame repeats."""

import string
from collections.abc import Callable
from itertools import count
from random import Random

CSI = "\x1b["
ALTERNATE_SCREEN = f"{CSI}?1049h"


class Writer:
    """Each public method makes one line or frame of a workload."""

    def __init__(self) -> None:
        self._random = random = Random(0)
        self._words = ["".join(random.choices(string.ascii_lowercase, k=random.randint(2, 10))) for _ in range(4000)]
        self._styles = [f"{bold}{colour}" for bold in ("", "1;") for colour in range(31, 38)]
        self._styles += [f"38;5;{index}" for index in random.sample(range(16, 256), 25)]
        self._styles += ["38;2;{};{};{}".format(*random.randbytes(3)) for _ in range(25)]
        ideographs = [chr(code) for code in (*range(0x4E00, 0x5800), *range(0xAC00, 0xB000))]
        self._wide_words = ["".join(random.choices(ideographs, k=random.randint(2, 5))) for _ in range(4000)]
        self._wide_words += self._words[:2000] + list("🙂🚀✅🐛📦") * 400

    def plain(self, number: int) -> str:
        width = self._random.randint(40, 95) if number % 20 else 200
        return f"12:{number // 6000 % 60:02}:{number / 100 % 60:06.3f} DEBUG worker {self._text(width)}\r\n"

    def coloured(self, _: int) -> str:
        return " ".join(map(self._styled, self._text(self._random.randint(60, 118)).split())) + "\r\n"

    def cjk(self, _: int) -> str:
        return " ".join(self._random.choices(self._wide_words, k=10)) + "\r\n"

    def grep(self, number: int) -> str:
        parts = [("35", f"lib/{self._text(10)}.c"), ("36", ":"), ("32", number % 900), ("36", ":"), ("01;31", "found")]
        *place, match = (f"{CSI}{style}m{CSI}K{text}{CSI}m{CSI}K" for style, text in parts)
        return f"{''.join(place)}{self._text(40)}{match}{self._text(30)}\r\n"

    def full_screen(self, number: int) -> str:
        rows = []
        for row in range(1, 41):
            phrases = " ".join(self._styled(self._text(25)) for _ in range(4))
            rows.append(f"{CSI}{row};1H{CSI}38;5;240m│{CSI}0m {number + row:5} {phrases}{CSI}K{CSI}{row};120H│")
        return self._frame(number, f"{CSI}?25l{''.join(rows)}{CSI}40;3H{CSI}?25h")

    def inline(self, number: int) -> str:
        """Erases its last eight rows, adds one to the transcript, and draws a spinner and a box again."""
        side = f"{CSI}2m│{CSI}22m"
        rows = [
            f"{CSI}1m●{CSI}22m {self._text(100)}",
            f"{CSI}38;5;174m✻{CSI}39m Working… {CSI}2m({number}s){CSI}22m",
            f"{CSI}2m╭{'─' * 116}╮{CSI}22m",
            *(f"{side} {self._text(90):114} {side}" for _ in range(4)),
            f"{CSI}2m╰{'─' * 116}╯{CSI}22m",
        ]
        erase = f"{CSI}2K{CSI}1A" * 7 + f"{CSI}2K{CSI}G"
        return f"{CSI}?2026h{erase}" + "".join(f"{row}\r\n" for row in rows) + f"{CSI}?2026l"

    def cells(self, number: int) -> str:
        between = self._random.randint
        updates = (
            f"{CSI}{between(1, 40)};{between(1, 114)}H{CSI}48;2;10;10;10m{self._styled(word[: between(1, 6)])}"
            for word in self._random.choices(self._words, k=200)
        )
        return self._frame(number, "".join(updates))

    def _frame(self, number: int, content: str) -> str:
        return f"{'' if number else ALTERNATE_SCREEN}{CSI}?2026h{content}{CSI}?2026l"

    def _text(self, width: int) -> str:
        return " ".join(self._random.choices(self._words, k=width // 5 + 1))[:width]

    def _styled(self, text: str) -> str:
        return f"{CSI}{self._random.choice(self._styles)}m{text}{CSI}0m"


def generate(piece: Callable[[Writer, int], str], size: int) -> bytes:
    writer, output, numbers = Writer(), bytearray(), count()
    while len(output) < size:
        output += piece(writer, next(numbers)).encode()
    return bytes(output)
