"""What the wrappers of every platform share."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from bootstrap import PINS, PROJECT
from PIL import Image

from protocol import VERSION

FILES = Path(__file__).with_name("files")
ICON = PROJECT / "ui/native/icon.png"
SUMMARY = "Run many coding agents at once"
DESCRIPTION = tomllib.loads(PINS[0].read_text())["project"]["description"]


@dataclass(frozen=True)
class Build:
    folder: Path  # Python and iCode
    scratch: Path  # empty, and on the same file system
    output: Path
    native: bool
    fast: bool  # compress lightly

    def move_folder(self, destination: Path) -> None:
        destination.parent.mkdir(parents=True, exist_ok=True)
        self.folder.rename(destination)


def write(path: Path, content: str | bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)


def write_script(path: Path, source: str) -> None:
    write(path, (FILES / source).read_text(), 0o755)


def write_icon(path: Path) -> None:
    """In the format that its name ends in, at each size that the format holds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(ICON) as image:
        image.save(path)


def sortable(version: str = VERSION) -> str:
    """dpkg and rpm take 1.0rc1 for later than 1.0, and 1.0~rc1 for earlier."""
    return re.sub(r"(?<=\d)(a|b|rc)", r"~\1", version).replace(".dev", "~~dev")
