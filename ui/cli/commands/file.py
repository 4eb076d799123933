import posixpath
from collections.abc import Iterator

import click

from protocol import editor, files
from protocol.editor import ENCODINGS, Editor
from protocol.files import MAX_HITS, Blame, Change, Changed, FileHistory, Folder, Hit
from ui.cli import output
from ui.cli.command import Group
from ui.cli.core import ask, connection
from ui.cli.output import DIM, Coloured
from ui.cli.sessions import session_argument
from ui.cli.wording import clock


def _plain(_context: click.Context, _parameter: click.Parameter, path: str | None) -> str:
    """As a shell completes it, with ./ before or / after."""
    return "" if not path or posixpath.normpath(path) == "." else path.removeprefix("./").rstrip("/") or "/"


path_argument = click.argument("path", callback=_plain)
encoding_option = click.option("--encoding", type=click.Choice(list(ENCODINGS)), metavar="NAME", help="Such as cp1252.")


@click.group(cls=Group)
def file() -> None:
    """Find, read and rearrange the files of a session's checkout. Paths are from its top folder."""


@file.command("list")
@session_argument
@click.argument("path", metavar="[FOLDER]", required=False, callback=_plain)
def list_folder(name: str, path: str) -> None:
    """List one folder."""

    def describe(folder: Folder) -> None:
        for entry in folder.entries:
            output.say(Coloured(entry.name + "/" * entry.folder, DIM if entry.ignored else None))
        if folder.unlisted:
            output.note(f"{folder.unlisted:,} more are not listed.")

    output.answer(ask(files.ListFolder(name, path)), describe)


@file.command()
@session_argument
@path_argument
@encoding_option
def show(name: str, path: str, encoding: str | None) -> None:
    """Print a file as the editor has it, unsaved text included."""
    [found] = connection().subscribe(editor.ReadText(name, path, encoding=encoding))
    text = found.data.decode()
    output.answer({"path": path, "text": text}, lambda _: output.say(text, end=""))


@file.command()
@session_argument
@click.argument("query")
def find(name: str, query: str) -> None:
    """Find files by some letters of their paths, the best first."""
    found = ask(files.FindFiles(name, query)).paths
    output.answer(found, lambda _: output.say("\n".join(found)) if found else output.note("No match."))


@file.command()
@session_argument
@click.argument("text")
@click.option("--case", is_flag=True, help="Match the case.")
@click.option("--word", is_flag=True, help="Match whole words.")
@click.option("--regex", is_flag=True, help="TEXT is a Perl regular expression.")
@click.option("--include", metavar="GLOB", multiple=True, help="Only such files or folders.")
@click.option("--exclude", metavar="GLOB", multiple=True, help="Not such files or folders.")
def search(
    name: str, text: str, case: bool, word: bool, regex: bool, include: tuple[str, ...], exclude: tuple[str, ...]
) -> None:
    """Search the files that git does not ignore."""

    def hits() -> Iterator[Hit]:
        query = files.Query(text, case, word, regex, ",".join(include), ",".join(exclude))
        for batch in connection().subscribe(files.SearchFiles(name, query)):
            yield from batch.hits
            if batch.truncated:
                output.note(f"Only the first {MAX_HITS:,} lines are shown.")

    if output.mode.json:
        return output.answer(list(hits()), print)
    for hit in hits():
        parts = (Coloured(part, "red" if at % 2 else None) for at, part in enumerate(hit.parts))
        output.say(Coloured(f"{hit.path}:{hit.line}:{hit.column}: ", DIM), *parts)
    return None


@file.command()
@session_argument
@path_argument
def blame(name: str, path: str) -> None:
    """Show who last changed which lines, as of the last commit."""

    def describe(found: Blame) -> None:
        commits = {commit.id: commit for commit in found.commits}
        rows = (
            [
                f"{it.first}-{it.first + it.count - 1}",
                it.commit[:10],
                commits[it.commit].author,
                commits[it.commit].subject,
            ]
            for it in found.lines
        )
        output.table(["Lines", "Commit", "Author", "Subject"], rows, empty="The file is empty.")

    output.answer(ask(files.ReadBlame(name, path)), describe)


