"""Git's diff in a form that the user's config cannot reshape, and its lists of files."""

from collections.abc import Iterable
from itertools import accumulate, islice
from typing import NamedTuple

from hostd.checkout.diffs.versions import Identity, version_of
from hostd.checkout.git import Git, records
from hostd.checkout.limits import MAX_REPLY, whole_lines_that_fit, wire_size
from hostd.machine.commands import MAX_OUTPUT, Finished
from protocol.changes import MAX_FILES, ChangedFile, FileStatus, Patch

# Each of these overrides a setting of the user's. Git calls a file above the threshold binary without reading it.
_CONFIG = ("core.bigFileThreshold=16m", "diff.autoRefreshIndex=true", "diff.suppressBlankEmpty=false")
_OPTIONS = (
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "-O/dev/null", "--submodule=short"),
    *("--find-renames", "-l1000", "--diff-algorithm=myers", "--src-prefix=a/", "--dst-prefix=b/"),
)
LIST = ("--raw", "--numstat", "--no-abbrev", "-z")
UNIFIED = ("--unified=3", "--inter-hunk-context=0")
_WORDS: dict[str, FileStatus] = {"A": "added", "D": "deleted", "R": "renamed", "U": "conflicted"}
_FIELD_BYTES = 150  # of a ChangedFile in JSON, without its paths

Counts = tuple[int | None, int | None]


class Entry(NamedTuple):
    path: str
    letter: str
    before: Identity
    after: Identity
    old_path: str | None = None
    counts: Counts = (None, None)

    def file(self, *, uncommitted: bool) -> ChangedFile:
        version = version_of(self.path, self.before, self.after)
        word = _WORDS.get(self.letter, "modified")
        return ChangedFile(self.path, word, *self.counts, uncommitted, self.old_path, version)


async def diff(git: Git, *arguments: str, command: str = "diff", limit: int = MAX_OUTPUT) -> Finished:
    """Where it compares files on disk, `git diff` may rewrite the index. Give it a copy, or use `diff-files`."""
    return await git.with_config(*_CONFIG).run(command, *_OPTIONS, *arguments, limit=limit)


def parse_list(output: bytes) -> list[Entry]:
    entries: list[Entry] = []
    counts: dict[str, Counts] = {}
    fields = iter(records(output))
    for field in fields:
        if field.startswith(":"):
            old_mode, mode, old_blob, blob, score = field[1:].split()
            letter = score[0]
            if paths := list(islice(fields, 2 if letter == "R" else 1)):
                sides = Identity.of(old_mode, old_blob), Identity.of(mode, blob)
                entries.append(Entry(paths[-1], letter, *sides, paths[0] if letter == "R" else None))
        else:
            added, removed, path = field.split("\t", 2)
            path = path or next(islice(fields, 1, 2), "")  # a rename's two paths follow as records
            counts[path] = (None, None) if added == "-" else (int(added), int(removed))
    return [entry._replace(counts=counts.get(entry.path, (None, None))) for entry in entries]


def files_that_fit(files: Iterable[ChangedFile]) -> list[ChangedFile]:
    """As many of the first ones as a reply can hold."""
    first = list(islice(files, MAX_FILES))
    sizes = accumulate(_FIELD_BYTES + wire_size(file.path, file.old_path) for file in first)
    return [file for file, size in zip(first, sizes, strict=True) if size <= MAX_REPLY]


def as_patch(output: bytes, truncated: bool) -> Patch:
    text = output.decode(errors="backslashreplace")
    shown = whole_lines_that_fit(text)
    return Patch(shown, truncated or shown != text)
