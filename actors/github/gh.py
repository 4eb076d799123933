"""Asks GitHub through the user's gh, which holds their login. A `repository` is HOST/OWNER/NAME."""

import json
import re
import shutil
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import trio

from actors.github import failures, parsing, remotes
from actors.toolkit.text import one_line
from hostd.machine.commands import Take, run_command
from protocol.errors import IcodeError
from protocol.forge import CiCheck, Comment, Issue, Method, PullRequest
from protocol.machine import Environment

SECONDS = 120.0
AT_ONCE = 4  # further calls wait
MAX_PULLS = 1000  # GitHub's search gives no more
MAX_TITLE = 256
_CHECKS_IN_A_LIST = 100  # `pr list` drops the rest without a word, while `pr view` pages
_LOG_BYTES = 1024 * 1024
_ALLOW_COLOURS = "--allow-escape-sequences"  # a new gh asks for it, and an old one does not know it

_QUIET = {
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "GH_TELEMETRY": "0",
    "GH_PAGER": "cat",
    "NO_COLOR": "1",
}
_RESHAPING = {"GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG", "GH_REPO"}


class GitHub:
    def __init__(self, environment: Callable[[], Awaitable[Environment]]) -> None:
        self._environment = environment
        self._running = trio.CapacityLimiter(AT_ONCE)
        self._logins: dict[str, str] = {}
        self._current_names: dict[str, str] = {}

    async def installed(self) -> bool:
        return await _find_gh((await self._environment()).variables) is not None

    async def repository_of(self, url: str) -> str | None:
        """None unless this git remote is on a host that gh knows."""
        variables = (await self._environment()).variables
        try:
            listed = await trio.Path(remotes.hosts_file(variables)).read_text("utf-8", "replace")
        except OSError:
            listed = ""
        return remotes.repository_of(url, remotes.known_hosts(variables, listed))

    async def login(self, repository: str) -> str:
        host, _ = _split(repository)
        if not (login := self._logins.get(host)):
            with _reading():
                user = json.loads(await self._run(repository, "api", f"--hostname={host}", "user"))
                login = self._logins[host] = user["login"]
        return login

    async def mine(self, repository: str) -> list[PullRequest]:
        """From GitHub's search, which lags: only `pull` can say that one is no longer open."""
        return await self._search(repository, "--author=@me")

    async def awaiting_my_review(self, repository: str) -> list[PullRequest]:
        """Those that ask one of the user's teams too."""
        return await self._search(repository, "--search=review-requested:@me")

    async def pull(self, repository: str, number: int) -> PullRequest:
        asked_at = datetime.now(UTC)
        output = await self._pr(repository, "view", f"--json={parsing.PULL_FIELDS}", "--", str(number))
        with _reading():
            return parsing.pull_request(repository, json.loads(output), asked_at)

    async def body(self, repository: str, number: int) -> str:
        """Of a pull request or an issue."""
        with _reading():
            return parsing.body(json.loads(await self._api(repository, f"issues/{number}")))

    async def open_for_branch(self, repository: str, branch: str, owner: str) -> PullRequest | None:
        # Not `pr view BRANCH`, which takes a branch called 12 for a number, and finds closed ones too.
        pulls = await self._list(repository, repository, f"--head={branch}")
        return next((p for p in pulls if p.branch == branch and p.head_owner.lower() == owner.lower()), None)

    async def create(self, repository: str, *, head: str, base: str, title: str, body: str) -> PullRequest:
        """`head` is a pushed branch, or OWNER:BRANCH in a fork."""
        if not (head and base and (title := one_line(title, MAX_TITLE))):
            raise failures.failed("A pull request needs a branch, a base and a title.", "Give all three.")
        flags = f"--head={head}", f"--base={base}", f"--title={title}", "--body-file=-"
        with _reading():
            number = parsing.created_number(await self._pr(repository, "create", *flags, stdin=body))
        return await self.pull(repository, number)

    async def merge(self, repository: str, number: int, method: Method, head: str) -> PullRequest:
        """Only if `head` is still its head. A merge queue leaves it open, and deleting its branch would drop it."""
        await self._pr(repository, "merge", f"--{method}", f"--match-head-commit={_pin(head)}", "--", str(number))
        return await self.pull(repository, number)

    async def close(self, repository: str, number: int) -> PullRequest:
        await self._pr(repository, "close", "--", str(number))
        return await self.pull(repository, number)

    async def review(self, repository: str, number: int, *, approve: bool, body: str, commit: str) -> None:
        """Approves `commit`, or asks for changes to it. `pr review` would judge whatever is the head by then."""
        review = {"event": "APPROVE" if approve else "REQUEST_CHANGES", "body": body, "commit_id": _pin(commit)}
        await self._api(repository, f"pulls/{number}/reviews", "--method=POST", "--input=-", stdin=json.dumps(review))

    async def comments(self, repository: str, number: int) -> list[Comment]:
        # Reviews last, so that every inline comment's review is among them.
        paths = f"issues/{number}/comments", f"pulls/{number}/comments", f"pulls/{number}/reviews"
        outputs = [await self._api(repository, f"{path}?per_page=100", "--paginate") for path in paths]
        with _reading():
            return parsing.comments(*map(parsing.rows, outputs))

    async def failure_log(self, repository: str, check: CiCheck) -> str:
        """Empty unless it is a failed job of GitHub Actions whose log is still kept."""
        if check.state != "failed" or not (job := parsing.job_of(check)):
            return ""
        end = bytearray()

        async def keep_end(chunk: bytes) -> None:
            end.extend(chunk)
            del end[:-_LOG_BYTES]

        try:
            # Not `run view --log-failed`, which refuses until the run's other jobs have finished.
            await self._download(repository, f"actions/jobs/{job}/logs", keep_end)
        except IcodeError as error:
            if error.code == "GH_NOT_FOUND":
                return ""
            raise
        return parsing.end_of_log(end.decode(errors="replace"))

    async def issue(self, repository: str, number: int) -> Issue:
        with _reading():
            issue = parsing.issue(repository, json.loads(await self._api(repository, f"issues/{number}")))
        if not issue:
            raise IcodeError("GH_NOT_FOUND", f"#{number} of {repository} is a pull request.", "Name an issue.")
        return issue

    async def _search(self, repository: str, condition: str) -> list[PullRequest]:
        # In a repository that is renamed or hidden from the user, a search finds nothing and reports no error.
        if not (name := self._current_names.get(repository)):
            host, _ = _split(repository)
            with _reading():
                found = json.loads(await self._api(repository, ""))
                name = self._current_names[repository] = f"{host}/{found['full_name']}"
        return await self._list(repository, name, condition)

    async def _list(self, repository: str, current_name: str, condition: str) -> list[PullRequest]:
        asked_at = datetime.now(UTC)
        flags = "--state=open", f"--limit={MAX_PULLS}", f"--json={parsing.PULL_FIELDS}"
        with _reading():
            pulls = [
                await self.pull(repository, row["number"])
                if len(row["statusCheckRollup"] or []) >= _CHECKS_IN_A_LIST
                else parsing.pull_request(repository, row, asked_at)
                for row in parsing.rows(await self._pr(current_name, "list", condition, *flags))
            ]
        return [pull for pull in pulls if pull.state == "open"]

    async def _pr(self, repository: str, verb: str, *arguments: str, stdin: str = "") -> str:
        _split(repository)
        return await self._run(repository, "pr", verb, f"--repo={repository}", *arguments, stdin=stdin)

    async def _api(self, repository: str, path: str, *flags: str, stdin: str = "", take: Take | None = None) -> str:
        """`gh api` has no --repo."""
        host, name = _split(repository)
        endpoint = f"repos/{name}/{path}".rstrip("/")
        return await self._run(repository, "api", f"--hostname={host}", endpoint, *flags, stdin=stdin, take=take)

    async def _download(self, repository: str, path: str, take: Take) -> None:
        try:
            await self._api(repository, path, take=take)
        except IcodeError as error:
            if _ALLOW_COLOURS not in error.message:
                raise
            await self._api(repository, path, _ALLOW_COLOURS, take=take)

    async def _run(self, repository: str, *arguments: str, stdin: str = "", take: Take | None = None) -> str:
        own = (await self._environment()).variables
        if not (gh := await _find_gh(own)):
            raise failures.missing()
        variables = {name: value for name, value in own.items() if name not in _RESHAPING} | _QUIET
        try:
            async with self._running:
                text = stdin.encode(errors="replace")
                finished = await run_command([gh, *arguments], variables, seconds=SECONDS, stdin=text, take=take)
        except trio.TooSlowError:
            remedy = "Check your network. A change may have reached GitHub all the same, so look before you repeat it."
            raise failures.failed(f"gh did not finish in {SECONDS:g} s.", remedy) from None
        except (OSError, ValueError) as error:
            raise failures.failed(f"{gh} could not be run: {error}.") from None
        if finished.truncated:
            raise failures.failed(f"gh's answer about {repository} is too long to read.", "Look at it on GitHub.")
        if finished.code:
            refusal = failures.refusal(repository, finished)
            if refusal.code == "GH_SIGNED_OUT":  # the next login may be another account's
                self._logins.clear()
                self._current_names.clear()
            raise refusal
        return finished.output.decode(errors="replace")


async def _find_gh(variables: dict[str, str]) -> str | None:
    return await trio.to_thread.run_sync(lambda: shutil.which("gh", path=variables.get("PATH", "")))


def _split(repository: str) -> tuple[str, str]:
    if not remotes.REPOSITORY.fullmatch(repository):
        raise failures.failed(f"{repository!r} is not the name of a repository.", "Give it as HOST/OWNER/NAME.")
    host, _, name = repository.partition("/")
    return host, name


def _pin(commit: str) -> str:
    """gh would take an empty one for leave to act on any commit."""
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", commit):
        raise failures.failed(f"{commit!r} is not a commit's full id.", "Refresh the pull request, then try again.")
    return commit


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except parsing.UNREADABLE as error:
        why = f"gh's answer could not be read ({type(error).__name__}: {one_line(str(error), 200)})."
        raise failures.failed(why, "Try again, and check that `gh --version` is 2.23 or newer.") from None
