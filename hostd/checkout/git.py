"""The one way in which iCode runs git."""

import os
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import trio
from attrs import evolve, field, frozen

from hostd.machine.commands import MAX_OUTPUT, Finished, Take, run_command
from hostd.machine.probes import probe
from hostd.machine.room import is_full
from protocol.errors import IcodeError, disk_full
from protocol.machine import Environment

A = TypeVar("A")
B = TypeVar("B")

OLDEST_VERSION = (2, 38)
SECONDS = 120.0
HOOK_SECONDS = 30 * 60.0  # a hook may install dependencies or run the tests
MAX_LISTING = 256 * 2**20  # some two million files
DISK_IS_FULL = "The disk is full."

_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "GIT_EDITOR": ":", "GIT_SEQUENCE_EDITOR": ":"}
_PREDICTABLE = ("--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false")
_ANY_LENGTH = ("-c", "core.longpaths=true") if sys.platform == "win32" else ()


@frozen
class Git:
    """Git with the user's environment, in one folder."""

    program: str
    variables: Mapping[str, str] = field(repr=False)
    folder: Path = Path("/")
    options: tuple[str, ...] = ()

    @classmethod
    async def find(cls, environment: Environment) -> Self:
        found = await probe("git", ["--version"], environment)
        remedy = "Install git {}.{} or newer.".format(*OLDEST_VERSION)
        if found.status != "available" or not found.path:
            raise IcodeError("GIT_MISSING", str(found.problem), remedy)
        if tuple(map(int, (found.version or "0").split("-")[0].split("."))) < OLDEST_VERSION:
            raise IcodeError("GIT_TOO_OLD", f"{found.path} is version {found.version or 'unknown'}.", remedy)
        variables = {name: value for name, value in environment.variables.items() if name != "GIT_DIFF_OPTS"}
        return cls(found.path, variables | _NO_PROMPTS)

    def at(self, folder: Path) -> Self:
        """In a checkout's top folder or a git folder. If that is damaged, git does not climb to a repository above."""
        return evolve(self, folder=folder).with_variables(GIT_CEILING_DIRECTORIES=str(folder.parent))

    def in_git_folder(self, folder: Path) -> Self:
        """A submodule's config may name a work tree that is gone, which git would die of."""
        return self.at(folder).with_variables(GIT_DIR=str(folder), GIT_WORK_TREE=str(folder))

    def in_own_repository(self) -> Self:
        """Without a scratch index and its objects, which are another repository's."""
        scratch = "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"
        return evolve(self, variables={name: value for name, value in self.variables.items() if name not in scratch})

    def without_dialogs(self) -> Self:
        """Credential helpers and ssh-agent still answer. The runner has already taken away the terminal."""
        return self.with_variables(GIT_ASKPASS="", SSH_ASKPASS_REQUIRE="never")

    def with_variables(self, **variables: str) -> Self:
        return evolve(self, variables={**self.variables, **variables})

    def with_config(self, *settings: str) -> Self:
        return evolve(self, options=(*self.options, *(word for setting in settings for word in ("-c", setting))))

    def without_hooks(self) -> Self:
        return self.with_config("core.hooksPath=/dev/null", "core.fsmonitor=false")

    async def run(
        self, *arguments: str, stdin: bytes = b"", limit: int = MAX_OUTPUT, fine: tuple[int, ...] = (0,)
    ) -> Finished:
        """With literal pathspecs and no optional locks. A failure raises GIT_FAILED; output past `limit` is none."""
        finished = await self._execute(_PREDICTABLE, arguments, SECONDS, stdin, limit)
        if finished.code not in fine and not finished.truncated:
            raise self._failure(arguments[0], finished)
        return finished

    async def listing(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """All the records of `-z` output, for callers to whom a list cut short would be a lie."""
        finished = await self.run(*arguments, stdin=stdin, limit=MAX_LISTING)
        if finished.truncated:
            raise IcodeError(
                "TOO_MANY_FILES", f"{self.folder} holds too many files to list.", "Ignore or delete the generated ones."
            )
        return await trio.to_thread.run_sync(records, finished.output)

    async def line(self, *arguments: str, stdin: bytes = b"") -> str:
        return _line((await self.run(*arguments, stdin=stdin)).output)

    async def ask(self, *arguments: str) -> str | None:
        """For a question that git answers with "no" by exit code 1, which gives None."""
        finished = await self._execute(_PREDICTABLE, arguments, SECONDS)
        if finished.code not in (0, 1):
            raise self._failure(arguments[0], finished)
        return None if finished.code else _line(finished.output)

    async def stream(self, take: Take, *arguments: str) -> Finished:
        """Its pathspecs may have magic, and the caller judges the exit code."""
        return await self._execute(("--no-optional-locks",), arguments, SECONDS, take=take)

    async def run_with_hooks(self, *arguments: str, stdin: bytes = b"") -> Finished:
        """As the user would run it, and the caller judges the exit code.

        Hooks inherit git's options, and literal pathspecs would break a hook's `git diff -- '*.py'`.
        """
        return await self._execute((), arguments, HOOK_SECONDS, stdin)

    async def _execute(
        self,
        options: Sequence[str],
        arguments: Sequence[str],
        seconds: float,
        stdin: bytes = b"",
        limit: int = MAX_OUTPUT,
        take: Take | None = None,
    ) -> Finished:
        if any("\0" in argument for argument in arguments):
            raise IcodeError("BAD_REQUEST", "A name or path holds a NUL character.", "Remove it.")
        command = [self.program, *_ANY_LENGTH, *options, *self.options, *arguments]
        full = partial(trio.to_thread.run_sync, is_full, self.folder, abandon_on_cancel=True)
        was_full = await full()
        try:
            finished = await run_command(
                command, self.variables, seconds=seconds, folder=self.folder, stdin=stdin, limit=limit, take=take
            )
        except trio.TooSlowError:
            raise IcodeError(
                "GIT_TIMEOUT",
                f"`git {arguments[0]}` did not finish in {seconds:g} s in {self.folder}.",
                "Run it there yourself, to see what it waits for.",
            ) from None
        if finished.code and (was_full or await full()):  # git often says only what it could not write
            return evolve(finished, errors=f"{finished.errors}\n{DISK_IS_FULL}".strip())
        return finished

    def _failure(self, command: str, finished: Finished) -> IcodeError:
        return refusal("GIT_FAILED", f"`git {command}` failed in {self.folder}", finished)


async def both(first: Callable[[], Awaitable[A]], second: Callable[[], Awaitable[B]]) -> tuple[A, B]:
    """Side by side. A failure is raised bare, not in a group."""
    results: list[Any] = [None, None]

    async def run(place: int, step: Callable[[], Awaitable[object]]) -> None:
        results[place] = await step()

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(run, 0, first)
            nursery.start_soon(run, 1, second)
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    return results[0], results[1]


def refusal(
    code: str, what: str, finished: Finished, remedy: str = "Fix what git reports, and try again."
) -> IcodeError:
    """An error that quotes git and the user's hooks."""
    said = (
        finished.errors if code == "GIT_FAILED" else printed(finished)
    ) or f"It gave exit code {finished.code} and no reason."
    if finished.errors.endswith(DISK_IS_FULL):
        return disk_full(f"{what}:\n{said}")
    return IcodeError(code, f"{what}:\n{said}", remedy)


def printed(finished: Finished) -> str:
    """All that git and the user's hooks said, on either stream."""
    return f"{finished.errors}\n{finished.output[-4096:].decode(errors='replace')}".strip()


def records(output: bytes) -> list[str]:
    """The records of `-z` output, without one that a limit cut short."""
    return _text(output).split("\0")[:-1]


def as_records(items: Iterable[str]) -> bytes:
    """The input of a command with `-z`."""
    return "".join(f"{item}\0" for item in items).encode(sys.getfilesystemencoding(), "surrogateescape")


def as_lines(items: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{item}\n" for item in items))


def _line(output: bytes) -> str:
    return _text(output).removesuffix("\n")


def _text(output: bytes) -> str:
    """As os.fsdecode, which on Windows raises at what is not UTF-8."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")
