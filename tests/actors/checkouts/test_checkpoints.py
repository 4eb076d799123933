import os
import shutil
import subprocess
from pathlib import Path

from protocol.undo import ListCheckpoints, RewindSession
from tests.support import fake_agent
from tests.support.sandbox import eventually


def prompts(workbench, session):
    return [(each.reason, each.prompt) for each in workbench.call(ListCheckpoints(session.id))]


def test_each_turn_has_its_checkpoint_and_diff_and_a_rewind_can_be_undone(sandbox, workbench):
    turns = [
        "hold; write a.txt one",
        "write a.txt two; run git add . && git commit -qm Two",
        "write b.txt three; fail No",
    ]
    session = workbench.wait(workbench.session(turns[0]), activity="working")
    for turn in turns[1:]:
        workbench.send(session, turn)  # each goes out the moment that the one before has ended
    fake_agent.release(session.worktree)
    workbench.wait(session, activity="failed")

    _, one, two, three = found = sandbox.json("session", "checkpoints", session.id)
    assert [each["prompt"] for each in found] == [None, *turns]
    files = [sandbox.json("session", "diff", session.id, "--turn", each["id"])["files"] for each in (one, two, three)]
    assert [[(file["path"], file["status"]) for file in each] for each in files] == [
        [("a.txt", "added")],
        [("a.txt", "modified")],
        [("b.txt", "added")],
    ]
    shown = sandbox.icode("session", "diff", session.id, "--turn", two["id"]).stdout
    assert (turns[1] in shown, "-one\n+two\n" in shown) == (True, True)

    def state():
        texts = {path.name: path.read_text() for path in Path(session.worktree).glob("*.txt")}
        return texts, sandbox.git(session.worktree, "log", "-1", "--format=%s", session.branch)

    rewound = sandbox.json("session", "rewind", session.id, one["id"])
    assert state() == ({"a.txt": "one\n"}, "First commit")
    sandbox.json("session", "rewind", session.id, rewound["undo"]["id"])
    assert state() == ({"a.txt": "two\n", "b.txt": "three\n"}, "Two")


def test_no_rewind_in_a_turn_and_an_interrupted_turn_counts(workbench):
    session = workbench.wait(workbench.session("write a.txt one; ask Which?"), activity="waiting")
    [start] = workbench.call(ListCheckpoints(session.id))
    assert workbench.refusal(RewindSession(session.id, start.id)).code == "SESSION_BUSY"
    workbench.type(session, "\x1b")
    workbench.wait(session, activity="idle")
    assert prompts(workbench, session) == [("start", None), ("turn", "write a.txt one; ask Which?")]


def test_a_turn_that_ends_with_no_core_and_a_command_that_exits_get_theirs(sandbox, workbench):
    sandbox.config('[harness.tool]\ncommand = ["touch", "{prompt}"]\n')
    agent, command = workbench.wait(workbench.session("hold"), tool="Bash"), workbench.session("made", "tool")
    workbench.kill_core()
    fake_agent.release(agent.worktree)
    for session, prompt in ((agent, "hold"), (command, "made")):
        workbench.wait(session, activity="done")
        assert prompts(workbench, session) == [("start", None), ("turn", prompt)]


def test_switched_off_they_are_still_taken_by_hand_and_before_a_rewind(sandbox, workbench):
    workbench.set(checkpoints="false")
    session = workbench.wait(workbench.session("write a.txt one"), activity="done")
    assert prompts(workbench, session) == []
    workbench.call(RewindSession(session.id, sandbox.json("session", "checkpoint", session.id)["id"]))
    assert prompts(workbench, session) == [("manual", None), ("rewind", None)]


def test_a_checkpoint_that_fails_is_told_and_holds_up_nothing(workbench):
    session = workbench.wait(workbench.session("hello"), activity="done")
    workbench.call(ListCheckpoints(session.id))
    Path(workbench.project().path, ".git/worktrees", session.id, "index").write_text("damaged")
    workbench.send(session, "one")
    workbench.send(session, "two")
    workbench.wait(session, detail="Finished: two")
    eventually(lambda: "checkpoint was not taken" in (workbench.show(session).notice or ""))


def test_a_rewind_that_a_crash_cut_short_is_a_need_and_can_be_finished(sandbox, workbench):
    os.mkfifo(gate := sandbox.root / "gate")
    (armed := sandbox.root / "armed").touch()
    wait_once = f'case "$*" in *checkout-index*) rm {armed} 2>/dev/null && exec cat {gate};; esac'
    sandbox.script("git", f'{wait_once}\nexec {shutil.which("git")} "$@"')
    session = workbench.wait(workbench.session("write README.md changed"), activity="done")
    start, _ = workbench.call(ListCheckpoints(session.id))
    with subprocess.Popen([*sandbox.command, "session", "rewind", session.id, start.id]), gate.open("w"):
        workbench.kill_core()

    [(kind, _, summary)] = eventually(workbench.needs)
    assert (kind, start.id in summary) == ("half_rewound", True)
    sandbox.git(session.worktree, "add", "--all")
    workbench.call(RewindSession(session.id, start.id))
    assert (workbench.needs(), Path(session.worktree, "README.md").read_text()) == ([], "# A project\n")


def test_a_file_that_no_checkpoint_can_hold_outlasts_a_rewind_which_says_so(workbench):
    session = workbench.wait(workbench.session("run truncate -s 51M big.bin"), activity="done")
    start, turn = workbench.call(ListCheckpoints(session.id))
    [note] = workbench.call(RewindSession(session.id, start.id)).notes
    assert (turn.too_large, "big.bin" in note, Path(session.worktree, "big.bin").exists()) == (["big.bin"], True, True)
