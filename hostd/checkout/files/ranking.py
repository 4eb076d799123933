"""Which paths someone means by a few letters. Pure functions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

MOST_FOUND = 50
MOST_WEIGHED = 150  # of each kind of match; the shortest paths
_STREWN = 9  # the greatest distance
_PLACE = re.compile(r"(?:(?::|#L)([0-9]{1,9})(?::([0-9]{0,9}))?:?|\(([0-9]{1,9})(?:, ?([0-9]{1,9}))?\)|:)$")
_WORD_START = re.compile(r"(?<![^\W_])\w|(?<=[a-z])[A-Z]|(?<![0-9])[0-9]")


class Wish(NamedTuple):
    path: str
    line: int | None
    column: int | None

    @classmethod
    def of(cls, query: str) -> "Wish":
        """As compilers and GitHub name a place: app.py:12:5, app.py(12,5) or app.py#L12."""
        place = _PLACE.search(query := query.strip())
        numbers = [int(number) for number in place.groups() if number] if place else []
        line, column = [*numbers, None, None][:2]
        return cls(query[: place.start()] if place else query, line, column)


class Index:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = sorted(sorted(paths), key=len)
        self._lowered = [path if path.islower() else path.lower() for path in self._paths]
        self._names = [path.rpartition("/")[2] for path in self._lowered]

    def find(self, text: str, recent: Sequence[str] = ()) -> list[str]:
        """Those that hold its letters in order. Recent ones lead, unless the letters are strewn over their folders."""
        letters = "".join(text.lower().split())
        found = set(_loosely(letters, self._lowered) if letters else range(len(self._paths[:MOST_FOUND])))
        if len(found) == MOST_WEIGHED:  # there are more, and a longer path may be the better match
            pool = self._lowered if "/" in letters else self._names
            found.update(islice((at for at, each in enumerate(pool) if letters in each), MOST_WEIGHED))
            found.update(_loosely(letters, self._names))
        lately = [path for path in recent if _holds(path.lower(), letters)]
        distances = {path: _distance(path, letters) for path in [*lately, *(self._paths[at] for at in sorted(found))]}
        distances |= {path: -1 for path in lately if distances[path] < _STREWN}
        return sorted(distances, key=distances.__getitem__)[:MOST_FOUND]


def _loosely(letters: str, pool: list[str]) -> Iterator[int]:
    from rapidfuzz import distance, process  # 4 MB, which the core takes on only when a file is first looked for

    matches = process.extract_iter(letters, pool, scorer=distance.LCSseq.similarity, score_cutoff=len(letters))
    return (at for _, _, at in islice(matches, MOST_WEIGHED))


def _holds(text: str, letters: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


def _distance(path: str, letters: str) -> int:
    """How far the path is from what was typed, by the kind of match."""
    lowered, name = path.lower(), path.rpartition("/")[2]
    kinds = [
        f"/{lowered}".endswith(f"/{letters}"),
        name.lower().startswith(letters),
        letters in name.lower(),
        _holds("".join(_WORD_START.findall(name)).lower(), letters),
        _holds(name.lower(), letters),
        letters in lowered,
    ]
    return kinds.index(True) if any(kinds) else _STREWN