@file.command()
@session_argument
@path_argument
def log(name: str, path: str) -> None:
    """List the commits that changed a file, under its earlier names too."""

    def describe(history: FileHistory) -> None:
        rows = ([it.commit.id[:10], it.commit.author, it.path, it.commit.subject] for it in history.revisions)
        output.table(["Commit", "Author", "Path", "Subject"], rows, empty="No commit has changed it.")
        if history.more:
            output.note("Older commits are not listed.")

    output.answer(ask(files.ReadFileHistory(name, path)), describe)


@file.command()
@session_argument
@path_argument
@click.option("--folder", is_flag=True, help="A folder instead.")
def new(name: str, path: str, folder: bool) -> None:
    """Create an empty file."""
    _change(name, Change("create_folder" if folder else "create", path))


@file.command()
@session_argument
@path_argument
@click.argument("to", callback=_plain)
def move(name: str, path: str, to: str) -> None:
    """Rename or move a file or folder. TO is its whole new path."""
    _change(name, Change("move", path, to))


@file.command()
@session_argument
@path_argument
@click.argument("to", required=False, callback=_plain)
def copy(name: str, path: str, to: str) -> None:
    """Duplicate a file or folder."""
    _change(name, Change("copy", path, to))


@file.command()
@session_argument
@path_argument
def remove(name: str, path: str) -> None:
    """Move a file or folder to iCode's trash."""
    _change(name, Change("delete", path))


@file.command()
@session_argument
def undo(name: str) -> None:
    """Undo the last new, move, copy or remove."""
    output.answer(ask(files.UndoChange(name)), _say_changed)


@file.command()
@session_argument
@click.argument("path", required=False, callback=_plain)
def restore(name: str, path: str) -> None:
    """Bring back what was last removed at PATH. Without one, list what the trash has."""
    deleted = ask(files.ListDeleted(name))
    if not path:
        rows = ([it.restore.path, clock(it.at)] for it in deleted)
        return output.answer(deleted, lambda _: output.table(["Path", "Removed"], rows, empty="Nothing was removed."))
    return _change(name, next((it.restore for it in deleted if it.restore.path == path), Change("restore", path)))


@file.command("open")
@session_argument
@path_argument
@encoding_option
def open_tab(name: str, path: str, encoding: str | None) -> None:
    """Open a file in the control room's editor."""
    output.answer(ask(editor.OpenTab(name, path, encoding=encoding)), _show_tabs)


@file.command()
@session_argument
def tabs(name: str) -> None:
    """List the editor's tabs, and which have unsaved text."""
    output.answer(ask(editor.ShowEditor(name)), _show_tabs)


@file.command()
@session_argument
@path_argument
def save(name: str, path: str) -> None:
    """Save a tab's unsaved text, unless the file has changed on disk."""
    output.answer(ask(editor.SettleText(name, path, "save")), _show_tabs)


@file.command()
@session_argument
@path_argument
@click.option("--undo", is_flag=True, help="Bring it back instead.")
def revert(name: str, path: str, undo: bool) -> None:
    """Drop a tab's unsaved text."""
    output.answer(ask(editor.SettleText(name, path, "restore" if undo else "drop")), _show_tabs)


def _change(name: str, change: Change) -> None:
    output.answer(ask(files.ChangeFiles(name, change)), _say_changed)


def _say_changed(changed: Changed) -> None:
    output.say(changed.summary)


def _show_tabs(shown: Editor) -> None:
    rows = (
        [tab.path, Coloured(tab.problem or "unsaved", "yellow") if tab.unsaved else "saved", tab.encoding]
        for tab in shown.tabs
    )
    output.table(["Path", "Text", "Encoding"], rows, empty="No file is open.")
