"""The ConPTY back end under the host's terminal, over a stand-in for pywinpty 3.1 and for the job object.

The stand-in has the library's signatures and habits. It shows that our side is sound, not what Windows does.
"""

import gc
import queue
import runpy
import sys
import threading
import weakref
from pathlib import Path
from types import SimpleNamespace

import pytest
import trio

import hostd.terminal
from hostd.terminal.terminal import Terminal
from protocol.errors import IcodeError
from protocol.host import Spawn

NO_SUCH_PID = 2**22 + 2
PREAMBLE = "\x1b[1t\x1b[c\x1b[?1004h\x1b[?9001h"


class WinptyError(Exception):
    pass


class Program:
    """The far side of a pseudoconsole."""

    def __init__(self):
        self.output = queue.SimpleQueue()  # the library reads ahead without a limit
        self.typed, self.sizes = [], []
        self.exited, self.code = threading.Event(), None

    def exit(self, code, *, then=""):
        """The output ends with an empty read or an error. With None, a child keeps it open."""
        self.code = code
        self.exited.set()
        if then is not None:
            self.output.put(then)


class Windows:
    def __init__(self):
        self.programs, self.consoles = [], weakref.WeakSet()
        self.failure = None
        system = self

        class PTY:
            def __init__(self, cols, rows, backend=None):
                assert backend == 0
                self.pid, self._eof, self._program = None, False, Program()
                self._program.sizes.append((cols, rows))
                system.consoles.add(self)

            def spawn(self, appname, cmdline=None, cwd=None, env=None):
                if system.failure:
                    raise system.failure
                self._program.started = appname, cmdline, cwd, env
                self._program.output.put(PREAMBLE)
                system.programs.append(self._program)
                self.pid = NO_SUCH_PID
                return True

            def read(self, blocking=False):
                assert blocking
                item = "" if self._eof else self._program.output.get()
                if isinstance(item, Exception):
                    raise WinptyError(*item.args)
                self._eof = not item
                return item.replace("\0", "")

            def write(self, to_write):
                if self._program.exited.is_set():
                    raise WinptyError("The pipe is being closed.")
                self._program.typed.append(to_write)
                return len(to_write.encode())

            def set_size(self, cols, rows):
                self._program.sizes.append((cols, rows))

            def iseof(self):
                return self._eof

            def cancel_io(self):
                self._program.output.put(WinptyError("The I/O operation has been aborted."))
                return True

        class Job:
            def __init__(self, pid, *, tethered):
                assert tethered
                self._program = system.programs[-1]

            def wait(self):
                self._program.exited.wait()
                return self._program.code

        self.modules = {
            "winpty": SimpleNamespace(PTY=PTY, WinptyError=WinptyError, Backend=SimpleNamespace(ConPTY=0)),
            "hostd.machine.jobs": SimpleNamespace(Job=Job),
        }


@pytest.fixture
def windows():
    system = Windows()
    yield system
    for program in system.programs:
        program.exit(1)


@pytest.fixture
async def start(sandbox, windows, nursery, monkeypatch):
    with monkeypatch.context() as patch:
        for name, module in windows.modules.items():
            patch.setitem(sys.modules, name, module)
        conpty = runpy.run_path(str(Path(hostd.terminal.__file__).with_name("conpty.py")))
    backend = await conpty["open_backend"](nursery)
    (sandbox.bin / "agent.exe").touch()

    async def start(*arguments, name="agent", cwd=sandbox.home):
        request = Spawn("s", (name, *arguments), str(cwd), {"Path": str(sandbox.bin), "b": "2\n", "A": "é"})
        terminal = Terminal(request, 1, await backend.spawn(request))
        nursery.start_soon(terminal.run)
        return terminal, windows.programs[-1]

    return start


async def until(check):
    with trio.fail_after(60):
        while not check():
            await trio.sleep(0.005)


async def test_the_program_gets_its_command_line_folder_and_variables(sandbox, start):
    _, program = await start("a b", 'say "hi"\\', "")
    block = f"A=é\0B=2\n\0PATH={sandbox.bin}\0"
    assert program.started == (str(sandbox.bin / "agent.exe"), r'"a b" "say \"hi\"\\" ""', str(sandbox.home), block)


async def test_the_question_that_holds_up_its_start_is_answered_with_nobody_attached(start):
    _, program = await start()
    await until(lambda: program.typed)
    assert program.typed[0].startswith("\x1b[?")
    assert program.typed[0].endswith("c")


async def test_no_viewer_is_asked_for_keys_in_the_form_of_windows(start, nursery):
    terminal, program = await start()
    seen = []

    async def view(item):
        seen.append(getattr(item, "data", b""))

    nursery.start_soon(terminal.show, view)
    await until(lambda: seen)
    program.output.put("\x1b[?9001hready")
    await until(lambda: b"ready" in b"".join(seen))
    assert b"9001" not in b"".join(seen)


async def test_characters_are_written_whole_however_they_were_cut(start):
    terminal, program = await start()
    await until(lambda: program.typed)
    text = "a" + "😀" * 10_000  # longer than one write, which ends inside one
    terminal.type(text.encode())
    await until(lambda: "".join(program.typed[1:]) == text)
    terminal.resize(100, 30)
    assert program.sizes[-1] == (100, 30)


@pytest.mark.parametrize("end", ["", WinptyError("Standard out reached EOF"), None], ids=["empty", "error", "never"])
async def test_all_output_comes_before_the_exit_and_the_console_is_let_go(start, windows, end):
    terminal, program = await start()
    program.output.put("\0")  # which is an empty read, but no end
    for _ in range(40):
        program.output.put("文 line\r\n" * 2000)
    program.output.put("last words")
    program.exit(0xC000013A, then=end)
    terminal.type(b"too late")
    await until(lambda: not terminal.running)
    assert terminal.info().exit_code == 0xC000013A
    assert (await terminal.display.text()).text.rstrip().endswith("文 line\nlast words")
    await until(lambda: (gc.collect(), not windows.consoles)[1])


async def test_more_terminals_than_trio_has_threads(start):
    started = [await start() for _ in range(45)]
    await until(lambda: all(program.typed for _, program in started))


async def test_what_cannot_start_says_why(sandbox, start, windows):
    async def why(**options):
        with pytest.raises(IcodeError) as refused:
            await start(**options)
        assert refused.value.code == "SPAWN_FAILED"
        return refused.value.message

    assert await why(name="other") == "other could not be started: there is no program other."
    assert (await why(cwd=sandbox.home / "gone")).endswith("gone does not exist.")
    windows.failure = WinptyError("Access is denied.")
    assert await why() == "agent could not be started: Access is denied."
