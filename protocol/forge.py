"""What GitHub says of pull requests and issues."""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

Ci = Literal["none", "pending", "passed", "failed"]
Method = Literal["squash", "merge", "rebase"]


@frozen
class CiCheck:
    name: str
    state: Literal["pending", "passed", "failed"]
    url: str = ""


@frozen
class PullRequest:
    repository: str  # HOST/OWNER/NAME, as `gh --repo` takes it
    number: int
    title: str
    url: str
    state: Literal["open", "closed", "merged"]
    author: str
    branch: str
    head: str  # a commit
    base: str  # a branch's name
    asked_at: datetime  # when the call that gave this began, so that older data never replaces newer
    updated_at: datetime
    draft: bool = False
    head_owner: str = ""
    fork: bool = False
    mergeable: Literal["yes", "conflicts", "unknown"] = "unknown"
    review: Literal["none", "required", "approved", "changes_requested"] = "none"
    ci: Ci = "none"
    checks: list[CiCheck] = Factory(list)  # the latest run of each
    reviewers: list[str] = Factory(list)  # the people, not the teams, whose review it asks for


@frozen
class Comment:
    id: str
    author: str
    trusted: bool  # its author owns the repository, or is a member or a collaborator
    text: str
    at: datetime
    path: str = ""
    line: int | None = None


@frozen
class Issue:
    repository: str
    number: int
    title: str
    url: str
    state: Literal["open", "closed"]
    labels: list[str]
