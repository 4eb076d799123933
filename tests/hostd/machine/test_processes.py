import os
import signal
import subprocess

import psutil
import pytest

from hostd.machine import processes
from hostd.machine.birth import birth_of
from hostd.machine.processes import end_tree, runs


class Tree:
    """A shell script in a session of its own. Each of its processes prints its pid when it is ready."""

    def __init__(self, script, count, **variables):
        self.root = subprocess.Popen(
            ["bash", "-c", script], stdout=subprocess.PIPE, env=os.environ | variables, start_new_session=True
        )
        self.identity = self.root.pid, birth_of(psutil.Process(self.root.pid))
        with self.root.stdout as lines:
            pids = [int(lines.readline()) for _ in range(count)]
        self.members = [(pid, birth_of(psutil.Process(pid))) for pid in pids]

    def running(self):
        return [member for member in self.members if runs(*member)]


SLEEPER = "sh -c 'echo $$; exec sleep 600'"
DETACHED = "python3 -c 'import os, time; os.setsid(); print(os.getpid(), flush=True); time.sleep(600)'"


async def test_descendants_and_orphans_of_the_session_end_and_the_root_is_not_reaped():
    tree = Tree(f"({SLEEPER} &); {DETACHED} & echo $$; exec sleep 600", 3)
    await end_tree(*tree.identity)
    assert tree.running() == []
    assert tree.root.wait() in (-signal.SIGHUP, -signal.SIGTERM)


async def test_what_ignores_the_polite_signals_is_killed(monkeypatch):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.2)
    tree = Tree(f"(trap '' HUP TERM; exec {DETACHED}) & echo $$; wait", 2)
    await end_tree(*tree.identity)
    assert tree.running() == []
    tree.root.wait()


async def test_a_stopped_process_gets_to_clean_up():
    tree = Tree("trap 'exit 7' HUP TERM; echo $$; while :; do :; done", 1)
    tree.root.send_signal(signal.SIGSTOP)
    await end_tree(*tree.identity)
    assert tree.root.wait() == 7


@pytest.mark.parametrize("reaped", [False, True])
async def test_the_session_and_marked_daemons_end_after_the_root_has_exited(reaped):
    tree = Tree(f"{SLEEPER} & {DETACHED} &", 2, ICODE_TOKEN="ours")
    other = Tree(SLEEPER, 1, ICODE_TOKEN="ours too")
    os.waitid(os.P_PID, tree.root.pid, os.WEXITED | (0 if reaped else os.WNOWAIT))
    await end_tree(*tree.identity, marker="ours")
    assert tree.running() == []
    assert other.running()
    await end_tree(*other.identity)
    tree.root.wait(), other.root.wait()


async def test_a_later_process_with_the_same_pid_is_left_alone():
    tree = Tree(f"{SLEEPER} & echo $$; wait", 2)
    pid, started_at = tree.identity
    assert not runs(pid, started_at - 60)
    await end_tree(pid, started_at - 60)
    assert len(tree.running()) == 2
    await end_tree(pid, started_at)
    tree.root.wait()
