"""Turns groups of changed files into the rows of a tree. Pure functions."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from protocol.changes import STAGED, UNSTAGED, ChangedFile, Scope, Subject
from protocol.notes import Note
from protocol.source_control import Status
from ui.web.components.tree import Node
from ui.web.wording.general import FILE_STATUSES
from ui.words.sessions import note_place

NOTES, COMMITS, CONFLICTS = "notes", "commits", "conflicts"
_NOTE_TONES = {"delivered": "ok", "unconfirmed": "bad", "sent": "work"}


@frozen
class Group:
    key: str
    title: str  # empty for files that stand at the top, under no heading
    scope: Scope
    files: Sequence[ChangedFile]
    verbs: tuple[str, ...] = ()
    level: int = 1
    aside: str | None = None  # in place of the number of files
    open_at_first: bool = True
    marks_committed: bool = False


@frozen
class Place:
    """One file of one group."""

    group: Group
    file: ChangedFile

    @property
    def key(self) -> str:
        return _key(self.group, self.file.path)

    @property
    def subject(self) -> Subject:
        return Subject(self.file.path, self.file.old_path, self.group.scope)


class Row(NamedTuple):
    node: Node
    group: Group
    files: Sequence[ChangedFile]  # that its verbs are about


def areas(status: Status) -> list[Group]:
    groups = [
        Group(CONFLICTS, "Conflicts", UNSTAGED, status.conflicts),
        Group("staged", "Staged", STAGED, status.staged, ("Unstage",)),
        Group("unstaged", "Unstaged", UNSTAGED, status.unstaged, ("Discard", "Stage")),
        Group("untracked", "Untracked", UNSTAGED, status.untracked, ("Discard", "Stage")),
    ]
    return [group for group in groups if group.files]


def commit_groups(status: Status, files: dict[str, list[ChangedFile]]) -> list[Group]:
    """`files` has those of the commits that were opened."""
    heading = Group(COMMITS, "Commits", Scope(), [], aside=f"{status.ahead_of_base:,}")
    commits = [
        Group(it.id, it.subject or "No message", Scope("commit", it.id), files.get(it.id, []), (), 2, it.id[:7], False)
        for it in status.commits
    ]
    return [heading, *commits] if commits else []


def rows(groups: Sequence[Group], toggled: Collection[str], viewed: Collection[str], as_tree: bool) -> Iterator[Row]:
    """`toggled` has the keys of the headings and folders that the person has opened or closed."""
    folded_at = None
    for group in groups:
        if folded_at is not None and group.level > folded_at:
            continue
        is_open = group.open_at_first != (group.key in toggled)
        folded_at = None if is_open else group.level
        if group.title:
            yield Row(_heading(group, is_open), group, group.files)
        if is_open:
            level = group.level + bool(group.title)
            if as_tree:
                yield from _folder(group, sorted(group.files, key=_folders_first), "", level, toggled, viewed)
            else:
                yield from (_file(group, file, "", level, viewed) for file in group.files)


def in_order(groups: Sequence[Group], as_tree: bool) -> list[Place]:
    return [
        Place(group, file)
        for group in groups
        for file in (sorted(group.files, key=_folders_first) if as_tree else group.files)
    ]


def note_nodes(notes: Sequence[Note], toggled: Collection[str]) -> list[Node]:
    if not notes:
        return []
    cells = [("Notes", "cut"), (str(len(notes)), "tally grow")]
    verbs = ("Remove",) if any(note.status == "delivered" for note in notes) else ()
    heading = Node(
        NOTES, 1, "the delivered notes", f"Notes: {len(notes)}", cells, NOTES not in toggled, verbs, "heading-row"
    )
    return [heading, *(map(_note, notes) if heading.expanded else ())]


def note_state(note: Note) -> str:
    return " · ".join([note.status.capitalize(), *(["Outdated"] if note.outdated else [])])


def _note(note: Note) -> Node:
    place, text = note_place(note.path, note.side, note.first, note.last), " ".join(note.text.split())[:200]
    state = note_state(note), f"tail {_NOTE_TONES.get(note.status, 'dim')}"
    title = f"{place}: {text} ({note_state(note)}) {note.reason}".strip()
    cells = [(place.rpartition("/")[2], "dim place"), (text, "cut grow"), state]
    return Node(note.id, 2, f"the note on {place}", title, cells, None, ("Edit", "Remove"), "note-row")


def _heading(group: Group, is_open: bool) -> Node:
    aside = group.aside or f"{len(group.files):,}"
    style, cells = "heading-row", [(group.title, "cut"), (aside, "tally grow")]
    if group.level > 1:
        style, cells = "commit-row", [(group.title, "cut grow"), (aside, "tail dim")]
    name = f"all {group.title.lower()} files"
    return Node(group.key, group.level, name, f"{group.title}: {aside}", cells, is_open, group.verbs, style)


def _folder(
    group: Group,
    files: Sequence[ChangedFile],
    above: str,
    level: int,
    toggled: Collection[str],
    viewed: Collection[str],
) -> Iterator[Row]:
    """A folder that holds only one other shares its row."""
    for name, found in groupby(files, lambda file: _first_folder(file.path.removeprefix(above))):
        inside = list(found)
        if not name:
            yield from (_file(group, file, above, level, viewed) for file in inside)
            continue
        path = above + name
        while (deeper := _first_folder(inside[0].path.removeprefix(path))) and inside[-1].path.startswith(
            path + deeper
        ):
            path += deeper
        key, cells = _key(group, path), [(path.removeprefix(above)[:-1], "dim path grow")]
        yield Row(Node(key, level, path, path, cells, key not in toggled, group.verbs, "folder"), group, inside)
        if key not in toggled:
            yield from _folder(group, inside, path, level + 1, toggled, viewed)


def _file(group: Group, file: ChangedFile, above: str, level: int, viewed: Collection[str]) -> Row:
    folder, slash, name = file.path.removeprefix(above).rpartition("/")
    letter, seen = FILE_STATUSES[file.status], file.version in viewed
    cells = [
        (letter.text, f"letter {letter.style}"),
        (folder + slash, "dim path"),
        (name, "cut name"),
        ("✓" * seen, "dim"),
        ("committed" * (group.marks_committed and not file.uncommitted), "tail dim"),
        (f"+{file.added}" if file.added else "", "tail ok"),
        (f"−{file.removed}" if file.removed else "", "tail bad"),
    ]
    title = f"{file.path}: {file.status}{', viewed' * seen}"
    shown = [cell for cell in cells if cell[0]]
    node = Node(_key(group, file.path), level, file.path, title, shown, None, group.verbs, "file" + " viewed" * seen)
    return Row(node, group, [file])


def _key(group: Group, path: str) -> str:
    """In ASCII: a name that is not UTF-8 would not survive the way to the browser and back."""
    return f"{group.key}:{path!a}"


def _first_folder(path: str) -> str:
    return path[: path.find("/") + 1]


def _folders_first(file: ChangedFile) -> list[tuple[bool, str]]:
    *folders, name = file.path.split("/")
    return [*((False, folder) for folder in folders), (True, name)]
