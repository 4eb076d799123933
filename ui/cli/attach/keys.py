"""The detach key, in each of the ways in which a terminal may send it."""

import re
from typing import NamedTuple, Self

# Ctrl alone, or with Caps Lock, Num Lock or both, as the kitty keyboard protocol counts modifiers.
_CTRL = "(?:5|69|133|197)"


class DetachKey(NamedTuple):
    character: str

    @classmethod
    def parse(cls, name: str) -> Self:
        # Ctrl with h, i, j, m or [ is Backspace, Tab, Enter or Escape.
        if not (found := re.fullmatch(r"(?:ctrl[-+]|\^)([a-gk-ln-z\\\]])", name.lower())):
            raise ValueError(f"{name!r} is not ctrl- with ], \\ or a letter other than h, i, j and m.")
        return cls(found[1])

    def __str__(self) -> str:
        return f"Ctrl-{self.character.upper()}"

    def split(self, typed: bytes) -> tuple[bytes, bool]:
        """What was typed before the key, and whether the key came."""
        code = ord(self.character)
        plain = re.escape(chr(code & 0x1F))
        kitty = rf"\x1b\[{code}(?::\d*)*;{_CTRL}(?::[12])?u"
        modify_other_keys = rf"\x1b\[27;5;{code}~"
        before, *after = re.split(f"{plain}|{kitty}|{modify_other_keys}".encode(), typed, maxsplit=1)
        return before, bool(after)
