"""Tabs and unsaved texts, as the core keeps them."""

import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from attrs import evolve

from actors.files import desk as rules
from protocol.editor import CloseTabs, KeepText, OpenTab, Origin, ReadText, SettleText, ShowEditor
from protocol.files import Change, ChangeFiles, UndoChange
from protocol.undo import ForgetSession, ListLanded, RemoveSession, RestoreSession
from tests.support.sandbox import eventually


@pytest.fixture
def session(workbench):
    return workbench.wait(workbench.session(harness="shell"), state="live")


@pytest.fixture
def editor(sandbox, workbench, session):
    class Editor:
        def read(self, path="README.md"):
            [text] = sandbox.client().subscribe(ReadText(session.id, path))
            return text

        def type(self, data, path="README.md", origin=None, writer="one", **more):
            workbench.call(KeepText(session.id, path, writer, origin or self.read(path).origin, data, **more))

        def tabs(self):
            return {tab.path: tab.unsaved for tab in workbench.call(ShowEditor(session.id)).tabs}

    return Editor()


def test_an_unsaved_text_outlasts_a_crash_and_typing_it_back_makes_it_clean(workbench, editor):
    first = editor.read()
    editor.type(b"typed")
    workbench.kill_core()
    assert (editor.tabs(), editor.read().data) == ({"README.md": True}, b"typed")
    editor.type(first.data)
    assert editor.tabs() == {"README.md": False}


def test_what_is_typed_during_a_save_follows_from_it_but_another_windows_text_does_not(workbench, session, editor):
    origin, save = editor.read().origin, SettleText(session.id, "README.md", "save")
    for data in (b"a", b"ab"):
        editor.type(data, origin=origin)
        workbench.call(save)
    editor.type(b"stale", origin=origin, writer="two")
    assert workbench.refusal(save).code == "CHANGED_ON_DISK"
    assert (Path(session.worktree, "README.md").read_text(), editor.read().data) == ("ab", b"stale")


def test_a_window_that_took_an_unsaved_text_types_on_after_its_save(workbench, session, editor):
    editor.type(b"a")
    taken, save = editor.read(), SettleText(session.id, "README.md", "save")
    workbench.call(save)
    editor.type(b"ab", origin=taken.origin, writer="two", follows=taken.follows)
    workbench.call(save)
    assert Path(session.worktree, "README.md").read_text() == "ab"


def test_a_late_text_replaces_no_newer_one(workbench, session, editor):
    origin = editor.read().origin
    editor.type(b"an hour of work", revision=9)
    editor.type(b"an h", revision=4)
    editor.type(b"from elsewhere", origin=origin, writer="two")
    assert editor.read().data == b"an hour of work"
    workbench.call(SettleText(session.id, "README.md", "save"))
    assert workbench.refusal(CloseTabs(session.id, ["README.md"])).code == "UNSAVED_TEXT"
    assert not workbench.call(SettleText(session.id, "README.md", "swap")).tabs[0].contested
    assert editor.read().data == b"from elsewhere"


def test_typing_goes_on_while_a_save_waits_for_git(sandbox, workbench, session, editor):
    os.mkfifo(gate := sandbox.root / "gate")
    repository = Path(workbench.project().path)
    (hook := repository / ".git/hooks/post-merge").write_text(f"#!/bin/sh\ncat {gate}\n")
    hook.chmod(0o755)
    sandbox.git(repository, "commit", "--allow-empty", "-m", "More")
    editor.type(b"a")
    with ExitStack() as stack:
        stack.enter_context(subprocess.Popen([*sandbox.command, "git", "update", session.id]))
        with gate.open("w"):
            stack.enter_context(subprocess.Popen([*sandbox.command, "file", "save", session.id, "README.md"]))
            for length in range(2, 200):
                editor.type(last := b"a" * length, revision=length)
    workbench.call(SettleText(session.id, "README.md", "save"))
    assert Path(session.worktree, "README.md").read_bytes() == last


def test_auto_save_stops_at_a_change_on_disk(sandbox, session, editor):
    sandbox.config("[files]\nauto_save = true\n")
    (other := Path(session.worktree, "other")).touch()
    origin = editor.read().origin
    Path(session.worktree, "README.md").write_text("the agent's")
    editor.type(b"mine", origin=origin)
    editor.type(b"later", "other")
    eventually(lambda: other.read_text() == "later")
    assert (Path(session.worktree, "README.md").read_text(), editor.tabs()["README.md"]) == ("the agent's", True)


