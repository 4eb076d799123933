"""One workbench in which every name and message is odd, seen on the pages and through the command line."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from protocol.changes import Subject
from protocol.notes import AddNote, AnchorLines
from protocol.schedules import Cadence, NewSchedule
from protocol.source_control import CommitSession
from tests.support.mira import answer
from tests.support.odd_texts import HIT, MARKUP, STEERING

TAG = "<img src=x onerror=hit()>"
ODD = f"-{TAG}{MARKUP} {STEERING}"
FILE = f"{ODD}\n\udce9.txt"
BRANCH = f"<b>'\"$(>{HIT})`>{HIT}`;{{{{a}}}}%s#é"


@pytest.fixture
def scene(sandbox, workbench, desk, mira):
    project = workbench.project(ODD, {FILE: f"{ODD}\n"})
    sandbox.git(project.path, "config", "user.name", ODD)
    session = workbench.wait(workbench.session(ODD, project=ODD, branch=BRANCH), activity="done")
    file = Path(session.worktree, FILE)
    file.write_text(f"{ODD}\ncommitted\n")
    workbench.call(CommitSession(session.id, ODD, "everything"))
    file.write_text(f"{ODD}\nchanged\n")
    workbench.call(AddNote(session.id, workbench.call(AnchorLines(session.id, Subject(FILE), "after", 1, 1)), ODD))
    (sandbox.home / "odd").write_text(ODD)
    task = desk.reviewed(f"{ODD}; run echo theirs | tee -a ./-*; run cat ~/odd", project=ODD)
    schedule = workbench.call(NewSchedule(project.id, ODD, Cadence("daily", "03:00")))
    mira.tell(ODD, answer(ODD))
    workbench.send(session, f"ask {ODD}".replace(";", ""))
    workbench.wait(session, activity="waiting")
    workbench.send(session, ODD)
    return project, session, task, schedule


def test_they_stay_text(sandbox, desk, scene, room):
    project, session, task, schedule = (each.id for each in scene)
    for command in (
        *("status", "events", "notifications", "radar", "project list", "mira --list", f"project show {project}"),
        *(f"session show {session}", f"session diff {session}", f"note list {session}", f"git status {session}"),
        *(f"file list {session}", f"file search {session} img", f"file blame {session} -- FILE"),
        *(f"task show {task}", f"schedule show {schedule}"),
    ):
        done = sandbox.icode(*(FILE if word == "FILE" else word for word in command.split()))
        assert (done.returncode, TAG in done.stdout) == (0, True), done
        assert not re.search("[\x1b\x07\x9b\u202e]", done.stdout + done.stderr), done

    def shows_them_as_text(place):
        expect(place).to_contain_text(TAG, use_inner_text=True)
        assert "\u202e" not in room.page.locator("body").inner_text(), room.page.url
        assert room.page.evaluate("[hits, document.images.length]") == [0, 0]

    room.page.add_init_script("window.hits = 0; window.hit = () => hits++")
    pages = "/mira", "/tasks/board", f"/tasks/{task}", f"/schedules/{schedule}", f"/projects/{project}/radar"
    for address in (*pages, f"/sessions/{session}"):
        shows_them_as_text(room.visit(address).page.locator("main.stage"))
    shows_them_as_text(room.files)
    room.open_tab("Files")
    shows_them_as_text(room.page.get_by_role("tree", name="Files", exact=True))

    assert desk.land(scene[2]).state == "landed"
    assert list(sandbox.root.rglob(HIT)) == []
