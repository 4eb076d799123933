"""Sets the scene: repositories and their past before the core starts, and then the work, through the core."""

import os
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from actors.demo import past, script
from actors.demo.home import Home
from actors.projects import table
from actors.store.opening import open_for_writing
from actors.toolkit.ids import new_id
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError
from protocol.mira import Tell
from protocol.projects import Project, SetProject
from protocol.schedules import Cadence, NewSchedule
from protocol.sessions import NewSession
from protocol.tasks import ListTasks, NewTask, Selection, Workflow

TO_MIRA = "Propose a task in billing: rotate the webhook signing secret"


def prepare(home: Home) -> None:
    now, chance = datetime.now(UTC), Random(1)
    began = now - timedelta(past.DAYS + 1)
    with closing(open_for_writing(home.profile.database)) as db, db:
        for name, about in script.projects().items():
            path = home.repository(name)
            _make_repository(path, about["commits"], began)
            project = Project(new_id("prj"), name, str(path), "local", False, False, False, began, None)
            table.save(db, project, "project.added")
            past.invent(db, project.id, about["past"], now, chance)


def begin(home: Home) -> None:
    """It does not wait for the agents, so the page opens on them as they start."""
    with Client.connect(Endpoint.core(home.profile)) as core:
        for name, about in script.projects().items():
            for key, value in about.get("settings", {}).items():
                core.call(SetProject(name, key, value))
            for work in about["work"]:
                _begin(core, name, work)
        core.call(Tell(TO_MIRA))


def _begin(core: Client, project: str, work: dict[str, Any]) -> None:
    instruction, title = work["instruction"], work.get("title")
    if "cadence" in work:
        core.call(NewSchedule(project, instruction, Cadence(**work["cadence"]), title=title))
    elif "branch" in work:
        core.call(NewSession(project, prompt=instruction, branch=work["branch"]))
    else:
        workflow: Workflow = "planned" if "plan" in work else "quick"
        after = [core.call(ListTasks(Selection(search=each))).tasks[0].id for each in work.get("after", [])]
        core.call(NewTask(project, instruction, title, workflow=workflow, backlog="backlog" in work, after=after))


def _make_repository(path: Path, commits: list[dict[str, Any]], at: datetime) -> None:
    def git(*arguments: str) -> None:
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), at.isoformat(timespec="seconds"))
        done = subprocess.run(["git", *arguments], cwd=path, env=os.environ | dates, capture_output=True)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise IcodeError("DEMO_FAILED", f"git {arguments[0]} failed: {cause}", "The demo needs git 2.38 or newer.")

    path.mkdir(parents=True)
    git("init")
    for commit in commits:
        for name, text in commit["files"].items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(text.encode())
        git("add", "--all")
        git("commit", "--message", commit["message"])
        at += timedelta(days=6, hours=3)
