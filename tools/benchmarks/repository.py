"""The large repository on which git work is measured."""

import subprocess
from pathlib import Path

FILES = 20_000


def git(folder: Path, *arguments: str) -> None:
    """An automatic gc would go on in the background, beside the measurement."""
    subprocess.run(["git", "-c", "gc.auto=0", *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def large_repository(folder: Path, files: int = FILES) -> Path:
    """Makes `folder` a packed repository whose one commit holds `files` files of about 1 KB, 20 to a folder."""
    for number in range(files):
        path = folder / f"package{number // 1000}" / f"module{number // 20 % 50}" / f"file{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"value_{number}_{line} = {number * line}\n" for line in range(40)))
    for arguments in (["init"], ["add", "--all"], ["commit", "--message", "First commit"], ["gc"]):
        git(folder, *arguments)
    return folder
