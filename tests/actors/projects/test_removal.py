import os
import signal
from pathlib import Path

from protocol.attention import GetOverview
from protocol.projects import AddProject, ListProjects, RemoveProject, SetProject
from protocol.sessions import ListSessions, StopSession
from tests.support.sandbox import eventually


def test_removal_is_refused_while_a_session_may_be_live_and_deletes_nothing(sandbox, workbench):
    project, session = workbench.project(), workbench.session(harness="shell")
    assert workbench.refusal(RemoveProject(project.id)).code == "SESSION_LIVE"
    workbench.call(StopSession(session.id))

    os.kill(sandbox.pid("host"), signal.SIGSTOP)
    assert workbench.refusal(RemoveProject(project.id)).code == "HOST_UNREACHABLE"
    os.kill(sandbox.pid("host"), signal.SIGCONT)
    eventually(lambda: not workbench.call(GetOverview()).hung_host)

    workbench.call(RemoveProject(project.id))
    assert (workbench.call(ListProjects()), workbench.call(ListSessions())) == ([], [])
    assert Path(session.worktree, "README.md").exists()
    assert workbench.call(AddProject(session.worktree)).id == project.id
    assert [each.id for each in workbench.call(ListSessions())] == [session.id]


def test_the_home_page_goes_by_pins_then_by_real_work(workbench):
    first, second, third = (workbench.project(name) for name in ("first", "second", "third"))
    session = workbench.wait(workbench.session("hello", project="first"), activity="done")
    worked = workbench.call(GetOverview()).projects[0].project.last_active
    workbench.call(SetProject(second.id, "pinned", "true"))
    workbench.kill_core()
    workbench.screen(session)

    rows = workbench.call(GetOverview()).projects
    assert [row.project.id for row in rows] == [second.id, first.id, third.id]
    assert [(row.live, row.done, row.project.last_active) for row in rows[1:]] == [(1, 1, worked), (0, 0, None)]
