"""A profile with many projects, live sessions and tasks."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar
from unittest.mock import patch

import psutil

from benchmarks.repository import large_repository
from benchmarks.scratch import scratch_profile
from benchmarks.task_history import fill_with_tasks
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.messages import Request
from protocol.profile import Profile
from protocol.projects import AddProject
from protocol.queue import MoveTask, ResumeQueue
from protocol.sessions import ListSessions, NewSession, Session
from protocol.settings import SetSetting
from protocol.system import StopCore
from protocol.tasks import NewTask
from protocol.undo import RemoveSession

T = TypeVar("T")

FILES = 20  # in each repository
OUTPUT_LINES = 1000  # that each agent has printed
AT_ONCE = 3  # sessions that are made or removed side by side
PATIENCE_SECONDS = 180


class Size(NamedTuple):
    projects: int
    sessions: int
    tasks: int
    passing_sessions: int  # made and removed
    reloads: int
    most_mebibytes: int

    def __str__(self) -> str:
        return f"{self.projects} projects, {self.sessions} sessions, {self.tasks:,} tasks"


SIZES = {"tenth": Size(2, 10, 1000, 50, 20, 220), "full": Size(20, 100, 10_000, 500, 200, 300)}


class Workload:
    def __init__(self, profile: Profile, size: Size) -> None:
        self.profile = profile
        self.size = size
        self.home = profile.home.parent
        self._install_agent()
        first = large_repository(self.home / "repository", FILES)
        copies = (shutil.copytree(first, self.home / f"project-{number}") for number in range(size.projects))
        self._projects = [self.call(AddProject(str(copy))).id for copy in copies]
        self._start_tasks(running := size.sessions // 10)
        self._side_by_side(self._new_session, size.sessions - running)
        self.sessions = [session.id for session in self.until_all_work() if not session.task]

    def call(self, request: Request[T]) -> T:
        with Client.connect(Endpoint.core(self.profile)) as core:
            return core.call(request)

    def daemon(self, endpoint: Callable[[Profile], Endpoint]) -> psutil.Process:
        card = endpoint(self.profile).read_card()
        assert card
        return psutil.Process(card.pid)

    def stop_core(self) -> None:
        core = self.daemon(Endpoint.core)
        self.call(StopCore())
        until(lambda: not Endpoint.core(self.profile).is_held_by(core.pid))

    def order(self, session: str, what: str) -> None:
        """See agent.sh."""
        (self.home / "orders" / session).write_text(f"{what}\n")

    def make_and_remove_sessions(self, count: int) -> None:
        self._side_by_side(lambda number: self.call(RemoveSession(self._new_session(number).id, stop=True)), count)

    def until_all_work(self) -> list[Session]:
        def working() -> list[Session]:
            found = [session for session in self.call(ListSessions()) if session.activity == "working"]
            return found if len(found) == self.size.sessions else []

        return until(working)

    def _install_agent(self) -> None:
        (self.home / "orders").mkdir()
        shutil.copy(Path(__file__).with_name("agent.sh"), self.home / "bin/claude")
        line = (
            "\x1b[32m●\x1b[0m \x1b[1mRead\x1b[0m(src/importer/rows_{0}.py) \x1b[2m{0} lines, nothing to change\x1b[0m\n"
        )
        (self.home / "output").write_text("".join(map(line.format, range(OUTPUT_LINES))), encoding="utf-8")

    def _start_tasks(self, running: int) -> None:
        """Those that run take every slot, so the queued ones wait."""
        self.stop_core()
        fill_with_tasks(self.profile, self._projects, self.size.tasks - running)
        self.call(SetSetting("tasks.slots", str(running)))
        for project in self._projects[:running]:
            self.call(MoveTask(self.call(NewTask(project, "Keep working", harness="claude")).id, 1))
        self.call(ResumeQueue())

    def _new_session(self, number: int) -> Session:
        return self.call(NewSession(self._projects[-1 - number % len(self._projects)], "claude"))

    def _side_by_side(self, work: Callable[[int], object], count: int) -> None:
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(work, range(count)))


@contextmanager
def workload(size: Size) -> Iterator[Workload]:
    """Its PATH holds only what it needs, so that no real agent is found and asked for its version."""
    with scratch_profile() as profile:
        (folder := profile.home.with_name("bin")).mkdir()
        for name in ("git", "sh", "cat", "mkfifo"):
            (folder / name).symlink_to(shutil.which(name) or name)
        profile.home.with_name(".profile").write_text(f"PATH={folder}\n")
        with patch.dict(os.environ, PATH=str(folder), SHELL="/bin/sh"):
            yield Workload(profile, size)


def until(check: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{check.__qualname__} did not come true")
        time.sleep(0.2)
    return found
