"""Gathers what iCode says, and beside it what the database, the disk, git, the agents and the system say."""

import json
import re
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import apsw
import psutil
from attrs import evolve

from actors.store.store import rows
from protocol.landing import ListLandings
from protocol.schedules import ListSchedules
from protocol.sessions import ListSessions, ShowSession
from protocol.system import ListCrashes
from protocol.tasks import ListTasks, Selection
from tests.chaos.checks import World
from tests.chaos.stories import HOURLY

HELPER = re.compile(r"hostd\.terminal\.spawner|multiprocessing\.resource_tracker")
STORED = """
    SELECT 'note', session, id FROM notes UNION SELECT 'message', session, id FROM messages
    UNION SELECT 'typed', session, CAST(text AS TEXT) FROM draft_texts
"""
RUNS = "SELECT schedules.record ->> '$.task.instruction' FROM schedule_runs JOIN schedules ON id = schedule"


def look(person, projects):
    scene, ledger, call = person.scene, person.ledger, person.call
    box, repositories = scene.sandbox, [Path(project.path) for project in projects]
    sessions = [
        evolve(session, terminals=[call(ShowSession(side.id)) for side in session.terminals])
        for session in call(ListSessions(removed_too=True))
    ]
    tasks = [task for shelf in ("open", "history") for task in call(ListTasks(Selection(shelf))).tasks]
    with closing(apsw.Connection(str(box.profile.database), flags=apsw.SQLITE_OPEN_READONLY)) as db:
        db.set_busy_timeout(5000)
        damage = damage_in(db)
        found = set(db.execute(STORED))
        messages = [SimpleNamespace(**row) for row in rows(db, "SELECT * FROM messages")]
        # Every other schedule is for once, so a second run on record must not excuse a second prompt.
        runs = Counter(prompt for (prompt,) in db.execute(RUNS) if prompt == HOURLY)

    found |= {("session", session.id) for session in sessions} | {("task", task.id) for task in tasks}
    found |= {("accepted", task.id) for task in tasks if task.outcome in ("accepted", "merged")}
    found |= {("schedule", schedule.id) for schedule in call(ListSchedules())}
    for session in sessions:
        texts = [path.read_text() for path in Path(session.worktree).glob("edit-*")]
        found |= {(kind, session.id, text) for text in texts for kind in ("typed", "saved")}
    for repository in repositories:
        checked = box.run("git", "fsck", "--connectivity-only", "--no-dangling", cwd=repository)
        damage += [checked.stdout + checked.stderr] if checked.returncode else []
        commits = box.git(repository, "rev-list", "--branches").split()
        found |= {("commit", session.id, commit) for session in sessions for commit in commits}
        landed = box.git(repository, "ls-tree", "--name-only", "main").split()
        found |= {("landed", str(repository), name) for name in landed}

    processes = _processes(box)
    daemons = {box.pid("core"), box.pid("host"), person.window.process.pid}
    daemons |= {pid for pid, (parent, command) in processes.items() if parent in daemons and HELPER.search(command)}
    return World(
        damage=damage,
        promised={fact for fact, worktree in ledger.promised.items() if worktree not in ledger.deleted},
        found=found,
        heard={log.name: [*map(json.loads, log.read_text().splitlines())] for log in scene.heard.iterdir()},
        allowed=Counter({it: max(runs[it], 1) + ledger.retries[it] for it in {*runs, *ledger.retries}}),
        sessions=sessions,
        messages=messages,
        tasks=tasks,
        landings=call(ListLandings()),
        worktrees={str(link.parent) for link in box.profile.home.glob("worktrees/*/*/.git")},
        processes=processes,
        daemons=daemons,
        locks=[str(lock) for repository in repositories for lock in _locks(repository / ".git")],
        uncommitted=[line for each in repositories for line in _status(box, each)],
        crashes=list(map(str, call(ListCrashes()))),
    )


def damage_in(db):
    found = [*db.execute("PRAGMA integrity_check"), *db.execute("PRAGMA foreign_key_check")]
    return [f"The database is damaged: {row}" for row in found if row != ("ok",)]


def _processes(sandbox):
    found = {}
    for process in sandbox.processes():
        with suppress(psutil.Error):
            found[process.pid] = process.ppid(), " ".join(process.cmdline())[:200]
    return found


def _locks(git_folder):
    return [
        lock for pattern in ("*.lock", "refs/**/*.lock", "worktrees/**/*.lock") for lock in git_folder.glob(pattern)
    ]


def _status(sandbox, repository):
    return sandbox.git(repository, "--no-optional-locks", "status", "--short").splitlines()
