"""Making and abandoning tasks, as far as GitHub has a part in that."""

import re
from contextlib import suppress

from attrs import evolve, frozen

from actors.gates.forges import Forges
from actors.gates.pulls import Pulls
from actors.gates.returns import quoted
from actors.github.gh import GitHub
from actors.projects.service import Projects
from actors.settings.file import SettingsFile
from actors.tasks import table, transitions
from actors.tasks.book import Book
from actors.tasks.service import Tasks
from actors.toolkit.text import shorten
from protocol.errors import IcodeError
from protocol.evidence import Pull
from protocol.forge import Issue, PullRequest
from protocol.tasks import CancelTask, NewTask, Task

MAX_BODY = 15_000


@frozen
class Starting:
    book: Book
    projects: Projects
    settings: SettingsFile
    tasks: Tasks
    forges: Forges
    github: GitHub
    pulls: Pulls

    async def new(self, request: NewTask) -> Task:
        project = (await self.projects.find(request.project)).id
        issue, pulls = None, list[Pull]()
        if request.issue is not None and request.pull is not None:
            raise IcodeError("BAD_VALUE", "A task starts from an issue or from a pull request, not from both.")
        if request.issue is not None:
            issue = await self.github.issue((await self.forges.require(project)).repository, request.issue)
            request = await self._about(request, "Resolve the issue", issue)
        elif request.pull is not None:
            pulls.append(await self._pull(project, request))
            request = await self._about(request, "Go on with the pull request", pulls[0].request)
            request = evolve(request, branch=request.branch or pulls[0].request.branch)
        task = await self.tasks.draft(request, "person")
        issue = issue or await self._named_by(project, request.branch or "")
        return await self.tasks.add(
            evolve(task, issue=issue, pulls=tuple(pulls), remote=pulls[0].remote if pulls else None)
        )

    async def cancel(self, request: CancelTask) -> Task:
        """Its pull requests are closed first: if that fails, nothing has changed."""
        if request.close_pulls:
            transitions.require(task := await self.book.find(request.task), "cancel")
            await self.pulls.close(task)
        return await self.tasks.cancel(request)

    async def _about(self, request: NewTask, verb: str, subject: Issue | PullRequest) -> NewTask:
        told = await in_words(self.github, verb, subject)
        instruction = "\n\n".join(filter(None, [request.instruction.strip(), told]))
        return evolve(request, instruction=instruction, title=request.title or subject.title, quick_start=False)

    async def _pull(self, project: str, request: NewTask) -> Pull:
        forge = await self.forges.require(project)
        found = await self.github.pull(forge.repository, request.pull or 0)
        if found.state != "open" or request.base:
            why = "has a base of its own" if found.state == "open" else f"is {found.state}"
            raise IcodeError("BAD_VALUE", f"The pull request #{found.number} {why}.")
        for task in await self.book.read(table.linked, "pull", forge.repository):
            if any(pull.request.number == found.number for pull in task.open_pulls):
                raise IcodeError("BAD_STATE", f"#{found.number} belongs to {task.id} already.", task=task.id)
        return Pull(project, found, forge.remote)

    async def _named_by(self, project: str, branch: str) -> Issue | None:
        pattern = (await self.settings.current()).get("github.issue_pattern")
        found = pattern and re.search(pattern, branch[:250])
        if found and (found[1] or "").isdecimal():
            with suppress(IcodeError):  # the number may mean something else
                if forge := await self.forges.of(project):
                    return await self.github.issue(forge.repository, int(found[1]))
        return None


async def in_words(github: GitHub, verb: str, subject: Issue | PullRequest) -> str:
    body = shorten(await github.body(subject.repository, subject.number), MAX_BODY)
    return f"{verb} #{subject.number}, {subject.url}\n\n" + quoted(f"{subject.title}\n\n{body}")
