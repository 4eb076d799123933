"""Turns gh's output into records. What is not as expected raises one of `UNREADABLE`, and never gives a default."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal

from actors.toolkit.text import printable
from protocol.forge import Ci, CiCheck, Comment, Issue, PullRequest

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)
PULL_FIELDS = (
    "number,title,url,state,author,headRefName,headRefOid,baseRefName,updatedAt,isDraft,headRepositoryOwner,"
    "isCrossRepository,mergeable,reviewDecision,statusCheckRollup,reviewRequests"
)
MAX_LOG_LINES = 200
MAX_LOG = 16_000

Json = dict[str, Any]

_STATES: dict[str, Literal["open", "closed", "merged"]] = {"OPEN": "open", "CLOSED": "closed", "MERGED": "merged"}
_ISSUE_STATES: dict[str, Literal["open", "closed"]] = {"open": "open", "closed": "closed"}
_MERGEABLE: dict[str, Literal["yes", "conflicts"]] = {"MERGEABLE": "yes", "CONFLICTING": "conflicts"}
_REVIEWS: dict[str, Literal["none", "required", "approved", "changes_requested"]] = {
    "": "none",
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes_requested",
}
_PASSED = {"SUCCESS", "SKIPPED", "NEUTRAL"}
_WORST_FIRST: tuple[Ci, ...] = ("failed", "pending", "passed")
_TRUSTED = {"OWNER", "MEMBER", "COLLABORATOR"}
_LOG_NOISE = re.compile(r"^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?|\x1b\[[0-?]*[ -/]*[@-~]", re.MULTILINE)


def rows(output: str) -> list[Json]:
    """Of one list, or of the lists that an older `gh api --paginate` prints one after another."""
    found: list[Json] = []
    while True:
        page, end = json.JSONDecoder().raw_decode(output := output.lstrip())
        if not isinstance(page, list):
            raise TypeError("expected a list")
        found += page
        if not (output := output[end:].strip()):
            return found


def pull_request(repository: str, row: Json, asked_at: datetime) -> PullRequest:
    found = checks(row["statusCheckRollup"])
    return PullRequest(
        repository=repository,
        number=row["number"],
        title=printable(row["title"]),
        url=row["url"],
        state=_STATES[row["state"]],
        author=_login(row["author"]),
        branch=row["headRefName"],
        head=row["headRefOid"],
        base=row["baseRefName"],
        asked_at=asked_at,
        updated_at=datetime.fromisoformat(row["updatedAt"]),
        draft=row["isDraft"],
        head_owner=_login(row["headRepositoryOwner"]),
        fork=row["isCrossRepository"],
        mergeable=_MERGEABLE.get(row["mergeable"], "unknown"),
        review=_REVIEWS.get(row["reviewDecision"] or "", "required"),
        ci=overall(found),
        checks=found,
        reviewers=[asked["login"] for asked in row["reviewRequests"] if asked["__typename"] == "User"],
    )


def checks(rollup: list[Json] | None) -> list[CiCheck]:
    """The latest run of each. Two workflows may each have a job of one name."""
    latest = {}
    for run in sorted([] if rollup is None else rollup, key=_age):
        check = _check(run)
        latest[check.name, run.get("workflowName") or "", "context" in run] = check
    return [latest[key] for key in sorted(latest)]


def overall(found: list[CiCheck]) -> Ci:
    states = {check.state for check in found}
    return next((state for state in _WORST_FIRST if state in states), "none")


def _age(run: Json) -> tuple[bool, str]:
    """A rerun that waits for a runner has not started, which gh writes as the year 1."""
    started = run.get("startedAt") or "0001"
    return started.startswith("0001") and _check(run).state == "pending", started


def _check(run: Json) -> CiCheck:
    if "context" in run:  # a commit status, the older kind
        name, url, result = run["context"], run.get("targetUrl"), run["state"]
        finished = result in ("SUCCESS", "FAILURE", "ERROR")
    else:
        name, url, result = run["name"], run.get("detailsUrl"), run["conclusion"]
        finished = run["status"] == "COMPLETED"
    return CiCheck(printable(name), ("passed" if result in _PASSED else "failed") if finished else "pending", url or "")


def comments(conversation: list[Json], inline: list[Json], reviews: list[Json]) -> list[Comment]:
    submitted = {review["id"]: review for review in reviews if review["state"] != "PENDING"}

    def all_kinds() -> Iterator[Comment]:
        for row in conversation:
            yield _comment("comment", row, row["created_at"])
        for row in submitted.values():
            yield _comment("review", row, row["submitted_at"])
        for row in inline:
            if (review := row["pull_request_review_id"]) is None:
                yield _comment("inline", row, row["created_at"])
            elif review in submitted:  # it was written earlier, but nobody saw it until then
                yield _comment("inline", row, max(row["created_at"], submitted[review]["submitted_at"]))

    return sorted((comment for comment in all_kinds() if comment.text.strip()), key=lambda comment: comment.at)


def _comment(kind: str, row: Json, at: str) -> Comment:
    return Comment(
        id=f"{kind}-{row['id']}",
        author=_login(row["user"]),
        trusted=row["author_association"] in _TRUSTED,
        text=body(row),
        at=datetime.fromisoformat(at),
        path=row.get("path") or "",
        line=row.get("line") or row.get("original_line"),  # an outdated one has only the second
    )


def body(row: Json) -> str:
    return printable(row["body"] or "")


def issue(repository: str, row: Json) -> Issue | None:
    """None for a pull request, which GitHub also gives as an issue."""
    if "pull_request" in row:
        return None
    labels = [printable(label["name"]) for label in row["labels"]]
    state = _ISSUE_STATES[row["state"]]
    return Issue(repository, row["number"], printable(row["title"]), row["html_url"], state, labels)


def created_number(output: str) -> int:
    return int(re.findall(r"/pull/([0-9]+)$", output, re.MULTILINE)[-1])


def job_of(check: CiCheck) -> str | None:
    found = re.search(r"/actions/runs/[0-9]+/job/([0-9]+)", check.url)
    return found[1] if found else None


def end_of_log(log: str) -> str:
    """Up to its last error: the runner's cleaning up, which follows, would crowd out the cause."""
    lines = printable(_LOG_NOISE.sub("", log)).rstrip().split("\n")
    end = max((at for at, line in enumerate(lines, 1) if line.startswith("##[error]")), default=len(lines))
    return "\n".join(lines[:end][-MAX_LOG_LINES:])[-MAX_LOG:]


def _login(account: Json | None) -> str:
    """Empty for an account or a fork that was deleted."""
    login: str = account["login"] if account else ""
    return "" if login == "app/" else login  # gh takes an author without an id for a bot
