"""A session's changes as text."""

from protocol.changes import BASE, ChangedFile, Changes, Patch, Scope
from protocol.errors import IcodeError
from protocol.source_control import Status
from protocol.steps import Outcome, Step, TakeStep
from ui.cli import output
from ui.cli.core import ask
from ui.cli.output import DIM, Coloured
from ui.words.basics import count
from ui.words.sessions import operation_title

_STATUS_COLOURS = {"added": "green", "deleted": "red", "conflicted": "red"}
_LINE_COLOURS = {"+": "green", "-": "red", "@": "cyan", " ": None}


def show_changes(changes: Changes, scope: Scope = BASE) -> None:
    words = {"review": "since your last review", "staged": "staged", "unstaged": "unstaged"}
    since = words.get(scope.kind, f"since {changes.base_commit[:12]}")
    output.table(["Status", "Lines", "File"], map(_row, changes.files), empty=f"No changes {since}.")
    if changes.files:
        added, removed = (
            sum(file.added or 0 for file in changes.files),
            sum(file.removed or 0 for file in changes.files),
        )
        commits = f" · {count(changes.commits, 'commit')} · {changes.uncommitted} uncommitted"
        output.say(f"{count(len(changes.files), 'file')}, +{added} -{removed} {since}{commits * (scope == BASE)}")
    if changes.truncated:
        output.warn(["More files have changed than are listed."])


def show_status(status: Status) -> None:
    upstream = status.upstream
    output.fields(
        {
            "Branch": status.branch or "None: HEAD is detached",
            "Base": f"{status.ahead_of_base} ahead, {status.behind_base} behind",
            "Upstream": f"{upstream.name}: {upstream.ahead} ahead, {upstream.behind} behind" if upstream else "None",
            "Under way": Coloured(operation_title(status.operation), "yellow") if status.operation else None,
            "Commits": "\n".join(f"{commit.id[:7]} {commit.subject}" for commit in status.commits),
        }
    )
    areas = {
        "conflicts": status.conflicts,
        "staged": status.staged,
        "unstaged": status.unstaged,
        "untracked": status.untracked,
    }
    output.say()
    rows = ([area, *_row(file)] for area, files in areas.items() for file in files)
    output.table(["Area", "Status", "Lines", "File"], rows, empty="Nothing is uncommitted.")
    if status.unlisted:
        output.warn([f"{count(status.unlisted, 'more file')} not listed."])


def take_step(session: str, step: Step, doing: str = "Waiting for git") -> None:
    """One that stops at conflicts has not done what was asked, so a script must see a failure."""

    def describe(_: Outcome) -> None:
        output.say("\n".join(filter(None, [outcome.output, outcome.summary])))
        if outcome.saved:
            output.note(f"To undo: icode git undo {session} {outcome.saved}")
        elif outcome.checkpoint:
            output.note(f"To undo: icode session rewind {session} {outcome.checkpoint}")

    outcome = ask(TakeStep(session, step), doing)
    if outcome.conflicts:
        remedy = f"Resolve them and run `icode git continue {session}`, or `icode git abort {session}`."
        raise IcodeError("CONFLICTS", outcome.summary, remedy, files=outcome.conflicts, checkpoint=outcome.checkpoint)
    output.answer(outcome, describe)


def show_patch(patch: Patch) -> None:
    lines = [f"{line}\n" for line in patch.text.split("\n")[:-1]]
    output.say()
    output.say(*(Coloured(line, _LINE_COLOURS.get(line[0], DIM)) for line in lines), end="")
    if patch.truncated:
        output.warn(["The diff is too large to show whole. Run `git diff` in the worktree for the rest."])


def _row(file: ChangedFile) -> list[output.Text]:
    return [
        Coloured(file.status, _STATUS_COLOURS.get(file.status)),
        "–" if file.added is None else f"+{file.added} -{file.removed}",
        f"{file.old_path} → {file.path}" if file.old_path else file.path,
    ]
