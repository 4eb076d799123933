"""One repository of the stand-in GitHub: its git data, pull requests and issues, and what a test can do to them."""

import itertools
import shlex
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from attrs import Factory, define

HOST = "github.localhost"  # the one host to which gh speaks plain HTTP
VIEWER = "me"
_OUTCOMES = {"passed": ("COMPLETED", "SUCCESS"), "failed": ("COMPLETED", "FAILURE"), "pending": ("IN_PROGRESS", None)}


class Refused(Exception):
    def __init__(self, message, status=422):
        super().__init__(message)
        self.status = status


@define
class Review:
    id: int
    author: str
    state: str  # APPROVED, CHANGES_REQUESTED, COMMENTED or PENDING
    body: str
    commit: str
    association: str
    at: str


@define
class Issue:
    number: int
    title: str
    body: str
    labels: list[str]
    state: str = "open"


@define(eq=False)
class Pull:
    hub: "Hub"
    source: "Hub"  # where its branch is: `hub`, or a fork
    number: int
    branch: str
    base: str
    title: str
    body: str
    author: str
    reviewers: list[str]
    teams: list[str]  # the viewer is in every team
    draft: bool = False
    state: str = "open"
    checks: list[dict] | None = None  # from `hub.check` and `hub.status`; None follows `hub.ci`
    mergeable: str | None = None  # such as "UNKNOWN"; None asks git
    queued: str | None = None  # the method, while it is in the merge queue
    merged_by: str | None = None  # the method
    reviews: list[Review] = Factory(list)
    comments: list[dict] = Factory(list)
    _last_change: tuple = (None, "")

    @property
    def ref(self):
        return f"refs/pull/{self.number}/head"

    @property
    def head(self):
        return self.hub.git("rev-parse", self.ref)

    @property
    def url(self):
        return f"{self.hub.url}/pull/{self.number}"

    def updated_at(self, head):
        """As on GitHub, checks do not count as a change."""
        now = (head, self.state, self.title, self.body, len(self.reviews), len(self.comments), *self.reviewers)
        if now != self._last_change[0]:
            self._last_change = now, self.hub.tick()
        return self._last_change[1]


