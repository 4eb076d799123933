"""The one kind of error that crosses a process boundary."""

import errno
from typing import Any, Self


class IcodeError(Exception):
    """A refusal or failure: a stable code, a sentence that names the cause, and the remedy."""

    def __init__(self, code: str, message: str, remedy: str = "", /, **details: Any) -> None:
        super().__init__(f"{message} {remedy}".strip())
        self.code = code
        self.message = message
        self.remedy = remedy
        self.details = details

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, "remedy": self.remedy, **self.details}

    @classmethod
    def from_json(cls, error: dict[str, Any]) -> Self:
        details = dict(error)
        kind: Any = DiskFull if cls is IcodeError and error["code"] == "DISK_FULL" else cls
        made: Self = kind(details.pop("code"), details.pop("message"), details.pop("remedy", ""), **details)
        return made


class Unreachable(IcodeError):
    """The other process is not there, went away or does not answer. It says nothing about that process's work."""


class DiskFull(IcodeError):
    """It is no verdict on the work: what runs by itself waits for room, and tries again."""


def disk_full(message: str) -> DiskFull:
    return DiskFull("DISK_FULL", message, "Free some space on it.", retryable=True)


def for_want_of_room(error: BaseException) -> DiskFull | None:
    """What to tell the person, if this is the system's word for a full disk."""
    if not (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)):
        return None
    return disk_full(f"The disk is full, so {error.filename or 'a file'} could not be written.")


def unreachable(peer: str, why: str, **details: Any) -> Unreachable:
    """The error for `peer`, which is "core" or "host"."""
    name = "The terminal host" if peer == "host" else "iCode's core"
    remedy = "Try again; `icode diag` shows its state."
    return Unreachable(f"{peer.upper()}_UNREACHABLE", f"{name} {why}.", remedy, retryable=True, **details)
