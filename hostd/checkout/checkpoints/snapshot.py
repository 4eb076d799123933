"""What a checkpoint records of one part. It is stored as JSON, so these only ever gain optional fields."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import Factory, frozen


@frozen
class Head:
    commit: str | None  # None on a branch that has no commit yet
    branch: str | None  # a full ref
    tips: dict[str, str]  # of that branch and of the checkout's own, by full ref


@frozen
class Index:
    tree: str  # without the conflicts and the intents to add, which a tree cannot hold
    conflicts: list[str]  # as `git ls-files --stage` lists them
    intents_to_add: dict[str, str]  # each path's mode
    assume_unchanged: list[str]
    skip_worktree: list[str]


@frozen
class Files:
    tree: str  # every tracked or untracked file, byte for byte
    umask: int
    permissions: dict[str, int]  # where they are not what the umask gives
    as_indexed: list[str]  # large and LFS files that matched the index: the tree has the index's blob for them
    too_large: list[str]  # not saved
    nested: list[str]  # repositories that are no part of the checkout, and not saved
    new_bytes: int  # how much had changed since the checkpoint before


@frozen
class Operation:
    """The state of a merge, rebase, cherry-pick or revert."""

    files: dict[str, str]  # blobs, by path in the git folder
    commits: list[str]  # that those name


@frozen
class Snapshot:
    head: Head
    index: Index
    files: Files
    operation: Operation
    git_folder: str | None = None  # a submodule's, relative to the checkout's own; None if it is among the files
    submodules: dict[str, Snapshot] = Factory(dict)

    @property
    def commits(self) -> set[str]:
        return {*filter(None, [self.head.commit]), *self.head.tips.values(), *self.operation.commits}

    @property
    def too_large(self) -> list[str]:
        return [prefix + path for prefix, part in self.parts() for path in part.files.too_large]

    def parts(self, prefix: str = "") -> Iterator[tuple[str, Snapshot]]:
        """Itself and its submodules at any depth, each with its prefix."""
        yield prefix, self
        for path, submodule in self.submodules.items():
            yield from submodule.parts(f"{prefix}{path}/")
