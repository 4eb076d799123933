"""Which ignored files a list of gitignore patterns asks for, and which ignored folders are worth entering."""

import io
import os
import re
from collections.abc import Iterable
from typing import Self

from attrs import evolve, frozen
from dulwich.ignore import IgnoreFilter, Pattern, read_ignore_patterns

MAX_STARS = 6  # runs of them in one pattern; each multiplies the time that a match may take


@frozen
class _Line:
    pattern: Pattern
    ways: list[Pattern]  # the folders on the way to what it matches: /a and /a/b for a/b/c

    def names(self, folder: str) -> bool:
        """`.env` and `**/.env` could match in any folder, and name none."""
        name = os.fsencode(folder)
        ways = (way for way in self.ways if not way.pattern.endswith(b"**"))
        return any(way.matches(name, True) for way in ways) or Patterns([self]).want(folder, folder=True)


@frozen
class Patterns:
    lines: list[_Line]

    @classmethod
    def parse(cls, texts: Iterable[str]) -> Self:
        lines = read_ignore_patterns(io.BytesIO(os.fsencode("\n".join(texts))))
        patterns = IgnoreFilter(line for line in lines if not is_too_starry(os.fsdecode(line))).patterns
        return cls([_Line(pattern, _ways(pattern)) for pattern in patterns])

    def within(self, folder: str) -> Self:
        """Those that count inside a folder that is ignored as a whole, so that node_modules is never searched idly."""
        return evolve(self, lines=[line for line in self.lines if not line.pattern.is_exclude or line.names(folder)])

    def want(self, path: str, *, folder: bool = False) -> bool:
        """As in a .gitignore, the last match decides, and what matches a folder holds for all that is in it."""
        name, parent = os.fsencode(path), os.path.dirname(path)
        last = next((line.pattern for line in reversed(self.lines) if line.pattern.matches(name, folder)), None)
        return bool(last and last.is_exclude) or (bool(parent) and self.want(parent, folder=True))

    def lead_into(self, folder: str) -> bool:
        name = os.fsencode(folder)
        return self.want(folder, folder=True) or any(
            way.matches(name, True) for line in self.lines for way in line.ways
        )


def is_too_starry(pattern: str) -> bool:
    return not pattern.startswith("#") and len(re.findall(r"\*+", pattern)) > MAX_STARS


def _ways(pattern: Pattern) -> list[Pattern]:
    parts = pattern.pattern.strip(b"/").split(b"/") if pattern.is_exclude else []
    return IgnoreFilter(b"/" + b"/".join(parts[:depth]) for depth in range(1, len(parts))).patterns
