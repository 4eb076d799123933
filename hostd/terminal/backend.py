"""What the host needs from a pseudo-terminal."""

from typing import Protocol

from protocol.errors import IcodeError
from protocol.host import Spawn


class Pty(Protocol):
    pid: int
    started_at: float

    async def wait_readable(self) -> None: ...

    def read(self, limit: int) -> bytes | None:
        """What is there now, which may be nothing; None once no process holds the terminal any more."""

    async def write(self, data: bytes) -> int:
        """Waits until the program takes some of `data`, and says how much."""

    def resize(self, columns: int, rows: int) -> None: ...

    def foreground(self) -> int | None:
        """The leader of the job that has the terminal, where the platform tells."""

    def longest_line(self) -> int | None:
        """The bytes that a line of input may have in the present mode, if there is a limit."""

    async def wait(self) -> int | None:
        """The exit code, or None if it cannot be learnt."""

    def close(self) -> None: ...


class Backend(Protocol):
    async def spawn(self, request: Spawn) -> Pty: ...


def spawn_failed(request: Spawn, why: str) -> IcodeError:
    return IcodeError("SPAWN_FAILED", f"{request.argv[0]} could not be started: {why}.", "Check the harness's command.")
