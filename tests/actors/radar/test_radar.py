import json
import shutil
from pathlib import Path

import pytest

from actors.radar.rules import fitted, landing_order
from protocol.attention import GetOverview
from protocol.messages import to_json
from protocol.radar import Clash, Entry, ReadRadar
from protocol.supervisors import Supervise
from protocol.tasks import AcceptTask, ArchiveTask
from protocol.undo import RemoveSession, RepairSession
from tests.actors.agent_tools.test_tools import bridge_of
from tests.support import fake_agent
from tests.support.mira import act, answer
from tests.support.sandbox import eventually


def write(session, text, path="a.txt"):
    Path(session.worktree, path).parent.mkdir(exist_ok=True)
    Path(session.worktree, path).write_text(text)


@pytest.fixture
def shown(workbench):
    """Waits until the overview has these conflicts, with nobody asking the radar."""
    workbench.project(files={"a.txt": "one\n"})

    def shown(*sides):
        def check():
            found = [entry.sessions for entry in workbench.call(GetOverview()).conflicts]
            assert found == [[session.id for session in each] for each in sides]
            return True

        eventually(check)

    return shown


def test_conflicts_come_and_go_by_themselves(sandbox, workbench, shown):
    one, two = (workbench.session(harness="shell") for _ in range(2))
    write(one, "mine\n", "new/file")
    write(two, "yours\n", "new/file")
    shown((one, two))
    write(two, "mine\n", "new/file")
    shown()

    write(one, "mine\n")
    Path(workbench.project().path, "a.txt").write_text("base\n")
    sandbox.git(workbench.project().path, "commit", "--all", "-m", "Move on")
    shown((one,))
    workbench.call(RemoveSession(one.id, stop=True, discard=True))
    shown()


def test_the_command_has_the_truth_just_after_an_edit_or_a_start(sandbox, workbench, shown):
    one, two, free = (workbench.session(harness="shell") for _ in range(3))
    supervisor = workbench.call(Supervise(workbench.project().id, "claude"))
    for session in (one, two, supervisor):
        write(session, f"{session.id}\n")
    write(free, "x\n", "other")
    [entry] = sandbox.json("radar")
    assert (entry["sessions"], entry["files"], entry["base"]) == ([one.id, two.id], ["a.txt"], None)
    assert entry["clashes"] == [{"path": "a.txt", "kind": "content", "ours": [[1, 1]], "theirs": [[1, 1]]}]
    printed = sandbox.icode("radar", "repo").stdout
    assert f"a.txt  line 1 in {one.id}; line 1 in {two.id}" in printed
    assert f"1. {free.id}" in printed

    workbench.kill_core()
    write(two, "one\n")
    write(free, "three\n")
    assert [entry["sessions"] for entry in sandbox.json("radar", "repo")] == [[one.id, free.id]]
    assert sandbox.refusal("radar", "--tell", one.id)["code"] == "NOT_AN_AGENT"
    assert sandbox.refusal("radar", "nowhere")["code"] == "PROJECT_NOT_FOUND"


def test_a_missing_worktree_is_a_blind_spot_until_it_is_repaired(sandbox, workbench, shown):
    one, two = (workbench.session(harness="shell") for _ in range(2))
    write(one, "mine\n")
    sandbox.json("session", "stop", two.id)
    shutil.rmtree(two.worktree)
    assert [spot.session for spot in eventually(lambda: workbench.call(GetOverview()).blind_spots)] == [two.id]
    assert f"cannot tell all about {two.id}" in sandbox.icode("radar", "--json").stderr
    workbench.call(RepairSession(two.id))
    write(two, "yours\n")
    shown((one, two))
    eventually(lambda: not workbench.call(GetOverview()).blind_spots)


def test_agents_and_mira_ask_and_an_agent_is_told(sandbox, desk, mira, shown):
    direct = desk.bench.wait(desk.bench.session(), activity="idle")
    task = desk.working()
    session = desk.session(task)
    assert sandbox.refusal("radar", "--tell", direct.id)["code"] == "NO_CONFLICT"
    write(direct, "direct\n")
    write(session, "of\nthe task\n")
    with bridge_of(session) as tools:
        [conflict] = json.loads(tools.use("get_conflicts"))["conflicts"]
    assert (conflict["ours"]["task"], conflict["theirs"]["session"]) == (task.id, direct.id)
    assert conflict["files"] == [{"path": "a.txt", "kind": "content", "our_lines": "1-2", "their_lines": "1"}]
    mira.tell("Any conflicts?", answer("Looking", act("read_conflicts")), answer("One"))
    assert mira.data("results")[0]["result"]["landing_order"] == [direct.id, task.id]

    sandbox.json("radar", "--tell", direct.id)
    [prompt] = eventually(lambda: fake_agent.prompts(direct.worktree))
    assert f'{session.branch}:\n- "a.txt": line 1 in yours; lines 1–2 in theirs' in prompt

    desk.release(task)
    desk.call(AcceptTask(desk.wait(task, stage="review").id))
    desk.call(ArchiveTask(task.id))
    shown()
    assert [party.session for party in desk.call(ReadRadar()).parties] == [direct.id]


def test_the_landing_order_is_stable_and_puts_the_least_conflicting_first():
    pairs = [Entry("p", list(pair), [], []) for pair in ("ab", "ac", "dz")]
    assert landing_order(list("eabcd"), [*pairs, Entry("p", ["e"], [], [], "refs/heads/main")]) == list("dbcae")


def test_files_give_way_before_entries_do():
    paths = [f"{'é' * 200}{number}" for number in range(100)]
    entries = [Entry("p", ["a", "b"], paths, [Clash(path, "content", [(1, 2)] * 20) for path in paths])] * 50
    for room, count in ((500_000, 50), (50_000, 12)):
        kept = fitted(entries, 100, room)
        assert len(json.dumps(to_json(kept))) <= room
        assert [len(entry.files) + entry.more_files for entry in kept] == [100] * count