def test_no_step_drops_an_unsaved_text(workbench, session, editor):
    editor.type(b"typed")
    workbench.call(ChangeFiles(session.id, Change("create", "other")))
    workbench.call(ChangeFiles(session.id, Change("delete", "README.md")))
    for request in (
        CloseTabs(session.id, ["README.md"]),
        OpenTab(session.id, "README.md", encoding="cp1252"),
        ChangeFiles(session.id, Change("move", "other", "README.md")),
    ):
        assert workbench.refusal(request).code == "UNSAVED_TEXT"
    workbench.call(UndoChange(session.id))
    workbench.call(ChangeFiles(session.id, Change("move", "README.md", "docs/a.md")))
    workbench.call(SettleText(session.id, "docs/a.md", "save"))
    assert (editor.tabs(), Path(session.worktree, "docs/a.md").read_text()) == ({"docs/a.md": False}, "typed")


def test_an_unsaved_text_is_uncommitted_work(sandbox, workbench, session, editor):
    sandbox.git(session.worktree, "commit", "--allow-empty", "-m", "Work")
    sandbox.git(workbench.project().path, "merge", session.branch)
    assert [each.id for each in workbench.call(ListLanded(session.project))] == [session.id]
    editor.type(b"typed")
    refusal = workbench.refusal(RemoveSession(session.id, stop=True))
    assert (refusal.code, refusal.details["unsaved"]) == ("WORKTREE_DIRTY", ["README.md"])
    assert workbench.call(ListLanded(session.project)) == []
    assert workbench.refusal(ForgetSession(session.id, stop=True)).code == "CONFIRMATION_REQUIRED"
    workbench.call(RemoveSession(session.id, stop=True, discard=True))
    workbench.call(RestoreSession(session.id))
    assert editor.read().data == b"typed"


def test_an_undo_that_can_never_work_does_not_bar_the_earlier_ones(workbench, session):
    for name in ("a", "b"):
        workbench.call(ChangeFiles(session.id, Change("create", name)))
    Path(session.worktree, "b").unlink()
    assert workbench.refusal(UndoChange(session.id)).code == "FILE_NOT_FOUND"
    assert workbench.call(UndoChange(session.id)).summary == "Moved a to the trash."
    assert workbench.refusal(UndoChange(session.id)).code == "NOTHING_TO_UNDO"


DRAFT = rules.Draft("id", "unsaved", "writer", Origin("v", "old"), 1, "new")


def paths(desk):
    return [tab.path for tab in desk.tabs]


def test_a_fleeting_tab_gives_way_until_it_is_typed_in():
    desk = rules.opened(rules.opened(rules.opened(rules.Desk(), "a"), "b", fleeting=True), "c", fleeting=True)
    assert paths(desk) == ["a", "c"]
    desk = rules.opened(rules.typed(desk, "c", DRAFT, ""), "d", fleeting=True)
    assert (paths(desk), rules.view(rules.closed(desk, ["d"])).active) == (["a", "c", "d"], "c")


def test_beyond_the_limit_the_oldest_saved_tab_closes():
    desk = rules.typed(rules.opened(rules.Desk(), "unsaved"), "unsaved", DRAFT, "")
    for number in range(2 * rules.MAX_TABS):
        desk = rules.opened(desk, str(number))
    assert paths(desk) == ["unsaved", *map(str, range(rules.MAX_TABS + 1, 2 * rules.MAX_TABS))]


def test_typing_the_old_text_back_during_a_save_is_an_edit():
    desk = rules.saving(rules.typed(rules.Desk(), "a", DRAFT, ""), "a")
    desk = rules.typed(desk, "a", evolve(DRAFT, id="back", revision=2, digest="old"), "")
    assert rules.after_save(desk, "a", DRAFT, Origin("v2", "new")).unsaved["a"].id == "back"
    assert rules.after_save(desk, "a", DRAFT, DRAFT.origin, "It failed.").unsaved == {}


def test_each_windows_text_is_kept_and_comes_round():
    desk, shown = rules.Desk(), []
    for name in "abc":
        desk = rules.typed(desk, "file", evolve(DRAFT, id=name, writer=name, digest=name), "")
    for _ in range(3):
        shown.append((desk := rules.swapped(desk, "file")).unsaved["file"].id)
    assert shown == ["b", "c", "a"]
