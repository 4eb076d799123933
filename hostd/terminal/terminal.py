"""The actor for one PTY: one incarnation of a session, from its start to its exit status."""

import trio

from hostd.machine.processes import end_tree
from hostd.screen.emulator import Reply, Status
from hostd.terminal import keys
from hostd.terminal.backend import Pty
from hostd.terminal.display import FLOOD_READ, MAX_BACKLOG, Display
from hostd.terminal.journal import Journal
from hostd.terminal.pacer import Pacer
from protocol.errors import IcodeError
from protocol.host import Deliver, Report, Spawn, TerminalInfo
from protocol.server import Emit
from protocol.terminal import Exited, TerminalItem

READ_SIZE = 64 * 1024
SHORT_READ_SIZE = 16 * 1024  # while someone types
LAST_READ_SIZE = 256 * 1024  # more than any PTY holds
WRITE_SIZE = 16 * 1024
MAX_INPUT = 4 * 1024 * 1024  # unread by the program; beyond this, input is refused
MAX_STATUS = MAX_REPORT = 64 * 1024
HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?25l", b"\x1b[?25h"
CATCH_UP_SECONDS = 0.1  # every other terminal waits meanwhile
DRAIN_SECONDS = 0.25  # a child that outlives the program can hold the PTY open for ever


class Terminal:
    def __init__(self, request: Spawn, incarnation: int, pty: Pty) -> None:
        self.session = request.session
        self.incarnation = incarnation
        self.journal = Journal()
        self.display = Display(self.session, incarnation, (request.columns, request.rows), self._on_effect)
        self.holds_screen = True
        self._token = request.token
        self._pty = pty
        self._input = bytearray()
        self._writer = trio.lowlevel.ParkingLot()
        self._awaited = [HIDE_CURSOR, SHOW_CURSOR]
        self._reporter: int | None = None  # the job that last printed a status
        self._exit_code: int | None = None
        self._ended = trio.Event()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def info(self) -> TerminalInfo:
        process = self._pty.pid, self._pty.started_at, self.running, self._exit_code
        return TerminalInfo(self.session, self.incarnation, *process, self.journal.position)

    async def run(self) -> None:
        try:
            async with trio.open_nursery() as nursery:
                reading, output_ended = trio.CancelScope(), trio.Event()
                nursery.start_soon(self._read, reading, output_ended)
                nursery.start_soon(self._write)
                nursery.start_soon(self.display.emulate)
                self._exit_code = await self._pty.wait()
                with trio.move_on_after(DRAIN_SECONDS):
                    await output_ended.wait()
                reading.cancel()
                self._pull(LAST_READ_SIZE)  # the deadline must not cost output that was written before the exit
                await self.display.settle()  # in slices; `end` would do it all at once
                nursery.cancel_scope.cancel()
        finally:
            self.display.end()
            self._pty.close()
            self.journal.add("exit", "" if self._exit_code is None else str(self._exit_code))
            self._ended.set()

    def let_go_of_screen(self) -> None:
        """Once it has ended and is saved, since it is nearly all of its memory. A viewer keeps it until it is done."""
        self.display = Display(self.session, self.incarnation, (2, 1), self._on_effect)
        self.holds_screen = False

    async def show(self, emit: Emit[TerminalItem]) -> None:
        await self.display.show(emit)
        await emit(Exited(self.session, self.incarnation, self._exit_code))

    def type(self, data: bytes) -> None:
        data = keys.without_answers(data)
        self._queue(data)
        Pacer.current().note_key()
        if pressed := keys.classify(data):
            self.journal.add("keys", pressed)

    def report(self, hook: Report) -> None:
        """Emulation comes after all else, so a hook would overtake the statuses that were printed before it.

        That matters for the first: until then hooks set the activity, and a late "idle" would end the turn they began.
        """
        if self._reporter is None and self.running:
            self._pull(READ_SIZE)
            self.display.catch_up(CATCH_UP_SECONDS)
        self.journal.add("hook", hook.data[:MAX_REPORT].decode(errors="replace"), hook.at)

    async def deliver(self, request: Deliver) -> None:
        await self.display.settle()
        # Nothing from here on yields, so no news can come between the check and the write.
        self._require_running()
        self._pull(READ_SIZE)
        if not self.display.catch_up(CATCH_UP_SECONDS) or self.journal.position != request.position:
            raise IcodeError("OVERTAKEN", "Something happened in the terminal meanwhile.", "Read the journal again.")
        limit = self._pty.longest_line()
        if limit and max(map(len, request.text.encode().split(b"\n"))) > limit:
            raise IcodeError(
                "LINE_TOO_LONG", f"The program reads lines of at most {limit} bytes now.", "Send shorter lines."
            )
        self._queue(keys.typed(request.text, bracketed=self.display.bracketed_paste))
        self.journal.add("delivery", request.message)

    def resize(self, columns: int, rows: int) -> None:
        if self.running and (columns, rows) != self.display.size:
            if self.display.backlog <= MAX_BACKLOG:
                self._pull(READ_SIZE)  # it was written for the old size
            self._pty.resize(columns, rows)
            self.display.resize(columns, rows)

    async def kill(self) -> None:
        await end_tree(self._pty.pid, self._pty.started_at, self._token)
        await self._ended.wait()

    async def _read(self, scope: trio.CancelScope, output_ended: trio.Event) -> None:
        pacer = Pacer.current()
        with scope:
            while (count := self._pull(SHORT_READ_SIZE if pacer.typing else READ_SIZE)) is not None:
                await self.display.wait_for_room()
                if pacer.typing and count >= FLOOD_READ:  # reading a flood takes as long as emulating a log
                    await pacer.wait_for_turn()
                else:
                    await self._pty.wait_readable()
        output_ended.set()

    def _pull(self, limit: int) -> int | None:
        """Takes the output that is ready, and says how much that was. None at its end."""
        data = self._pty.read(limit)
        if data:
            self.display.add_output(data)
            self._watch(data)
        return None if data is None else len(data)

    def _watch(self, output: bytes) -> None:
        """Journals the two signs that programs give without reporting anything."""
        if self._reporter not in (None, self._pty.pid) and self._reporter != self._pty.foreground():
            self._reporter = None
            self.journal.add("foreground", "")
        while self._awaited and b"\x1b" in output and (found := output.find(self._awaited[0])) >= 0:
            output = output[found + len(self._awaited.pop(0)) :]
            if not self._awaited:
                self.journal.add("cursor", "")

    async def _write(self) -> None:
        while True:
            if not self._input:
                await self._writer.park()
            written = await self._pty.write(bytes(self._input[:WRITE_SIZE]))
            del self._input[:written]
            await trio.lowlevel.checkpoint()

    def _queue(self, data: bytes) -> None:
        self._require_running()
        if len(self._input) + len(data) > MAX_INPUT:
            raise IcodeError("INPUT_FULL", "The program has not read 4 MiB of earlier input.", "Wait, or restart it.")
        self._input += data
        self._writer.unpark()

    def _require_running(self) -> None:
        if not self.running:
            raise IcodeError("SESSION_NOT_LIVE", f"The process of {self.session} has ended.", "Restart the session.")

    def _on_effect(self, effect: Reply | Status) -> None:
        if isinstance(effect, Status):
            self._reporter = self._pty.foreground()
            self.journal.add("status", effect.body[:MAX_STATUS])
        elif self.running and len(self._input) + len(effect.data) <= MAX_INPUT:
            self._queue(effect.data)
