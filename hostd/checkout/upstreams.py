"""The branch that a branch follows, also where no refspec fetches it, as in a shallow or single-branch clone."""

from contextlib import suppress

from hostd.checkout.fetching import RemoteBranch
from hostd.checkout.git import Git, records
from hostd.checkout.refs import ahead_and_behind
from protocol.errors import IcodeError
from protocol.source_control import Upstream

Config = dict[str, str]


async def read_branch_config(git: Git) -> Config:
    listed = await git.run("config", "-z", "--get-regexp", r"^branch\..*\.(remote|merge)$", fine=(0, 1))
    return dict(record.partition("\n")[::2] for record in records(listed.output))


def as_configured(config: Config, branch: str | None) -> RemoteBranch | None:
    remote, theirs = config.get(f"branch.{branch}.remote", ""), config.get(f"branch.{branch}.merge", "")
    if not (branch and remote and theirs.startswith("refs/heads/")) or ":" in remote or remote[0] in "./":
        return None  # a URL or a path has no tracking refs
    return RemoteBranch(remote, theirs, f"refs/remotes/{remote}/{theirs.removeprefix('refs/heads/')}")


async def compare_with(git: Git, upstream: RemoteBranch | None) -> Upstream | None:
    with suppress(IcodeError):  # it was never fetched, or is gone
        if upstream:
            return Upstream(upstream.ours.removeprefix("refs/remotes/"), *await ahead_and_behind(git, upstream.ours))
    return None
