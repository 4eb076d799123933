"""Sends what is wrong with a task's work back to its agent."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from actors.github.gh import GitHub
from actors.settings.file import SettingsFile
from actors.tasks import stages, transitions
from actors.tasks.book import Book
from actors.tasks.checks import TO_THE_AGENT
from actors.tasks.record import TaskRecord
from actors.tasks.troubles import pull_troubles, troubles
from actors.tasks.view import task_view
from actors.toolkit.text import printable, shorten
from protocol.errors import IcodeError
from protocol.evidence import Pull, TroubleKind
from protocol.forge import Comment, PullRequest
from protocol.gates import SendBack
from protocol.tasks import Task

MAX_TEXT = 24_000  # characters, which fit a prompt whatever they are
MAX_LOGS = 3
MAX_LOG = 4000
OF_PULLS: tuple[TroubleKind, ...] = ("ci", "conflict", "comments")
_MENTIONED_FILE = re.compile(r"(?<!\w)@(?=[~./])")


class Returns:
    def __init__(self, book: Book, github: GitHub, settings: SettingsFile) -> None:
        self._book = book
        self._github = github
        self._settings = settings

    async def send_back(self, request: SendBack) -> Task:
        task = await self._book.find(request.task)
        transitions.require(task, "send_back")
        kinds = [each.kind for each in troubles(task) if each.kind in (request.kinds or [each.kind])]
        if not kinds:
            raise IcodeError("BAD_STATE", f"Nothing of that kind is wrong with {task.id}.")
        return task_view(await self.send(task, kinds))

    async def unasked(self, task: TaskRecord) -> None:
        """A conflict takes a task out of the merge queue in any case. The rest is for a setting to allow."""
        if transitions.situation(task) not in ("review", "merging") or task.archived:
            return
        trusted = any(comment.trusted for pull in task.open_pulls for comment in pull.comments)
        kinds = [it.kind for it in troubles(task) if it.kind in OF_PULLS and (it.kind != "comments" or trusted)]
        if not stages.may_rework(task, "pull", (await self._settings.current()).get("github.rework")):
            kinds = [kind for kind in kinds if kind == "conflict" and task.stage == "merge_queue"]
        if kinds:
            with suppress(IcodeError):  # the task has moved on
                await self.send(task, kinds, counted_as="pull")

    async def send(self, task: TaskRecord, kinds: Collection[TroubleKind], counted_as: str | None = None) -> TaskRecord:
        """Strangers' comments go only when the person sends them."""
        forms = {"check": TO_THE_AGENT, "gate": "{}", "landing": NOT_LANDED}
        parts = [
            forms[each.kind].format(each.summary)
            for each in troubles(task)
            if each.kind in forms and each.kind in kinds
        ]
        sent = []
        for pull in task.open_pulls:
            due = {each.kind for each in pull_troubles(pull)}.intersection(kinds)
            parts += [conflict_in_words(pull)] if "conflict" in due else []
            parts += [await self.ci_in_words(pull.request)] if "ci" in due else []
            for comment in pull.comments if "comments" in due else ():
                if (comment.trusted or not counted_as) and sum(map(len, parts)) + len(comment.text) < MAX_TEXT - 500:
                    parts.append(_comment_in_words(pull.request, comment))
                    sent.append(comment.id)
        text = shorten("\n\n".join(parts), MAX_TEXT)
        return await self._book.apply(
            task.id, partial(stages.sent_back, text=text, kinds=kinds, comments=sent, counted_as=counted_as)
        )

    async def ci_in_words(self, request: PullRequest) -> str:
        parts = [f"CI has failed on the pull request #{request.number}. Find the cause, mend it, and commit."]
        for place, check in enumerate(each for each in request.checks if each.state == "failed"):
            log = ""
            with suppress(IcodeError):  # its name and address will do
                log = await self._github.failure_log(request.repository, check) if place < MAX_LOGS else ""
            parts.append(quoted(f"{check.name} {check.url}\n{log[-MAX_LOG:]}"))
        return shorten("\n\n".join(parts), MAX_TEXT)


NOT_LANDED = (
    "Your work could not be landed. {}\n\nMerge the branch that it was to land on into yours, mend what is wrong, "
    "and commit."
)


def conflict_in_words(pull: Pull) -> str:
    base = f"{pull.remote}/{pull.request.base}"
    return (
        f"The pull request #{pull.request.number} conflicts with {base}. Fetch that and merge it into this branch, "
        "resolve the conflicts so that both sides' intent survives, and commit. Do not push."
    )


def quoted(text: str) -> str:
    """Another's words in a prompt. Claude Code would send along any file that they name with @."""
    return "\n".join(f"> {line}" for line in _MENTIONED_FILE.sub("@ ", printable(text)).strip().split("\n"))


def _comment_in_words(request: PullRequest, comment: Comment) -> str:
    place = f" on {comment.path}{f':{comment.line}' if comment.line else ''}" if comment.path else ""
    return f"A comment to address, in #{request.number}:\n{quoted(f'{comment.author}{place}: {comment.text}')}"
