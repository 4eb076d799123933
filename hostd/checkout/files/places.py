"""The one way from a request's path to a place on disk. It blocks."""

import os
from pathlib import Path

from hostd.checkout.diffs.sides import require_inside
from protocol.errors import IcodeError

MAX_PATH = 4096


def place(top: Path, path: str, *, follow: bool = True) -> Path:
    """With every link on the way resolved, and with `follow` the last part too. Nothing need be there."""
    if len(path) > MAX_PATH:
        raise IcodeError("BAD_PATH", f"A path can have at most {MAX_PATH:,} characters.", "Give a shorter one.")
    require_inside(path)
    named = top / path
    found = Path(os.path.realpath(named)) if follow else Path(os.path.realpath(named.parent), named.name)
    real_top = os.path.realpath(top)
    if not found.is_relative_to(real_top) or ".git" in map(str.lower, found.relative_to(real_top).parts):
        raise IcodeError(
            "BAD_PATH", f"A link leads {path} out of the checkout, or into .git.", "Open it in another editor."
        )
    return found


def folder_place(top: Path, path: str) -> Path:
    return place(top, path) if path else Path(os.path.realpath(top))


def relative(top: Path, found: Path) -> str:
    """The path by which git knows a place."""
    return found.relative_to(os.path.realpath(top)).as_posix()


def not_found(path: str) -> IcodeError:
    return IcodeError("FILE_NOT_FOUND", f"{path} is not there.", "It may have been moved or deleted.")
