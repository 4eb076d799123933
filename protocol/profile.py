"""Where a profile keeps its files."""

import os
from pathlib import Path
from typing import Self

from attrs import frozen


@frozen
class Profile:
    home: Path

    @classmethod
    def current(cls) -> Self:
        if home := os.environ.get("ICODE_HOME"):
            return cls(Path(home).expanduser().resolve())
        import platformdirs

        return cls(platformdirs.user_data_path("icode", appauthor=False).resolve())

    @property
    def database(self) -> Path:
        return self.home / "icode.sqlite"

    @property
    def config(self) -> Path:
        return self.home / "config.toml"

    @property
    def worktrees(self) -> Path:
        return self.home / "worktrees"

    @property
    def trash(self) -> Path:
        return self.home / "trash"

    @property
    def scratch(self) -> Path:
        return self.home / "scratch"

    @property
    def trials(self) -> Path:
        return self.home / "trials"

    @property
    def logs(self) -> Path:
        return self.home / "logs"

    @property
    def run(self) -> Path:
        return self.home / "run"
