"""Reads what `git merge-tree --write-tree -z` says."""

from collections import defaultdict
from itertools import islice

from attrs import frozen

from hostd.checkout.git import records, refusal
from hostd.machine.commands import Finished
from protocol.radar import Kind

# By a word in the type of git's message, which is stable. Of a file's several messages, the first here counts.
_KINDS: dict[str, Kind] = {
    "submodule": "submodule",
    "file/directory": "file/folder",
    "rename": "rename",
    "modify/delete": "delete/edit",
    "binary": "binary",
    "contents": "content",
}


@frozen
class Merge:
    ours: str  # commits
    theirs: str
    tree: str  # with markers where texts conflict
    conflicts: dict[str, Kind]


def parse_merge(finished: Finished, ours: str, theirs: str) -> Merge:
    fields = iter(records(finished.output))
    if not (tree := next(fields, None)):
        raise refusal("GIT_FAILED", "`git merge-tree` failed", finished)

    def original(path: str) -> str:
        """Git moves a file that is in the way to PATH~COMMIT."""
        return path.removesuffix(f"~{ours}").removesuffix(f"~{theirs}")

    stages, said = defaultdict(set), defaultdict(list)
    while staged := next(fields, ""):
        entry, _, path = staged.partition("\t")
        stages[original(path)].add(entry[-1])
    while (count := next(fields, "")).isdigit():
        *paths, type, _ = islice(fields, int(count) + 2)
        for path in paths if type.startswith("CONFLICT") else ():
            said[original(path)].append(type)
    # A folder that was renamed in several directions conflicts without any file that does.
    conflicted = stages or said if finished.code else ()
    return Merge(ours, theirs, tree, {path: _kind(said[path], stages.get(path)) for path in sorted(conflicted)})


def _kind(said: list[str], stages: set[str] | None) -> Kind:
    kind: Kind = next((kind for word, kind in _KINDS.items() if any(word in type for type in said)), "other")
    return "add/add" if kind == "content" and stages == {"2", "3"} else kind
