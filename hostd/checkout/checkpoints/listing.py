"""What a part's index holds, and which files it lacks."""

from pathlib import Path

import trio
from attrs import Factory, define

from hostd.checkout.checkpoints import retention
from hostd.checkout.git import Git
from protocol.errors import IcodeError

GITLINK = "160000"


@define
class Listing:
    entries: dict[str, str] = Factory(dict)  # "MODE ID STAGE" by path; the last stage of a conflict
    conflicts: list[str] = Factory(list)  # "MODE ID STAGE\tPATH"
    gitlinks: set[str] = Factory(set)
    assume_unchanged: list[str] = Factory(list)
    skip_worktree: list[str] = Factory(list)
    untracked: list[str] = Factory(list)
    nested: list[str] = Factory(list)  # untracked repositories

    @property
    def conflicted(self) -> set[str]:
        return {conflict.partition("\t")[2] for conflict in self.conflicts}

    @property
    def flagged(self) -> set[str]:
        """Git does not look at these on the disk."""
        return {*self.assume_unchanged, *self.skip_worktree}


async def list_index(git: Git) -> Listing:
    return await trio.to_thread.run_sync(_parse, await git.listing("ls-files", "-z", "-v", "--stage"))


async def list_all(git: Git) -> Listing:
    records = await git.listing("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard")
    return await trio.to_thread.run_sync(_parse, records)


def require_few_untracked(listing: Listing, folder: Path) -> None:
    if len(listing.untracked) > retention.MAX_UNTRACKED:
        raise IcodeError(
            "TOO_MANY_FILES",
            f"{folder} has {len(listing.untracked):,} untracked files, and a checkpoint holds at most "
            f"{retention.MAX_UNTRACKED:,}.",
            "Add the generated ones to .gitignore, or delete them.",
        )


def _parse(records: list[str]) -> Listing:
    listing = Listing()
    for record in records:
        if record[0] == "?":
            (listing.nested if record[-1] == "/" else listing.untracked).append(record[2:].rstrip("/"))
            continue
        entry, _, path = record[2:].partition("\t")
        listing.entries[path] = entry
        if record.startswith("H 100"):
            continue
        if entry.startswith(GITLINK):
            listing.gitlinks.add(path)
        if entry[-1] != "0":
            listing.conflicts.append(record[2:])
        elif record[0].islower():
            listing.assume_unchanged.append(path)
        if record[0] in "Ss":
            listing.skip_worktree.append(path)
    return listing