class Hub:
    def __init__(self, github, name):
        self.github = github
        self.name = name
        self.owner = name.partition("/")[0]
        self.repository = f"{HOST}/{name}"
        self.url = f"http://{self.repository}"
        self.bare = github.sandbox.root / "github" / f"{name}.git"
        self.default_branch = "main"
        self.pulls = {}
        self.issues = {}
        self.logs = {}
        self.ci = None
        self.ci_log = "FAILED test_total\n##[error]Process completed with exit code 1."
        self.merge_queue = False
        self._ids = itertools.count(1000)
        self._time = datetime.min.replace(tzinfo=UTC)
        self._conflicts = {}
        self._lock = github.lock
        self.bare.mkdir(parents=True)
        self.git("init", "--bare")

    def git(self, *args):
        return self.github.sandbox.git(self.bare, *args)

    def has(self, branch):
        return bool(self.git("branch", "--list", branch))

    def tick(self):
        """The time, in whole seconds and never the same twice."""
        self._time = max(datetime.now(UTC).replace(microsecond=0), self._time + timedelta(seconds=1))
        return self._time.strftime("%Y-%m-%dT%H:%M:%SZ")

    def fork(self, owner):
        name = f"{owner}/{self.name.partition('/')[2]}"
        if name not in self.github.hubs:
            fork = self.github.hubs[name] = Hub(self.github, name)
            fork.default_branch = self.default_branch
            fork.git("fetch", self.bare, f"{self.default_branch}:{self.default_branch}")
        return self.github.hubs[name]

    def push(self, branch, files, message=None):
        """Somebody else commits `files` to this branch, which starts at the default one if it is new."""
        with self._clone(branch if self.has(branch) else self.default_branch) as (folder, git):
            for name, text in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)
            git("add", "--all")
            # Commits with the same author, second and subject would pass for one that was rebased.
            git("commit", "--message", message or f"Change {', '.join(files)} on {branch}")
            git("push", "origin", f"HEAD:refs/heads/{branch}")
            return git("rev-parse", "HEAD")

    def open_pull(
        self, branch, *, author=VIEWER, fork=None, reviewers=(), teams=(), title=None, body="", base=None, draft=False
    ):
        """`fork` is the fork's owner, or True for the author. A branch that was not pushed is made, with one commit."""
        with self._lock:
            source = self.fork(author if fork is True else fork) if fork else self
            if not source.has(branch):
                source.push(branch, {f"{branch}.txt": f"{branch}\n"})
            number, base, title = self._next_number(), base or self.default_branch, title or f"Work on {branch}"
            pull = Pull(self, source, number, branch, base, title, body, author, list(reviewers), list(teams), draft)
            self.git("fetch", source.bare, f"refs/heads/{branch}:{pull.ref}")
            self.pulls[number] = pull
            source._write_hook()
            return pull

    def check(self, name, state, *, log=None, workflow="CI"):
        """A job's run, later than those before. `state` is as for `ci`, "QUEUED", or a conclusion of GitHub's."""
        status, conclusion = ("QUEUED", None) if state == "QUEUED" else _OUTCOMES.get(state, ("COMPLETED", state))
        job = next(self._ids)
        self.logs[job] = log
        return self._run(name, status, conclusion, workflow, job, None if status == "QUEUED" else self.tick())

    def status(self, name, state):
        """A commit status, the older kind of check."""
        state = {"passed": "SUCCESS", "failed": "FAILURE", "pending": "PENDING"}.get(state, state)
        where = f"http://ci.localhost/{name}"
        return {"__typename": "StatusContext", "context": name, "state": state, "targetUrl": where}

    def checks_of(self, pull):
        if pull.checks is not None or not self.ci:
            return pull.checks or []
        self.logs[1] = self.ci_log
        return [self._run("tests", *_OUTCOMES[self.ci], "CI", 1, "2026-01-01T00:00:00Z")]

    def comment(self, number, text, *, author="colleague", association="MEMBER", path=None, line=None, review=None):
        """In the conversation, or with `path` on a line. Gives GitHub's record of it, which a test may change."""
        with self._lock:
            comment = {"id": next(self._ids), "body": text, "created_at": self.tick()}
            comment |= {"user": author and {"login": author}, "author_association": association}
            if path:
                comment |= {"path": path, "line": line, "original_line": line}
                comment["pull_request_review_id"] = review and review.id
            self.pulls[number].comments.append(comment)
            return comment

    def review(self, number, state, body="", *, author="colleague", association="MEMBER", commit=None):
        with self._lock:
            pull = self.pulls[number]
            review = Review(next(self._ids), author, state, body, commit or pull.head, association, self.tick())
            pull.reviews.append(review)
            if state != "PENDING":
                pull.reviewers = [name for name in pull.reviewers if name != author]
                pull.teams = [] if author == VIEWER else pull.teams
            return review

    def issue(self, number, title, body="", labels=()):
        assert number not in self.pulls, "Issues and pull requests share their numbers."
        self.issues[number] = Issue(number, title, body, list(labels))
        return self.issues[number]

    def conflicts(self, pull, head):
        pair = self.git("rev-parse", f"refs/heads/{pull.base}"), head
        if pair not in self._conflicts:
            merged = self.github.sandbox.run("git", "merge-tree", "--write-tree", *pair, cwd=self.bare)
            self._conflicts[pair] = merged.returncode != 0
        return self._conflicts[pair]

    def merge(self, number, method=None):
        """Moves the base branch, as GitHub's button or its merge queue does."""
        with self._lock:
            pull = self.pulls[number]
            method, head = method or pull.queued or "squash", pull.head
            if pull.state != "open" or pull.draft or self.conflicts(pull, head):
                raise Refused("Pull Request is not mergeable")
            with self._clone(pull.base) as (_, git):
                if method == "squash":
                    git("merge", "--squash", head)
                    git("commit", "--allow-empty", "--message", f"{pull.title} (#{number})")
                elif method == "merge":
                    git("merge", "--no-ff", "--message", f"Merge pull request #{number}", head)
                else:
                    git("-c", "user.name=GitHub", "rebase", "--force-rebase", "HEAD", head)
                git("push", "origin", f"HEAD:refs/heads/{pull.base}")
            pull.merged_by = method
            self._end(pull, "merged")

    def close(self, number):
        with self._lock:
            self._end(self.pulls[number], "closed")

    def _end(self, pull, state):
        pull.state, pull.queued = state, None
        pull.source._write_hook()

    def _next_number(self):
        return max([0, *self.pulls, *self.issues]) + 1

    def _run(self, name, status, conclusion, workflow, job, started):
        return {
            "__typename": "CheckRun",
            "name": name,
            "status": status,
            "conclusion": conclusion,
            "startedAt": started,
            "detailsUrl": f"{self.url}/actions/runs/7/job/{job}",
            "checkSuite": {"workflowRun": {"workflow": {"name": workflow}}},
        }

    def _write_hook(self):
        """By the time a push returns, the open pull requests of its branch have followed."""
        lines = ["#!/bin/sh", "unset GIT_DIR"]
        for hub in self.github.hubs.values():
            for pull in hub.pulls.values():
                if pull.source is self and pull.state == "open":
                    fetch = ["git", "-C", hub.bare, "fetch", self.bare, f"+refs/heads/{pull.branch}:{pull.ref}"]
                    lines.append(f"{shlex.join(map(str, fetch))} 2>/dev/null")
        draft = self.bare / "hooks/draft"
        draft.parent.mkdir(exist_ok=True)
        draft.write_text("\n".join(lines) + "\n")
        draft.chmod(0o755)
        draft.replace(self.bare / "hooks/post-receive")

    @contextmanager
    def _clone(self, branch):
        sandbox = self.github.sandbox
        with tempfile.TemporaryDirectory(dir=sandbox.root) as folder:
            self.git("clone", "--shared", "--branch", branch, self.bare, folder)
            yield Path(folder), lambda *args: sandbox.git(folder, *args)
