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
    def logs(self) -> Path:
        return self.home / "logs"

    @property
    def run(self) -> Path:
        return self.home / "run"

    @property
    def demo_mark(self) -> Path:
        return self.home / "icode-demo"

    @property
    def is_demo(self) -> bool:
        """`icode demo` has made it, and will delete it."""
        return os.path.isfile(self.demo_mark)
