"""What each command prints with --json. The classes here describe the answers that are no record of `protocol`."""

from datetime import datetime
from typing import Literal

from protocol import (
    attention,
    changes,
    checkpoints,
    editor,
    files,
    forge,
    gates,
    harnesses,
    host,
    inbox,
    landing,
    mcp_servers,
    messages,
    metrics,
    mira,
    needs,
    notes,
    notifications,
    projects,
    queue,
    radar,
    recipes,
    removal,
    schedules,
    sessions,
    settings,
    source_control,
    steps,
    system,
    targets,
    tasks,
    terminal,
)
from ui.cli.attach.attachment import Ending


class Version:
    version: str


class Error:
    code: str
    message: str
    remedy: str


class Failure:
    error: Error


class Serving:
    url: str
    port: int
    pid: int
    profile: str


class Stopped:
    stopped: bool


class StoppedCore(Stopped):
    pid: int | None
    all: bool


class Launcher:
    path: str


class RemovedLauncher(Launcher):
    removed: bool


class WorkbenchStatus(attention.Overview):
    core: messages.Welcome


class ProjectInFull(projects.Project):
    recipe: recipes.Recipe | None


class ApprovedProject(ProjectInFull):
    approved: recipes.Unapproved | None


class QueueInFull(queue.Queue):
    tasks: list[tasks.Task]


class ScheduleInFull(schedules.Schedule):
    runs: list[schedules.Run]


class CheckoutDiff(changes.Changes):
    session: str
    flags: list[gates.Flag]


class TaskDiff(CheckoutDiff):
    tree: str
    also: list[CheckoutDiff]


class FileText:
    path: str
    text: str


class StartedEditor:
    editor: str


class Daemon:
    pid: int | None
    version: str | None
    started_at: datetime | None
    socket: str | None
    problem: str | None
    reachable: bool


class Core(Daemon):
    crashes: list[system.Crash]


class Database:
    path: str
    exists: bool
    healthy: bool
    schema: int | None
    code: str | None
    problem: str | None


class ExaminedSession:
    id: str
    project: str
    harness: str
    branch: str
    worktree: str
    worktree_state: Literal["ok", "missing", "unknown"]
    target: str
    state: sessions.State
    incarnation: int
    pid: int | None
    exit_code: int | None


class Guest(targets.TargetInfo):
    host: messages.Welcome | None
    harnesses: list[harnesses.HarnessInfo]
    problem: str | None


class Diagnostics:
    version: str
    profile: str
    healthy: bool
    core: Core
    host: Daemon
    database: Database
    sessions: list[ExaminedSession]
    orphans: list[host.TerminalInfo]
    harnesses: list[harnesses.HarnessInfo]
    targets: list[Guest]
    warnings: list[str]


def each(group, names, kind):
    return {f"{group} {name}": kind for name in names.split()}


# A union's later members are what an option, or leaving out an argument, makes it print instead.
PRINTED = {
    "ui": Serving,
    "demo": Serving,
    "desktop install": Launcher,
    "desktop uninstall": RemovedLauncher,
    "status": WorkbenchStatus,
    "needs": list[needs.Need],
    "notifications": list[notifications.Notification],
    "events": list[attention.Event] | attention.Event,
    "metrics": metrics.Metrics,
    "diag": Diagnostics,
    "stop": StoppedCore,
    "host restart": list[sessions.Session],
    "harness list": list[harnesses.HarnessInfo],
    "config list": list[settings.Setting],
    **each("config", "get set unset", settings.Setting),
    "target list": list[targets.TargetInfo],
    **each("target", "connect slots", targets.TargetInfo),
    **each("project", "add remove", projects.Project),
    **each("project", "show set unset", ProjectInFull),
    "project approve": ApprovedProject,
    "project list": list[projects.Project],
    "project add-base": projects.AddedBase,
    "project bases": list[projects.BaseFolder],
    "project remove-base": projects.RemovedBase,
    "project clean": list[sessions.Session],
    "project suggest": list[recipes.Suggestion],
    "project supervise": sessions.Session,
    **each("project mcp", "add remove", mcp_servers.McpServer),
    "project mcp list": list[mcp_servers.McpServer],
    "project mcp import": mcp_servers.Imported,
    "branch list": list[removal.KeptBranch],
    "branch delete": removal.DeletedBranch,
    **each("session", "new show rename reviewed stop restart sleep remove restore repair forget", sessions.Session),
    **each("session", "shell run check close setup", sessions.Session),
    "session list": list[sessions.Session],
    "session wake": sessions.Session | list[sessions.Session],
    **each("session", "send release unsend", sessions.Message),
    "session diff": changes.Changes,
    "session commit": source_control.Commit,
    "session read": terminal.ScreenText | terminal.Snapshot,
    "session attach": Ending,
    "session checkpoint": checkpoints.Checkpoint,
    "session checkpoints": list[checkpoints.Checkpoint],
    "session rewind": checkpoints.Rewound,
    "session ports": list[int],
    "session edit": StartedEditor,
    "git status": source_control.Status,
    "git log": source_control.History,
    "git draft": source_control.Draft,
    **each("git", "stage unstage discard undo fetch pull push sync update", steps.Outcome),
    **each("git", "cherry-pick revert reset resolve continue skip abort", steps.Outcome),
    **each("note", "add edit", notes.Note),
    **each("note", "list send", list[notes.Note]),
    "note remove": list[str],
    "file list": files.Folder,
    "file show": FileText,
    "file find": list[str],
    "file search": list[files.Hit],
    "file blame": files.Blame,
    "file log": files.FileHistory,
    **each("file", "new move copy remove undo", files.Changed),
    "file restore": files.Changed | list[files.Deleted],
    **each("file", "open tabs save revert", editor.Editor),
    **each("task", "new quick-start show wait edit start approve decline cancel retry send accept reject", tasks.Task),
    **each("task", "restore clean check pick plan stage gate rebase publish send-back merge submit", tasks.Task),
    "task archive": tasks.Task | list[str],
    "task list": list[tasks.Task],
    "task log": list[attention.Event],
    "task diff": TaskDiff,
    "task compare": list[gates.Contender] | changes.Patch,
    "queue show": QueueInFull,
    **each("queue", "pause resume", queue.Queue),
    "queue move": tasks.Task,
    "radar": list[radar.Entry] | sessions.Message | tasks.Task,
    "land": landing.Landing | landing.Preview,
    "landing list": list[landing.Landing],
    **each("landing", "show cancel undo", landing.Landing),
    "inbox": inbox.Inbox,
    **each("inbox", "review import", tasks.Task),
    "inbox close": forge.PullRequest,
    **each("schedule", "new edit run pause resume remove restore", schedules.Schedule),
    "schedule list": list[schedules.Schedule],
    "schedule show": ScheduleInFull,
    "mira": mira.Turn | mira.Transcript | list[mira.Conversation] | Stopped | list[mira.Preference] | mira.Preference,
}
