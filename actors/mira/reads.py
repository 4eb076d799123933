"""What Mira can look up. A class is an action: its fields are the arguments, and she reads its docstring."""

import posixpath
from typing import ClassVar

from attrs import frozen

from actors.mira.means import Means
from actors.radar.rules import for_a_model
from actors.toolkit.text import last_lines, one_line, parts_by_file, shorten
from protocol.attention import Event, ListEvents, ReadTaskLog
from protocol.changes import ListChanges, ReadPatch
from protocol.checkout_files import ReadCommitted, SearchCommitted, Summarise
from protocol.editor import ReadText
from protocol.errors import IcodeError
from protocol.files import ListFolder, Query, SearchFiles
from protocol.projects import ListBranches
from protocol.radar import ReadRadar
from protocol.tasks import ListTasks, Selection, Shelf, ShowTask
from protocol.terminal import ReadScreen

MAX_TEXT = 10_000  # characters of a file, a diff or a screen
MOST = 40  # rows of a list


class Read:
    type: ClassVar[str]

    def summary(self) -> str:
        raise NotImplementedError

    async def run(self, means: Means) -> object:
        """Anything that has a form in JSON."""
        raise NotImplementedError


@frozen
class ReadTask(Read):
    """All of one task: its instruction, plan, attempts, and what can be done with it now."""

    type = "read_task"
    task: str

    def summary(self) -> str:
        return f"Read {self.task}"

    async def run(self, means: Means) -> object:
        task = await means.call(ShowTask(self.task))
        told = "id", "project", "title", "stage", "status", "outcome", "harness", "session", "judgment", "dispatch"
        attempts = [
            {"status": it.status, "prompt": shorten(it.prompt, 500), "summary": shorten(it.summary or it.note, 1500)}
            for it in task.attempts[-3:]
        ]
        texts = {"instruction": shorten(task.instruction, 4000), "plan": task.plan and shorten(task.plan, 3000)}
        return {name: getattr(task, name) for name in told} | texts | {"allows": task.actions, "attempts": attempts}


@frozen
class ReadLog(Read):
    """The latest events of a task, or without one, of the whole workbench."""

    type = "read_log"
    task: str | None = None

    def summary(self) -> str:
        return f"Read the log of {self.task}" if self.task else "Read the latest events"

    async def run(self, means: Means) -> object:
        return list(map(_told, await means.call(ReadTaskLog(self.task, MOST) if self.task else ListEvents(MOST))))


@frozen
class ReadDiff(Read):
    """The changes of a task or a session. With a path, only those of files whose path holds that text."""

    type = "read_diff"
    task: str | None = None
    session: str | None = None
    path: str = ""

    def summary(self) -> str:
        return f"Read the diff of {self.task or self.session}"

    async def run(self, means: Means) -> object:
        session = await _session(means, self.task, self.session)
        files, patch = (await means.call(ListChanges(session))).files, (await means.call(ReadPatch(session))).text
        parts = [
            part for part in parts_by_file(patch) if self.path in part.partition("\n")[0].removeprefix("diff --git ")
        ]
        share = MAX_TEXT if sum(map(len, parts)) <= MAX_TEXT else MAX_TEXT // len(parts[:MOST])
        return {
            "files": [f"{it.status} {it.path} +{it.added} -{it.removed}" for it in files[:MOST]],
            "file_count": len(files),
            "diffs": [shorten(part, share) for part in parts[:MOST]],
        }


@frozen
class ReadRecentScreen(Read):
    """The last lines in the terminal of a session, or of a task's session."""

    type = "read_screen"
    task: str | None = None
    session: str | None = None

    def summary(self) -> str:
        return f"Read the screen of {self.task or self.session}"

    async def run(self, means: Means) -> object:
        screen = await means.call(ReadScreen(await _session(means, self.task, self.session)))
        return last_lines(screen.text, 100, MAX_TEXT)


@frozen
class ReadRepository(Read):
    """A project's base branch, latest commits, top folder, branches and commands."""

    type = "read_repository"
    project: str

    def summary(self) -> str:
        return f"Looked at {self.project}"

    async def run(self, means: Means) -> object:
        summary = await means.of_committed(self.project, Summarise)
        recipe = await means.projects.recipe(await means.projects.find(self.project))
        return {
            "base": summary.branch,
            "commits": [f"{it.id[:10]} {it.at:%Y-%m-%d} {it.author}: {it.subject}" for it in summary.commits],
            "top_folder": summary.names,
            "branches": (await means.call(ListBranches(self.project))).names[:MOST],
            "commands": {"setup": recipe.setup, "run": recipe.run, "check": recipe.check},
        }


