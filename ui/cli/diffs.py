"""A session's changes as text."""

from protocol.changes import ChangedFile, Changes, Patch
from ui.cli import output
from ui.cli.output import DIM, Coloured
from ui.states import count

_STATUS_COLOURS = {"added": "green", "deleted": "red", "conflicted": "red"}
_LINE_COLOURS = {"+": "green", "-": "red", "@": "cyan", " ": None}


def show_changes(changes: Changes) -> None:
    since = f"since {changes.base_commit[:12]}"
    output.table(["Status", "Lines", "File"], map(_row, changes.files), empty=f"No changes {since}.")
    if changes.files:
        added, removed = (
            sum(file.added or 0 for file in changes.files),
            sum(file.removed or 0 for file in changes.files),
        )
        output.say(
            f"{count(len(changes.files), 'file')}, +{added} -{removed} {since} · "
            f"{count(changes.commits, 'commit')} · {changes.uncommitted} uncommitted"
        )
    if changes.truncated:
        output.warn(["More files have changed than are listed."])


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
