"""Folders, hits and tabs as rows. Pure functions."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from protocol.editor import Tab
from protocol.files import Folder, Hit
from protocol.source_control import Status
from ui.web.components.tree import Node
from ui.web.files.transfer import key_of
from ui.web.spans import Span

ROW = "path:"  # before the key of a path
# From the least to the most urgent: the word, the letter and the colour.
MARKS = {
    "deleted": ("D", "bad"),
    "untracked": ("U", "ok"),
    "added": ("A", "ok"),
    "renamed": ("R", "ok"),
    "modified": ("M", "work"),
    "conflicted": ("!", "bad"),
}
_URGENCY = list(MARKS)


def above(path: str) -> list[str]:
    """The folders that it is in, without the top one."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]


def marks_of(status: Status | None) -> dict[str, str]:
    """For each changed file, and for each folder the most urgent of those inside it."""
    if not status:
        return {}
    marks: dict[str, str] = {it.path: it.status for it in (*status.unstaged, *status.staged, *status.conflicts)}
    marks |= {it.path: "untracked" for it in status.untracked}
    for path, mark in sorted(marks.items(), key=lambda item: _URGENCY.index(item[1])):
        marks |= dict.fromkeys(above(path), mark)
    return marks


def explorer_nodes(
    folders: Mapping[str, Folder], expanded: Collection[str], marks: Mapping[str, str], at: str = "", level: int = 1
) -> Iterator[Node]:
    if not (folder := folders.get(at)):
        return
    for entry in folder.entries:
        path = f"{at}/{entry.name}" if at else entry.name
        words = [word for word in (marks.get(path), entry.ignored and "ignored", entry.link and "a link") if word]
        letter, colour = MARKS.get(marks.get(path, ""), ("", "dim" if entry.ignored else ""))
        cells = [(entry.name, f"name cut {colour}"), *([("↪", "dim")] if entry.link else [])]
        cells += [("•" if entry.folder else letter, f"tail letter-mark {colour}")] if letter else []
        title, is_open = "\n".join([path, ", ".join(words)]).strip("\n"), path in expanded if entry.folder else None
        yield Node(ROW + key_of(path), level, path, title, cells, is_open, style="ignored" if entry.ignored else "")
        if is_open:
            yield from explorer_nodes(folders, expanded, marks, path, level + 1)
    if remark := folder.problem or (folder.unlisted and f"{folder.unlisted:,} more are not listed. Open them by name."):
        yield Node(f"remark:{key_of(at)}", level, remark, remark, [(remark, "dim cut")])


def hit_nodes(hits: Mapping[str, Sequence[Hit]], folded: Collection[str]) -> Iterator[Node]:
    for path, found in hits.items():
        key, (folder, _, name) = key_of(path), path.rpartition("/")
        cells = [(name, "name cut"), (folder, "path dim small"), (f"{len(found):,}", "tail dim")]
        yield Node(key, 1, path, path, cells, path not in folded)
        for at, hit in enumerate(() if path in folded else found):
            parts = [
                (part, "match" if number % 2 else "around" if number else "path lead")
                for number, part in enumerate(hit.parts)
                if part
            ]
            place = f"{path}:{hit.line}"
            yield Node(f"{key}:{at}", 2, place, place, [(str(hit.line), "number dim"), *parts], style="file hit")


def tab_spans(tabs: Sequence[Tab]) -> dict[str, list[Span]]:
    """Where names are the same, their folders tell them apart."""
    names = Counter(tab.path.rpartition("/")[2] for tab in tabs)

    def spans(tab: Tab) -> Iterator[Span]:
        folder, _, name = tab.path.rpartition("/")
        yield Span(name, "fleeting cut" if tab.fleeting else "cut")
        if names[name] > 1 and folder:
            yield Span(folder.rpartition("/")[2], "dim small")
        if tab.unsaved:
            yield Span("unsaved", "sign", "●")

    return {key_of(tab.path): list(spans(tab)) for tab in tabs}