@frozen
class ReadFile(Read):
    """Part of a file, from a line on: as committed in a project, where a folder gives its names, or as it is now in
    the checkout of a task or a session.
    """

    type = "read_file"
    path: str
    project: str | None = None
    task: str | None = None
    session: str | None = None
    line: int = 1

    def summary(self) -> str:
        return f"Read {self.path} in {self.task or self.session or self.project}"

    async def run(self, means: Means) -> object:
        if self.project and not (self.task or self.session):
            text = await means.of_committed(self.project, lambda where: ReadCommitted(where, self.path.rstrip("/")))
        else:
            session = await _session(means, self.task, self.session)
            folder, name = posixpath.split(self.path)
            entries = (await means.call(ListFolder(session, folder))).entries
            if not any(it.name == name and not (it.ignored or it.link) for it in entries):
                raise IcodeError("FORBIDDEN", f"{self.path} is not there, or is ignored or a link, as secrets are.")
            text = (await means.items(ReadText(session, self.path, "disk")))[0].data.decode()
        lines = text.split("\n")
        return {"lines": len(lines), "text": shorten("\n".join(lines[max(self.line, 1) - 1 :]), MAX_TEXT)}


@frozen
class Search(Read):
    """Lines that hold a text, in any case: in a project's committed files, or in the checkout of a task or a session.
    `include` is globs, such as "*.py, src".
    """

    type = "search"
    text: str
    project: str | None = None
    task: str | None = None
    session: str | None = None
    include: str = ""
    regex: bool = False

    def summary(self) -> str:
        return f"Searched {self.task or self.session or self.project} for “{self.text}”"

    async def run(self, means: Means) -> object:
        query = Query(self.text, regex=self.regex, include=self.include)
        if self.project and not (self.task or self.session):
            hits = await means.of_committed(self.project, lambda where: SearchCommitted(where, query, MOST + 1))
        else:
            found = await means.items(SearchFiles(await _session(means, self.task, self.session), query))
            hits = [hit for batch in found for hit in batch.hits]
        return {"hits": [f"{it.path}:{it.line}: {''.join(it.parts)}" for it in hits[:MOST]], "more": len(hits) > MOST}


@frozen
class ReadHistory(Read):
    """Finished tasks, the latest first, that hold all the words of `search`. The shelf "open" has those that the
    snapshot had no room for.
    """

    type = "read_history"
    project: str | None = None
    search: str = ""
    shelf: Shelf = "history"
    offset: int = 0

    def summary(self) -> str:
        return "Read the open tasks" if self.shelf == "open" else "Read the history"

    async def run(self, means: Means) -> object:
        selection = Selection(self.shelf, self.project, search=self.search, offset=self.offset, limit=MOST)
        page = await means.call(ListTasks(selection))
        listed = [
            f"{it.id} {it.project} {it.outcome or it.group} {it.since:%Y-%m-%d} {it.title}: {one_line(it.summary, 120)}"
            for it in page.tasks
        ]
        return {"total": page.total, "tasks": listed}


@frozen
class ReadConflicts(Read):
    """The merge conflicts that sessions and tasks would have now, with their base or with each other, and the order in
    which to land them. Without a project, in all.
    """

    type = "read_conflicts"
    project: str | None = None

    def summary(self) -> str:
        return f"Read the radar of {self.project}" if self.project else "Read the radar"

    async def run(self, means: Means) -> object:
        return for_a_model(await means.call(ReadRadar(self.project)))


READS: tuple[type[Read], ...] = (
    *(ReadTask, ReadLog, ReadDiff, ReadRecentScreen),
    *(ReadRepository, ReadFile, Search, ReadHistory, ReadConflicts),
)


async def _session(means: Means, task: str | None, session: str | None) -> str:
    if task:
        return await means.session_of(task)
    if not session:
        raise IcodeError("BAD_VALUE", "It names no task, session or project.")
    return session


def _told(event: Event) -> str:
    details = one_line(" ".join(f"{name}={value}" for name, value in event.details.items() if value), 200)
    return f"{event.at:%m-%d %H:%M} {event.kind} {event.task or event.session or event.project or ''} {details}"
