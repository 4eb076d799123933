"""How a checkout differs from its HEAD."""

import trio
from attrs import Factory, define

from hostd.checkout.git import Git, records
from protocol.source_control import Upstream

_STATUS = "status", "--porcelain=v2", "-z", "--branch", "--ahead-behind", "--no-renames", "--untracked-files=all"


@define
class Status:
    head: str | None = None  # None on a branch that has no commit yet
    branch: str | None = None
    tracked: str | None = None  # the name of its upstream, which may be gone
    upstream: Upstream | None = None
    staged: set[str] = Factory(set)
    unstaged: set[str] = Factory(set)
    deleted: set[str] = Factory(set)  # those of the unstaged that are gone from the disk
    changed_inside: set[str] = Factory(set)  # and submodules that are still at their commit
    indexed: dict[str, tuple[str, str]] = Factory(dict)  # the mode and id of the unstaged; 0 for an intent to add
    conflicted: set[str] = Factory(set)
    untracked: list[str] = Factory(list)  # a nested repository ends with a slash
    ignored: list[str] = Factory(list)  # only on request; an ignored folder ends with a slash

    @property
    def changed(self) -> set[str]:
        return self.staged | self.unstaged | self.conflicted | {path.rstrip("/") for path in self.untracked}


async def read_status(git: Git, *, ignored: bool = False, inside_submodules: bool = True) -> Status:
    """Beyond some hundred thousand files the runner's limit cuts it short, the untracked ones first."""
    options = [] if inside_submodules else ["--ignore-submodules=dirty"]
    finished = await git.run(*_STATUS, f"--ignored={'matching' if ignored else 'no'}", *options)
    return await trio.to_thread.run_sync(lambda: _parse(records(finished.output)))


async def read_whole_status(git: Git) -> Status:
    """With the ignored files, and never cut short. Of a submodule it compares only the commit, whatever the config."""
    listed = await git.listing(*_STATUS, "--ignored=matching", "--ignore-submodules=dirty")
    return await trio.to_thread.run_sync(_parse, listed)


def _parse(listed: list[str]) -> Status:
    status = Status()
    for record in listed:
        match record.split(" ", 1):
            case "#", header:
                name, _, value = header.partition(" ")
                if name == "branch.oid" and value != "(initial)":
                    status.head = value
                elif name == "branch.head" and value != "(detached)":
                    status.branch = value
                elif name == "branch.upstream":
                    status.tracked = value
                elif name == "branch.ab" and status.tracked:
                    status.upstream = Upstream(status.tracked, *(abs(int(count)) for count in value.split()))
            case "1", entry:
                letters, submodule, _, mode, _, _, blob, path = entry.split(" ", 7)
                in_index, on_disk = letters[0], letters[1]
                if in_index != ".":
                    status.staged.add(path)
                if on_disk != ".":
                    status.unstaged.add(path)
                    status.indexed[path] = mode, blob
                if on_disk == "M" and submodule.startswith("S."):
                    status.changed_inside.add(path)
                if on_disk == "D":
                    status.deleted.add(path)
            case "u", entry:
                status.conflicted.add(entry.split(" ", 9)[-1])
            case "?", path:
                status.untracked.append(path)
            case "!", path:
                status.ignored.append(path)
    return status
