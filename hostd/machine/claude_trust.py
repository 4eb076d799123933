"""Folder trust in Claude Code's state file: the one thing that iCode writes into an agent's settings."""

import json
import os
import stat
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hostd.machine.variables import home_of
from protocol.errors import IcodeError
from protocol.sharing import patiently

LOCK_SECONDS = 15.0
STALE_LOCK_SECONDS = 10.0  # a live holder touches the lock more often than this

_TRUSTED = "hasTrustDialogAccepted"
_BY_HAND = "Answer Claude Code's trust dialog in its terminal instead."


def trust_folder(folder: str, variables: Mapping[str, str]) -> None:
    """Blocks while a running Claude holds the file's lock."""
    home = variables.get("CLAUDE_CONFIG_DIR") or home_of(variables)
    path, folder = Path(home, ".claude.json"), folder.replace(os.sep, "/")  # on Windows too, its keys have these
    try:
        if _with_trust(path, folder) is None:
            return
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _locked(path):
            if state := _with_trust(path, folder):
                _replace(path.resolve(), json.dumps(state, indent=2))
    except OSError as error:
        raise IcodeError("TRUST_NOT_SAVED", f"{path} cannot be updated: {error.strerror}.", _BY_HAND) from None


def _with_trust(path: Path, folder: str) -> dict[str, Any] | None:
    """The file's state with the folder trusted, or None if it is trusted already."""
    try:
        state: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
        project = state.setdefault("projects", {}).setdefault(folder, {})
        if project.get(_TRUSTED) is True:
            return None
    except (ValueError, AttributeError):
        raise IcodeError(
            "TRUST_NOT_SAVED",
            f"{path} is not valid Claude Code state, so it was left alone.",
            "Repair it, or run `claude`, which offers to reset it.",
        ) from None
    project[_TRUSTED] = True
    return state


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Claude's own lock is a folder beside the file."""
    lock = path.with_name(f"{path.name}.lock")
    deadline = time.monotonic() + LOCK_SECONDS
    while not _take(lock):
        if time.monotonic() > deadline:
            raise IcodeError("TRUST_NOT_SAVED", f"A running Claude Code holds {lock}.", _BY_HAND, retryable=True)
        time.sleep(0.05)
    try:
        yield
    finally:
        lock.rmdir()


def _take(lock: Path) -> bool:
    with suppress(FileNotFoundError):
        if time.time() - lock.stat().st_mtime > STALE_LOCK_SECONDS:
            lock.rmdir()
    try:
        lock.mkdir()
    except FileExistsError:
        return False
    return True


def _replace(path: Path, text: str) -> None:
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")
    try:
        with open(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        if path.exists():
            os.chmod(draft, stat.S_IMODE(path.stat().st_mode))
        patiently(os.replace, draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
