"""The host's requests: which terminal each is about, and who may make it."""

import gc
import hashlib
import logging
from collections import Counter
from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

import trio

from hostd.terminal.archive import Archive, Keeper, Remains
from hostd.terminal.backend import Backend
from hostd.terminal.helpers import install_helpers
from hostd.terminal.switchboard import Switchboard
from hostd.terminal.terminal import Terminal
from protocol import host, terminal
from protocol.daemon import Daemon
from protocol.errors import IcodeError
from protocol.server import Emit, Handlers

log = logging.getLogger(__name__)


class Host:
    def __init__(self, daemon: Daemon, backend: Backend, nursery: trio.Nursery) -> None:
        self._daemon = daemon
        self._backend = backend
        self._nursery = nursery
        self._terminals: dict[str, Terminal] = {}  # the latest incarnation of each session
        self._keepers: dict[Terminal, Keeper] = {}  # until its last state is saved
        self._archive = Archive(daemon.endpoint.folder / "screens")
        self._spawning = WeakValueDictionary[str, trio.Lock]()
        self._runs: dict[bytes, Callable[[host.Report], None]] = {}  # by the hash of a running agent's token
        self._admitted: Counter[bytes] = Counter()  # the same, of runs without a terminal
        self._switchboard = Switchboard()
        self._installing = trio.CapacityLimiter(1)
        self._handlers: Handlers = {
            host.Spawn: self._spawn,
            host.ListTerminals: self._list,
            host.Kill: self._kill,
            host.ForgetTerminal: self._forget,
            host.ReadJournal: self._read_journal,
            host.Deliver: self._deliver,
            host.InstallHelpers: self._install_helpers,
            host.StopHost: self._stop,
            host.AdmitToken: self._admit_token,
            host.ServeAgents: self._switchboard.serve,
            host.AnswerAgent: self._switchboard.answer,
            terminal.Attach: self._attach,
            terminal.WriteInput: self._write_input,
            terminal.Resize: self._resize,
            terminal.ReadScreen: self._read_screen,
        }

    def admit(self, secret: str) -> Handlers | None:
        if self._daemon.is_secret(secret):
            return self._handlers
        if _hash(secret) in self._runs:
            return {
                host.Report: partial(self._report, secret),
                host.Forward: partial(self._switchboard.forward, secret),
            }
        if _hash(secret) in self._admitted:
            return {host.Forward: partial(self._switchboard.forward, secret)}
        return None

    async def end_sessions(self) -> None:
        async with trio.open_nursery() as nursery:
            for each in self._terminals.values():
                if each.running:
                    each.journal.add("closing", "")
                nursery.start_soon(self._end, each)

    async def _end(self, doomed: Terminal) -> None:
        keeper = self._keepers.get(doomed)
        if keeper and doomed.running:
            await keeper.before_kill()
        await doomed.kill()
        if keeper:
            await keeper.finished.wait()

    async def _spawn(self, request: host.Spawn) -> host.TerminalInfo:
        _check_size(request.columns, request.rows)
        if not request.argv or any("\0" in text for text in (*request.argv, *request.env, *request.env.values())):
            raise IcodeError("BAD_REQUEST", "A command needs a program, and cannot hold a NUL character.")
        async with self._spawning.setdefault(request.session, trio.Lock()):
            last = self._terminals.get(request.session)
            if last is None or not last.running:
                if last:  # what it left running would be out of reach, and its picture must not be saved last
                    await self._end(last)
                incarnation = max(request.after, last.incarnation if last else 0) + 1
                with trio.CancelScope(shield=True):  # a caller that hangs up must not leave an unlisted process
                    await self._nursery.start(self._run, request, incarnation)
            return self._terminals[request.session].info()

    async def _run(self, request: host.Spawn, incarnation: int, task_status: trio.TaskStatus[None]) -> None:
        early: list[host.Report] = []  # the first hooks can overtake the spawn's answer
        run = _hash(request.token or "")
        if request.token:
            self._runs[run] = early.append
        try:
            started = Terminal(request, incarnation, await self._backend.spawn(request))
            if request.token:
                self._runs[run] = started.report
            for hook in early:
                started.report(hook)
            self._terminals[request.session] = started
            keeper = self._keepers[started] = Keeper(started, self._archive)
            task_status.started()
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(keeper.run)
                    await started.run()
                    nursery.cancel_scope.cancel()
            except Exception:
                log.exception("the terminal of %s failed", request.session)
        finally:
            self._runs.pop(run, None)
        if await keeper.finish():
            started.let_go_of_screen()
            gc.collect()  # an emulator is a cycle, and the host makes too few objects for a collection to come soon
        del self._keepers[started]

    async def _list(self, _: host.ListTerminals) -> list[host.TerminalInfo]:
        return [each.info() for each in self._terminals.values()]

    async def _kill(self, request: host.Kill) -> host.TerminalInfo:
        doomed = self._find(request.session, request.incarnation)
        with trio.CancelScope(shield=True):
            await self._end(doomed)
        return doomed.info()

    async def _forget(self, request: host.ForgetTerminal) -> None:
        async with self._spawning.setdefault(request.session, trio.Lock()):
            with trio.CancelScope(shield=True):
                if doomed := self._terminals.get(request.session):
                    await self._end(doomed)
                    del self._terminals[request.session]
                if not request.keep_saved:
                    await self._archive.delete(request.session)

    async def _read_journal(self, request: host.ReadJournal) -> host.JournalPage:
        if request.session not in self._terminals:
            return (await self._remains(request.session, request.incarnation)).read_journal(request.after)
        return await self._find(request.session, request.incarnation).journal.read(request.after, wait=request.wait)

    async def _deliver(self, request: host.Deliver) -> None:
        await self._find(request.session, request.incarnation).deliver(request)

    async def _install_helpers(self, _: host.InstallHelpers) -> host.Helpers:
        folder = self._daemon.endpoint.folder / "helpers"
        return await trio.to_thread.run_sync(install_helpers, folder, self._daemon.address, limiter=self._installing)

    async def _admit_token(self, request: host.AdmitToken, emit: Emit[host.Admitted]) -> None:
        if not request.token:
            raise IcodeError("BAD_REQUEST", "A token cannot be empty.")
        this = Counter([_hash(request.token)])
        self._admitted += this
        try:
            await emit(host.Admitted())
            await trio.sleep_forever()
        finally:
            self._admitted -= this

    async def _stop(self, _: host.StopHost) -> None:
        await self.end_sessions()
        self._daemon.stop()

    async def _attach(self, request: terminal.Attach, emit: Emit[terminal.TerminalItem]) -> None:
        await (await self._to_show(request.session, request.incarnation)).show(emit)

    async def _write_input(self, request: terminal.WriteInput) -> None:
        self._find(request.session, request.incarnation).type(request.data)

    async def _resize(self, request: terminal.Resize) -> None:
        _check_size(request.columns, request.rows)
        self._find(request.session, request.incarnation).resize(request.columns, request.rows)

    async def _read_screen(self, request: terminal.ReadScreen) -> terminal.ScreenText:
        shown = await self._to_show(request.session, request.incarnation)
        return await (shown.display.text() if isinstance(shown, Terminal) else shown.text())

    async def _report(self, token: str, request: host.Report) -> None:
        if report := self._runs.get(_hash(token)):
            report(request)

    def _find(self, session: str, incarnation: int | None) -> Terminal:
        found = self._terminals.get(session)
        if found is None:
            raise _no_terminal(session)
        _check_incarnation(found.info(), incarnation)
        return found

    async def _remains(self, session: str, incarnation: int | None) -> Remains:
        if (found := await self._archive.load(session)) is None:
            raise _no_terminal(session)
        _check_incarnation(found.info, incarnation)
        return found

    async def _to_show(self, session: str, incarnation: int | None) -> Terminal | Remains:
        """The saved picture of one that has ended, which may be from before it wiped its screen."""
        if session not in self._terminals:
            return await self._remains(session, incarnation)
        found = self._find(session, incarnation)
        return found if found.holds_screen else await self._remains(session, found.incarnation)


def _no_terminal(session: str) -> IcodeError:
    return IcodeError("NO_TERMINAL", f"The host has no terminal for {session}.", "Wake or restart the session.")


def _check_incarnation(found: host.TerminalInfo, wanted: int | None) -> None:
    if wanted not in (None, found.incarnation):
        raise IcodeError(
            "STALE_INCARNATION",
            f"{found.session} is in incarnation {found.incarnation}, not {wanted}.",
            "Attach to it again.",
        )


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _check_size(columns: int, rows: int) -> None:
    if not (2 <= columns <= terminal.MAX_COLUMNS and 1 <= rows <= terminal.MAX_ROWS):
        raise IcodeError(
            "BAD_SIZE", f"A terminal has 2 to {terminal.MAX_COLUMNS} columns and 1 to {terminal.MAX_ROWS} rows."
        )
