"""A database of each schema version, as a dump, beside what the commands of that version said about it.

Run as a module, it makes those of the current version by using iCode.
"""

import io
import json
import os
import re
import shlex
import tempfile
from contextlib import closing
from pathlib import Path

import apsw
import apsw.shell

from actors.store.schema import MIGRATIONS
from protocol.editor import KeepText, ReadText
from protocol.notes import MarkViewed
from tests.support import fake_agent
from tests.support.mira import Mira, act, answer
from tests.support.sandbox import Sandbox, eventually, link_ordinary_tools
from tests.support.tasks import Desk
from tests.support.workbench import Workbench

FOLDER = Path(__file__).with_name("databases")
CURRENT = FOLDER / f"schema-{len(MIGRATIONS)}.sql"
ROOT = "/SANDBOX"  # stands for the sandbox's folder
WITH_NOTES = """SELECT DISTINCT path, branch FROM checkouts
    JOIN sessions ON checkouts.id = checkout JOIN notes ON sessions.id = session"""


def install(dump, sandbox):
    """Makes it the profile's database. Of its worktrees only the one with notes is made, since notes need it."""
    sandbox.profile.home.mkdir(mode=0o700, exist_ok=True)
    with closing(apsw.Connection(str(sandbox.profile.database))) as db:
        db.execute(dump.read_text(encoding="utf-8").replace(ROOT, str(sandbox.root))).fetchall()
        path, branch = db.execute(WITH_NOTES).get
    sandbox.repo("code/unmanaged")
    sandbox.git(sandbox.repo(), "worktree", "add", "-b", branch, path)


def answer_to(line, sandbox):
    return json.loads(json.dumps(sandbox.json(*shlex.split(line))).replace(str(sandbox.root), ROOT))


def empty_tables(path):
    with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        return [name for name in tables if not db.execute(f'SELECT count(*) FROM "{name}"').get]


def use_everything(sandbox):
    """Gives the commands that show it. It leaves nothing that time alone changes, such as a schedule that is due."""
    fake_agent.install(sandbox)
    bench = Workbench(sandbox)
    desk, mira, icode = Desk(bench), Mira(bench), sandbox.json
    sandbox.config('[mira]\nauto_dispatch = true\n[harness.plain]\ncommand = ["true", "{prompt}"]\n')
    bench.project(files={"README.md": "# A project\n", ".icode.toml": 'check = "true"\n'})
    sandbox.repo("code/unmanaged")
    icode("project", "add-base", sandbox.root / "code")
    icode("project", "approve", "repo")
    bench.set(slots="3", copy=".env", pinned="true")
    icode("project", "mcp", "add", "repo", "docs", "--url", "http://localhost:1/mcp", "--header", "X-Team: shop")
    icode("target", "slots", "local", "5")

    session = bench.wait(bench.session("write greeting.txt Grüße"), activity="done")
    icode("note", "add", session.id, "greeting.txt", "1", "Say it in English")
    icode("note", "send", session.id)
    eventually(lambda: icode("note", "list", session.id)[0]["status"] == "delivered")
    bench.wait(session, activity="done")
    icode("note", "add", session.id, "greeting.txt", "1", "Still a draft")
    bench.call(MarkViewed(session.id, icode("session", "diff", session.id)["files"][0]["version"]))
    icode("file", "open", session.id, "README.md")
    [text] = sandbox.client().subscribe(ReadText(session.id, "README.md"))
    bench.call(KeepText(session.id, "README.md", "window", text.origin, "# Unsaved ✓\n".encode()))
    icode("session", "sleep", session.id)

    landed = desk.wait(desk.new("write a.txt one"), stage="review", check="passed")
    icode("task", "accept", landed.id)
    desk.land(landed)
    icode("task", "archive", landed.id)
    planned = desk.wait(desk.planned("write b.txt two", publish=False), stage="review", check="passed")
    limited = desk.wait(desk.new("limit 0"), waits_for="limited")
    icode("task", "cancel", limited.id)
    icode("task", "archive", limited.id)

    icode("queue", "pause")
    desk.new("Write the manual", backlog=True, after=[planned.id])
    deeds = act("create_task", project="repo", instruction="Fix a typo"), act("remember", text="Keep tasks small")
    mira.tell("Fix the typo, and keep tasks small.", answer("On it.", *deeds))
    schedule = icode("schedule", "new", "repo", "Update the pins", "--weekly", "monday", "09:00", "--tz", "UTC")["id"]
    icode("schedule", "run", schedule)
    icode("schedule", "pause", schedule)
    eventually(lambda: icode("notifications"))
    icode("stop", "--all")
    return [
        *("project list --all", "project bases", "project mcp list repo", "target list"),
        *("session list", f"note list {session.id}", f"file tabs {session.id}", f"file show {session.id} README.md"),
        *("task list", "task list --archived", f"task log {planned.id}", "queue show", "landing list"),
        *(f"schedule show {schedule}", "mira", "mira --list", "mira --preferences", "notifications"),
    ]


def dump_of(sandbox):
    text = io.StringIO()
    with closing(apsw.Connection(str(sandbox.profile.database))) as db:
        apsw.shell.Shell(db=db, stdout=text).process_command(".dump")
    # The comments at its top name the machine and the user.
    return re.sub(r"\A(--.*\n|\n)+", "", text.getvalue()).replace(str(sandbox.root), ROOT)


def _inside_a_sandbox(tools, work):
    sandbox = Sandbox(tools)
    os.environ.clear()
    os.environ.update(sandbox.env)
    try:
        result = work(sandbox)
    finally:
        faults = sandbox.close()
    assert not faults, faults
    return result


def make():
    def fill(sandbox):
        lines = use_everything(sandbox)
        assert empty_tables(sandbox.profile.database) == [], "Have use_everything() fill these too."
        CURRENT.write_text(dump_of(sandbox), encoding="utf-8")
        return lines

    def read_back(sandbox):
        install(CURRENT, sandbox)
        answers = (f"{json.dumps(line)}: {json.dumps(answer_to(line, sandbox))}" for line in lines)
        CURRENT.with_suffix(".json").write_text("{\n" + ",\n".join(answers) + "\n}\n", encoding="utf-8")

    with tempfile.TemporaryDirectory() as tools:
        link_ordinary_tools(Path(tools))
        lines = _inside_a_sandbox(Path(tools), fill)
        _inside_a_sandbox(Path(tools), read_back)


if __name__ == "__main__":
    make()
