"""Notes on their way to a session or a task, and the steps that wait for a turn to end."""

from pathlib import Path

import pytest

from protocol.changes import REVIEW, ListChanges, Scope, Subject
from protocol.notes import (
    MAX_ALL_CHARACTERS,
    MAX_NOTE_CHARACTERS,
    AddNote,
    AnchorLines,
    EditNote,
    ListNotes,
    ListViewed,
    MarkViewed,
    RemoveNotes,
    SendNotes,
)
from protocol.sessions import CancelMessage, StopSession
from protocol.steps import OnFiles, Reset, TakeStep, Update
from protocol.tasks import CancelTask, RejectTask
from protocol.undo import ForgetSession, ListCheckpoints
from tests.support import fake_agent
from tests.support.sandbox import eventually


@pytest.fixture
def note(workbench):
    def add(session, text="Why?"):
        Path(session.worktree, "a.txt").write_text("one\ntwo\n")
        anchor = workbench.call(AnchorLines(session.id, Subject("a.txt"), "after", 2, 2))
        return workbench.call(AddNote(session.id, anchor, text))

    return add


@pytest.fixture
def fates(workbench):
    return lambda session: [(each.status, each.reason) for each in workbench.call(ListNotes(session.id))]


def test_held_notes_outlive_the_core_and_arrive_once(workbench, note, fates):
    session = workbench.wait(workbench.session("hold"), activity="working")
    first = note(session)
    workbench.call(SendNotes(session.id))
    assert fates(session) == [("held", "The agent is working.")]
    assert workbench.refusal(SendNotes(session.id)).code == "NO_NOTES"
    assert workbench.call(ListChanges(session.id, REVIEW)).files == []
    workbench.kill_core()
    fake_agent.release(session.worktree)
    eventually(lambda: fates(session) == [("delivered", "")])
    assert sum("a.txt:2" in prompt for prompt in fake_agent.prompts(session.worktree)) == 1
    assert workbench.call(EditNote(session.id, first.id[:9], "Why not?")).status == "draft"


def test_notes_that_never_arrived_say_so_or_are_drafts_again(workbench, note, fates):
    session = workbench.wait(workbench.session("hold"), activity="working")
    note(session)
    workbench.call(SendNotes(session.id))
    workbench.call(CancelMessage(session.id, workbench.show(session).messages[0].id))
    assert fates(session) == [("draft", "")]
    workbench.call(SendNotes(session.id))
    workbench.call(StopSession(session.id))
    assert fates(session) == [("unconfirmed", "The session ended before it was typed.")]
    note(session, "Another")
    assert workbench.refusal(SendNotes(session.id)).code == "SESSION_NOT_LIVE"
    assert fates(session)[1] == ("draft", "")


def test_the_longest_notes_are_listed_and_sent_and_no_way_leads_past_their_limit(workbench, note):
    session = workbench.wait(workbench.session("hold"), activity="working")
    longest = "😀" * MAX_NOTE_CHARACTERS
    short = note(session)
    anchor = workbench.call(AnchorLines(session.id, Subject("a.txt"), "after", 1, 1))
    add = AddNote(session.id, anchor, longest)
    added = [workbench.call(add) for _ in range(MAX_ALL_CHARACTERS // MAX_NOTE_CHARACTERS - 1)]
    workbench.call(RemoveNotes(session.id, [added[-1].id]))
    workbench.call(add)
    for request in add, EditNote(session.id, short.id, longest), RemoveNotes(session.id, [added[-1].id], undo=True):
        assert workbench.refusal(request).code == "TOO_MANY_NOTES"

    assert [each.id for each in workbench.call(SendNotes(session.id))] == [short.id, added[0].id, added[1].id]
    assert [each.status for each in workbench.call(ListNotes(session.id))] == ["held"] * 3 + ["draft"] * (
        len(added) - 2
    )


def test_a_shell_is_never_sent_notes_and_they_go_with_their_session(workbench, note):
    session = workbench.session(harness="shell")
    note(session)
    workbench.call(MarkViewed(session.id, "abc"))
    assert workbench.call(ListViewed(session.id)) == ["abc"]
    assert workbench.refusal(SendNotes(session.id)).code == "NO_AGENT"
    assert workbench.refusal(AnchorLines(session.id, Subject("a.txt"), "after", 1, 1, "old")).code == "DIFF_CHANGED"
    assert workbench.call(ForgetSession(session.id, stop=True)).state == "removed"


@pytest.mark.parametrize("cancelled", [False, True])
def test_notes_on_a_task_are_its_next_attempt(desk, note, fates, cancelled):
    desk.setting("tasks.slots", 1)
    task = desk.reviewed()
    other, session = desk.working(), desk.session(task)
    note(session)
    desk.call(SendNotes(session.id))
    assert fates(session) == [("held", "The task waits for a slot.")]
    if cancelled:
        desk.call(CancelTask(task.id))
        assert fates(session) == [("draft", "")]
    else:
        desk.release(other)
        desk.wait(task, stage="review", tries=2)
        assert fates(session) == [("delivered", "")]


def test_a_rejection_is_a_review(desk):
    task = desk.reviewed()
    desk.call(RejectTask(task.id, "write b.txt more", rework=True))
    session = desk.wait(task, stage="review", tries=2).session
    assert [file.path for file in desk.call(ListChanges(session, REVIEW)).files] == ["b.txt"]


def test_a_move_waits_for_the_turn_and_is_no_part_of_the_next(sandbox, workbench):
    session = workbench.wait(workbench.session("write mine x; hold"), activity="working")
    primary = workbench.project().path
    Path(primary, "theirs").touch()
    sandbox.git(primary, "add", "theirs")
    sandbox.git(primary, "commit", "-m", "Theirs")
    assert {workbench.refusal(TakeStep(session.id, step)).code for step in (Update(), Reset("hard", "HEAD"))} == {
        "SESSION_BUSY"
    }
    eventually(Path(session.worktree, "mine").exists)
    workbench.call(TakeStep(session.id, OnFiles("stage", ["mine"])))
    fake_agent.release(session.worktree)
    workbench.wait(session, activity="done")

    workbench.call(TakeStep(session.id, Update()))
    workbench.send(session, "write later x")
    eventually(lambda: workbench.call(ListCheckpoints(session.id))[-1].prompt == "write later x")
    turn = Scope("turn", workbench.call(ListCheckpoints(session.id))[-1].id)
    assert [file.path for file in workbench.call(ListChanges(session.id, turn)).files] == ["later"]
