"""Lists commits."""

from contextlib import suppress
from datetime import UTC, datetime

from hostd.checkout.git import Git
from hostd.checkout.refs import ahead_and_behind, require_commit, resolve_commit
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.source_control import MAX_MESSAGE_BYTES, MAX_PAGE, History, LoggedCommit, Page

MOST_IN_STATUS = 50
FIELDS = "%H%x00%P%x00%at%x00%an%x00%s"  # the arguments of `logged`
_MAX_SUBJECT = 300
_LIST = "rev-list", "--no-commit-header", "--encoding=UTF-8"  # plumbing, which reads no log.* setting


async def read_history(worktree: Worktree, page: Page) -> History:
    git = worktree.git
    if not (1 <= page.limit <= MAX_PAGE and 0 <= page.skip < 2**31):
        raise IcodeError("BAD_VALUE", f"A page has from 1 to {MAX_PAGE} commits, and skips 0 or more.", "Mend that.")
    if not (tip := await (require_commit(git, page.of) if page.of else resolve_commit(git, "HEAD"))):
        return History(None, [], more=False)
    without = [f"^{await worktree.base_commit()}"] if page.since_base else []
    commits = await log(git, f"--skip={page.skip}", f"--max-count={page.limit + 1}", tip, *without)
    return History(tip, commits[: page.limit], more=len(commits) > page.limit)


async def since_base(worktree: Worktree) -> tuple[list[LoggedCommit], int, int]:
    """The newest of the checkout's own commits, how many they are, and how many of the base's it lacks."""
    git, base = worktree.git, worktree.checkout.base
    for other in filter(None, [base.branch, base.start_commit]):
        with suppress(IcodeError):  # the base branch was deleted, or HEAD has no commit
            ahead, behind = await ahead_and_behind(git, other)
            commits = await log(git, f"--max-count={MOST_IN_STATUS}", f"{other}..HEAD") if ahead else []
            return commits, ahead, behind if other == base.branch else 0
    return [], 0, 0


async def log(git: Git, *revisions: str) -> list[LoggedCommit]:
    listed = await git.run(*_LIST, f"--format={FIELDS}", *revisions, "--")
    return [logged(*line.split("\0", 4)) for line in listed.output.decode(errors="replace").split("\n")[:-1]]


def logged(id: str, parents: str, seconds: str, author: str, subject: str) -> LoggedCommit:
    return LoggedCommit(id, parents.split(), subject[:_MAX_SUBJECT], author[:_MAX_SUBJECT], _moment(seconds))


async def read_message(git: Git, revision: str) -> str:
    found = await git.run(
        *_LIST, "-1", "--format=%B", await require_commit(git, revision), "--", limit=MAX_MESSAGE_BYTES
    )
    return found.output.decode(errors="replace").strip()


def _moment(seconds: str) -> datetime:
    """Imported histories hold dates that are none."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(int(seconds), UTC)
    return datetime.fromtimestamp(0, UTC)
