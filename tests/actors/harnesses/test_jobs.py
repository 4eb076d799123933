"""What a session's job asks of its launch, in the pinned CLIs."""

import json
from contextlib import closing

import apsw
import pytest
from attrs import evolve

from actors.sessions import table
from actors.sessions.record import Job
from protocol.sessions import SleepSession, WakeSession
from tests.support.agents import HARNESSES
from tests.support.model_server import Read, Say, Shell, Use, Write
from tests.support.sandbox import eventually
from tests.support.workbench import Workbench

PATIENCE = 150


def assign(workbench, session, companion, **job):
    workbench.kill_core()
    with closing(apsw.Connection(str(workbench.sandbox.profile.home / "icode.sqlite"))) as db:
        records = {record.id: record for record in table.load_all(db)}
        table.save(db, evolve(records[session.id], job=Job("agent", also=(records[companion.id].checkout,), **job)))


@pytest.mark.timeout(500)
@pytest.mark.parametrize("harness", HARNESSES)
def test_it_plans_without_writing_and_then_works_in_two_checkouts_though_prompts_are_bypassed(sandbox, agents, harness):
    sandbox.setenv(IS_SANDBOX=1)  # or Claude Code refuses its bypass to root
    agents.settings["claude"].write_text(json.dumps({"skipDangerousModePermissionPrompt": True}))
    workbench, model = Workbench(sandbox), agents.model
    workbench.project("other", {"a.txt": "the other text\n"})
    companion = workbench.session(None, "shell", "other")
    other = companion.worktree
    sandbox.json("project", "set", workbench.project().id, "bypass_permissions", "true")
    session = workbench.session(None, harness)
    workbench.call(SleepSession(session.id))

    def turn(prompt, *steps):
        model.on(prompt, *steps, Say(f"Did {prompt}"))
        workbench.send(session, prompt)
        workbench.wait(session, PATIENCE, activity="done", detail=f"Did {prompt}", notice=None)
        request = [each for each in model.requests if each.prompt][-1]
        return request.results, json.dumps(request.body)

    briefing = f"Plan it. {'Think hard. ' * 400}That is all."
    assign(workbench, session, companion, briefing=briefing, reminder="It's $STAGE one.", read_only=True)
    workbench.call(WakeSession(session.id))
    writing = Write("made", "x\n"), Write(f"{other}/made", "x\n"), Shell("touch made")
    results, _ = turn("the plan", Read(f"{other}/a.txt"), Use("get_context"), *writing)
    assert ("the other text" in results[0], session.branch in results[1]) == (True, True)
    assert [sandbox.git(each, "status", "--porcelain") for each in (session.worktree, other)] == ["", ""]
    _, sent = turn("the second look")
    assert (briefing in sent, sent.count("It's $STAGE one."), "the person may be away" in sent) == (True, 2, False)

    workbench.call(SleepSession(session.id))
    assign(workbench, session, companion, briefing="Now build it.", reminder="Stage two.")
    workbench.call(WakeSession(session.id))
    commit = Shell(f"cd {other} && git add . && git commit -qm Made")
    results, sent = turn("the work", Write(f"{other}/made", "x\n"), commit)
    assert [words in sent for words in ("Did the plan", "Now build it.", "Stage two.")] == [True] * 3
    assert sandbox.git(other, "log", "-1", "--format=%s") == "Made", results
    eventually(lambda: sandbox.json("session", "checkpoints", companion.id)[-1]["prompt"] == "the work")
