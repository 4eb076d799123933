"""The core's end: starts a launcher, sees to it that the guest has this iCode, and hands over the pipe."""

import hashlib
import json
import shlex
import subprocess
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib import resources
from typing import IO, Any

import trio
from attrs import frozen

from protocol.errors import IcodeError
from protocol.messages import converter
from wsl_relay.launchers import Launcher, is_refusal

STEP_SECONDS = 90  # for each line that is awaited, and each part that is sent
PART = 256 * 1024
MAX_NOISE = 1024 * 1024  # from rc files that print
GREETING = b"\nicode-guest\n"

# sh reads all of this before it runs any, and nothing more is sent until Python has spoken. A version manager's
# Python is often on the PATH of a login shell only.
_SCRIPT = """{{
printf '%s' {greeting}
fits() {{ "$1" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1; }}
arrive() {{ fits "$1" && exec "$1" -I -c {arrival} {profile}; }}
for name in python3 python3.11 python3.12 python3.13 python3.14 python3.15; do arrive "$name"; done
arrive "$("${{SHELL:-sh}}" -l -c 'command -v python3' </dev/null 2>/dev/null | tail -n 1)"
echo '{{"no_python": true}}'; exit
}}
"""

Progress = Callable[[str], None]


@frozen
class Link:
    pipe: trio.abc.Stream
    system: str  # in words
    home: str  # of its profile there
    complaint: Callable[[], str]  # the last that the launcher or the guest has said on stderr


class _Ended(Exception):
    """The pipe has ended or fallen silent before the relay was there."""


@asynccontextmanager
async def open_link(target: str, launcher: Launcher, profile: str, tell: Progress) -> AsyncIterator[Link]:
    """An error that trying again may cure is `retryable`."""
    with tempfile.TemporaryFile() as errors:  # not a pipe, which an ssh that persists would hold open
        try:
            process = await trio.lowlevel.open_process(
                launcher.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=launcher.variables,
            )
        except OSError as error:
            message = f"{launcher.command[0]} could not be run: {error.strerror}."
            raise IcodeError("LAUNCHER_MISSING", message, launcher.remedy) from None
        try:
            assert process.stdio
            yield await _Handshake(target, launcher, process.stdio, errors).carry_out(profile, tell)
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
                assert process.stdio
                await process.stdio.aclose()


class _Handshake:
    def __init__(self, target: str, launcher: Launcher, pipe: trio.abc.Stream, errors: IO[bytes]) -> None:
        self._target, self._launcher, self._pipe, self._errors = target, launcher, pipe, errors
        self._unread = b""
        self._greeted = False

    async def carry_out(self, profile: str, tell: Progress) -> Link:
        try:
            return await self._converse(profile, tell)
        except _Ended:
            said = self._complaint()
            message = f"{self._target} cannot be reached. {said or 'It does not answer.'}"
            refused = not self._greeted and is_refusal(said)  # later words are the guest's
            raise IcodeError(
                "TARGET_UNREACHABLE", message, self._launcher.remedy, retryable=not refused, silent=not said
            ) from None

    async def _converse(self, profile: str, tell: Progress) -> Link:
        from wsl_relay.bundle import Bundle, System  # with the readers of packages, which a core without guests spares

        source = resources.files(__package__).joinpath("arrival.py").read_text("utf-8")
        words = {"greeting": GREETING.decode(), "arrival": source, "profile": profile}
        await self._send(_SCRIPT.format(**{name: shlex.quote(word) for name, word in words.items()}).encode())
        await self._read_through(GREETING)
        self._greeted = True
        found = await self._hear()
        system = converter.structure(found["system"], System)
        bundle, archive = await trio.to_thread.run_sync(Bundle, system), b""
        if found["installed"] != bundle.key:
            tell(f"Fetching libraries for {system}" if bundle.to_download else f"Packing iCode for {system}")
            archive = await trio.to_thread.run_sync(bundle.archive, self._launcher.variables, abandon_on_cancel=True)
        order = {"key": bundle.key, "size": len(archive), "sha256": hashlib.sha256(archive).hexdigest()}
        await self._send(json.dumps(order).encode() + b"\n")
        for start in range(0, len(archive), PART):
            tell(f"Sending iCode: {100 * start // len(archive)}% of {len(archive) / 1e6:.0f} MB")
            await self._send(archive[start : start + PART])
        tell("Installing iCode" if archive else "Starting iCode")
        return Link(self._pipe, str(system), (await self._hear())["home"], self._complaint)

    async def _send(self, data: bytes) -> None:
        with trio.move_on_after(STEP_SECONDS) as waiting, suppress(trio.BrokenResourceError):  # reading tells why
            await self._pipe.send_all(data)
        if waiting.cancelled_caught:
            raise _Ended

    async def _read_through(self, mark: bytes) -> bytes:
        with trio.move_on_after(STEP_SECONDS):
            while mark not in self._unread and len(self._unread) < MAX_NOISE:
                if not (data := await self._pipe.receive_some()):
                    break
                self._unread += data
        if mark not in self._unread:
            raise _Ended
        before, _, self._unread = self._unread.partition(mark)
        return before

    async def _hear(self) -> dict[str, Any]:
        while not (line := await self._read_through(b"\n")).startswith(b'{"'):
            pass  # a wrapper round its Python may print too
        said: dict[str, Any] = json.loads(line)
        if "no_python" in said:
            remedy = "Install one there, as with `sudo apt install python3`."
            raise IcodeError("GUEST_UNFIT", f"{self._target} has no Python 3.11 or newer.", remedy)
        if "busy" in said:
            raise _Ended
        if "error" in said:
            message = f"iCode could not be installed or started on {self._target}: {said['error'].rstrip('.')}."
            raise IcodeError("GUEST_INSTALL_FAILED", message, "Mend that, and connect again.")
        return said

    def _complaint(self) -> str:
        """Before the guest has greeted, only the launcher has spoken. wsl.exe does that on stdout."""
        self._errors.seek(0)
        said = self._errors.read() if self._greeted else self._errors.read() or self._unread
        text = said.decode("utf-8" if self._greeted else self._launcher.encoding, "replace").replace("\0", "")
        return " ".join([f"{line.strip().rstrip('.')}." for line in text.splitlines() if line.strip()][-2:])[-500:]
