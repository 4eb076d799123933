"""Keeps what no checkpoint can hold. All of it blocks.

TRASH/CHECKOUT/CHECKPOINT/ holds what was taken away right after that checkpoint, so going back to the checkpoint can
bring it back: `paths.json` lists it, `files/` holds it, and `git/` is a removed checkout's own git folder.
"""

import json
import os
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from attrs import frozen

from hostd.checkout.disk import Prober, move, parents, write_whole
from protocol.checkout import Checkout
from protocol.errors import IcodeError


def safe_id(checkout: Checkout) -> str:
    """It becomes part of paths and refs that get deleted."""
    if not re.fullmatch(r"[A-Za-z0-9_-]+", checkout.id):
        raise IcodeError("BAD_REQUEST", f"{checkout.id!r} is no checkout id.", "Use letters, digits, - and _.")
    return checkout.id


def trash_of(trash: str, checkout: Checkout) -> Path:
    if not os.path.isabs(trash) or Path(trash).is_relative_to(checkout.path):
        raise IcodeError("BAD_REQUEST", f"{trash!r} cannot be the trash.", "Give a full path outside the checkout.")
    return Path(trash, safe_id(checkout))


@frozen
class Bin:
    folder: Path

    @classmethod
    def new(cls, trash: Path) -> Self:
        """One that belongs to no checkpoint."""
        return cls(trash / f"aside-{secrets.token_hex(4)}")

    @property
    def files(self) -> Path:
        return self.folder / "files"

    @property
    def git_folder(self) -> Path:
        return self.folder / "git"

    @property
    def inventory(self) -> Path:
        return self.folder / "paths.json"

    def paths(self) -> list[str]:
        """What it holds now."""
        try:
            listed = json.loads(self.inventory.read_bytes())
        except FileNotFoundError:
            return []
        return [path for path in listed if os.path.lexists(self.files / path)]

    def put(self, top: Path, paths: Iterable[str]) -> None:
        """The list is written first, so that nothing is in the bin unlisted."""
        paths = sorted(paths)
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # env files hold secrets
        self.folder.mkdir(exist_ok=True)
        write_whole(self.inventory, json.dumps(sorted({*self.paths(), *paths})).encode())
        for path in paths:
            if os.path.lexists(top / path):
                move(top / path, self.files / path)

    def put_back(self, top: Path, paths: Iterable[str]) -> None:
        """What finds its place taken stays in the bin."""
        for path in paths:
            disk = Prober(top)
            if not disk.stat(path) and all(disk.is_folder(above) or not disk.stat(above) for above in parents(path)):
                move(self.files / path, top / path)
