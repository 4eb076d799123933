"""What the MCP tools that answer in JSON return. The others answer with a sentence, or with the plan."""

from protocol.attention import Event
from protocol.checkout import Base
from protocol.evidence import Verdict


class ContextProject:
    id: str
    name: str


class ContextCheckout:
    path: str
    branch: str
    base: Base
    port: int


class ContextAttempt:
    status: str
    prompt: str
    summary: str


class BriefTask:
    id: str
    title: str
    instruction: str
    origin: str
    workflow: str
    stage: str
    status: str | None
    outcome: str | None
    proposed: bool
    summary: str
    reason: str | None


class Context:
    findings: Verdict | None
    other_checkouts: list[str]
    role: str
    session: str
    project: ContextProject
    checkout: ContextCheckout
    task: BriefTask | None
    attempts: list[ContextAttempt]


class GateContext(Context):
    diffs: dict[str, str]


class BriefTasks:
    total: int
    tasks: list[BriefTask]


class RepoCommands:
    setup: str | None
    run: str | None
    check: str | None


class RepoInfo:
    name: str
    checkout: str
    base_branch: str | None
    commit: str
    behind_its_base: str | None
    branches: list[str]
    commands: RepoCommands


class ConflictSession:
    session: str
    task: str | None
    title: str
    branch: str


class ConflictBase:
    base: str


class ConflictFile:
    path: str
    kind: str
    our_lines: str
    their_lines: str


class AgentConflict:
    ours: ConflictSession
    theirs: ConflictSession | ConflictBase
    files: list[ConflictFile]
    more_files: int


class AgentConflicts:
    conflicts: list[AgentConflict]
    more_conflicts: int
    cannot_tell: list[str]
    landing_order: list[str]


RETURNED = {
    "get_context": Context | GateContext,
    "query_log": list[Event],
    "list_tasks": BriefTasks,
    "repo_info": RepoInfo,
    "get_conflicts": AgentConflicts,
}
