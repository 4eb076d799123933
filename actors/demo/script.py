"""What the files in projects/ say: each is one repository, its past, and the work that the agents play in it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

Step = dict[str, Any]  # its first key is the verb; see agent/player.py


@cache
def projects() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).with_name("projects").glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def work_for(prompt: str) -> dict[str, Any] | None:
    """A stage's prompt begins with the task's instruction."""
    everything = (work for project in projects().values() for work in project["work"])
    return next((work for work in everything if prompt.startswith(work["instruction"])), None)
