"""The one kind of error that crosses a process boundary."""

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
        return cls(details.pop("code"), details.pop("message"), details.pop("remedy", ""), **details)


class Unreachable(IcodeError):
    """The other process is not there, went away or does not answer. It says nothing about that process's work."""


def unreachable(peer: str, why: str, **details: Any) -> Unreachable:
    """The error for `peer`, which is "core" or "host"."""
    name = "The terminal host" if peer == "host" else "iCode's core"
    remedy = "Try again; `icode diag` shows its state."
    return Unreachable(f"{peer.upper()}_UNREACHABLE", f"{name} {why}.", remedy, retryable=True, **details)
