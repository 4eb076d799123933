"""The branches that removed checkouts leave. In all of this, `git` is in the repository."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from hostd.checkout.checkpoints.retention import now
from hostd.checkout.git import Git
from hostd.checkout.registrations import branches_in_use
from hostd.checkout.removal.expiry import KEPT
from hostd.checkout.removal.guards import commits_in_words
from hostd.checkout.removal.merged import unmerged_commits
from protocol.errors import IcodeError
from protocol.removal import DeletedBranch, KeptBranch, MadeBranch

_DELETED = "refs/icode-deleted"  # then /SECONDS-TIP/NAME


async def read_kept(git: Git, common: Path, branches: list[MadeBranch]) -> list[KeptBranch]:
    listed = await git.line(
        "for-each-ref", "--format=%(refname:lstrip=2) %(objectname) %(committerdate:unix)", "refs/heads"
    )
    tips = {name: (tip, date) for name, tip, date in (line.split(" ") for line in listed.split("\n") if line)}
    in_use = await branches_in_use(git, common)

    async def describe(branch: MadeBranch) -> KeptBranch:
        if branch.name not in tips:
            return KeptBranch(branch.name, False, False, 0, None, None, None)
        tip, date = tips[branch.name]
        lacking = len(await unmerged_commits(git, common, branch.base, [tip], branch.name))
        committed_at = datetime.fromtimestamp(int(date or 0), UTC)
        return KeptBranch(
            branch.name, True, not lacking, lacking, tip, committed_at, in_use.get(f"refs/heads/{branch.name}")
        )

    return [await describe(branch) for branch in branches]


def deletion_refusal(branch: KeptBranch, confirm: str | None) -> IcodeError | None:
    if not branch.exists:
        return IcodeError("BRANCH_NOT_FOUND", f"There is no branch {branch.name}.", "List the branches again.")
    if branch.checked_out:
        return IcodeError(
            "BRANCH_CHECKED_OUT",
            f"The branch {branch.name} is checked out in {branch.checked_out}.",
            "Remove that checkout, or switch it to another branch.",
            path=branch.checked_out,
        )
    if not branch.merged and confirm != branch.name:
        return IcodeError(
            "BRANCH_UNMERGED",
            f"The branch {branch.name} has {commits_in_words(branch.unmerged)} that its base lacks.",
            "Merge it, or confirm the deletion with the branch's exact name.",
            commits=branch.unmerged,
        )
    return None


async def delete_kept(git: Git, common: Path, made: MadeBranch, confirm: str | None) -> DeletedBranch:
    [branch] = await read_kept(git, common, [made])
    if refused := deletion_refusal(branch, confirm):
        raise refused
    assert branch.tip
    deleted_at = now()
    await git.run("update-ref", f"{_DELETED}/{int(deleted_at.timestamp())}-{branch.tip[:12]}/{branch.name}", branch.tip)
    # With the tip that was judged, so that git refuses if a commit came in between.
    await git.run("update-ref", "--no-deref", "-d", f"refs/heads/{branch.name}", branch.tip)
    with suppress(IcodeError):  # it has no upstream or other settings
        await git.run("config", "--local", "--remove-section", f"branch.{branch.name}")
    return DeletedBranch(branch.name, branch.tip, deleted_at + KEPT)


async def expire_deleted(git: Git) -> None:
    for ref in filter(None, (await git.line("for-each-ref", "--format=%(refname)", _DELETED)).split("\n")):
        seconds = ref.split("/")[2].partition("-")[0]
        if seconds.isdecimal() and int(seconds) < (now() - KEPT).timestamp():
            await git.run("update-ref", "--no-deref", "-d", ref)
