from typing import Literal

import click

from protocol import steps
from protocol.changes import STAGED, UNSTAGED, Subject
from protocol.source_control import (
    MAX_PAGE,
    DraftMessage,
    History,
    Page,
    ReadHistory,
    ReadStatus,
)
from protocol.steps import Strategy, Verb
from ui.cli import output
from ui.cli.arguments import harness_option, line_numbers
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.diffs import show_status, take_step
from ui.cli.sessions import session_argument
from ui.cli.wording import clock


@click.group(cls=Group)
def git() -> None:
    """Stage, discard, pull, push and resolve in a session's checkout.

    A PATH is a file or a folder, from the checkout's top. `session diff` and `session commit` go with these.
    """


@git.command()
@session_argument
def status(name: str) -> None:
    """Show conflicts, staged, unstaged and untracked files, and the session's commits."""
    output.answer(ask(ReadStatus(name)), show_status)


def _add_verb(verb: Verb, meaning: str) -> None:
    @git.command(verb, help=f"{meaning}\n\nWith --added or --removed, only those lines of one file's diff.")
    @session_argument
    @click.argument("paths", metavar="PATH...", nargs=-1, required=True)
    @click.option("--added", metavar="LINES", callback=line_numbers, help="By their new numbers, such as 3,7-9.")
    @click.option("--removed", metavar="LINES", callback=line_numbers, help="By their old numbers.")
    @click.option("--if-version", metavar="VERSION", multiple=True, help="Refuse unless each diff has one of these.")
    def command(
        name: str, paths: tuple[str, ...], added: list[int], removed: list[int], if_version: tuple[str, ...]
    ) -> None:
        if not (added or removed):
            take_step(name, steps.OnFiles(verb, list(paths), list(if_version) or None))
            return
        if len(paths) > 1 or len(if_version) > 1:
            raise click.UsageError("Lines are those of one file, in one version.")
        staged = ask(ReadStatus(name)).staged if verb == "unstage" else []
        old_path = next((file.old_path for file in staged if file.path == paths[0]), None)
        subject = Subject(paths[0], old_path, STAGED if verb == "unstage" else UNSTAGED)
        take_step(name, steps.OnLines(verb, subject, removed, added, next(iter(if_version), None)))


_add_verb("stage", "Stage changes.")
_add_verb("unstage", "Take changes out of the index. The files stay as they are.")
_add_verb("discard", "Drop unstaged changes and untracked files. `undo` brings them back.")


@git.command()
@session_argument
@click.argument("saved", required=False)
def undo(name: str, saved: str | None) -> None:
    """Undo a discard or a resolution, by default the latest discard."""
    take_step(name, steps.PutBack(saved))


@git.command()
@session_argument
@harness_option
def draft(name: str, harness: str | None) -> None:
    """Print a commit message that an agent without tools has drafted."""
    output.answer(ask(DraftMessage(name, harness), "Drafting"), lambda drafted: output.say(drafted.message))


@git.command()
@session_argument
@click.argument("ref", required=False)
@click.option("--own", is_flag=True, help="Only commits that the base lacks.")
@click.option("--limit", type=click.IntRange(1, MAX_PAGE), default=50, metavar="N", help="By default 50.")
@click.option("--skip", type=click.IntRange(0), default=0, metavar="N", help="Leave out the newest N.")
def log(name: str, ref: str | None, own: bool, limit: int, skip: int) -> None:
    """List the commits of the branch, or of REF, newest first."""

    def describe(history: History) -> None:
        rows = ([each.id[:10], clock(each.at), each.author, each.subject] for each in history.commits)
        output.table(["Commit", "When", "Author", "Subject"], rows, empty="No commits.")
        if history.more:
            output.note(f"There are more: --skip {skip + limit}")

    output.answer(ask(ReadHistory(name, Page(ref, own, skip, limit))), describe)


@git.command()
@session_argument
def fetch(name: str) -> None:
    """Fetch the branch's upstream and its base."""
    take_step(name, steps.Fetch(), "Fetching")


@git.command()
@session_argument
def pull(name: str) -> None:
    """Take in the upstream's commits."""
    take_step(name, steps.Pull(), "Pulling")


@git.command()
@session_argument
@click.option("--remote", metavar="NAME", help="By default git's push remote, or origin.")
@click.option("--force-with-lease", "lease", metavar="COMMIT", help="Overwrite the remote branch if it is at COMMIT.")
def push(name: str, remote: str | None, lease: str | None) -> None:
    """Push the branch under its own name. The first push publishes it."""
    take_step(name, steps.Push(remote, lease), "Pushing")


@git.command()
@session_argument
def sync(name: str) -> None:
    """Pull, then push."""
    take_step(name, steps.Pull(sync=True), "Syncing")


@git.command()
@session_argument
@click.option("--by", type=click.Choice(["merge", "rebase"]), help="By default the source_control.update setting.")
def update(name: str, by: Strategy | None) -> None:
    """Take in what the base branch has gained."""
    take_step(name, steps.Update(by), "Updating")


@git.command("cherry-pick")
@session_argument
@click.argument("commit")
def cherry_pick(name: str, commit: str) -> None:
    """Repeat a commit's changes as a new commit."""
    take_step(name, steps.Apply("cherry-pick", commit))


@git.command()
@session_argument
@click.argument("commit")
def revert(name: str, commit: str) -> None:
    """Take back a commit's changes with a new commit."""
    take_step(name, steps.Apply("revert", commit))


@git.command()
@session_argument
@click.argument("commit")
@click.option("--mode", type=click.Choice(["soft", "mixed", "hard"]), default="mixed", help="By default mixed.")
def reset(name: str, commit: str, mode: Literal["soft", "mixed", "hard"]) -> None:
    """Move the branch to a commit, after a checkpoint."""
    take_step(name, steps.Reset(mode, commit))


@git.command()
@session_argument
@click.argument("path")
@click.option("--take", type=click.Choice(["ours", "theirs", "disk"]), default="disk", help="By default the disk's.")
@click.option("--with-markers", is_flag=True, help="Even if the file has conflict markers.")
def resolve(name: str, path: str, take: Literal["ours", "theirs", "disk"], with_markers: bool) -> None:
    """Mark a conflict as resolved, with the file as it is or with one side of it."""
    take_step(name, steps.Resolve(path, take, with_markers=with_markers))


def _add_proceeding(how: Literal["continue", "skip", "abort"], meaning: str) -> None:
    @git.command(how, help=meaning)
    @session_argument
    def command(name: str) -> None:
        take_step(name, steps.Proceed(how))


_add_proceeding("continue", "Go on with the merge, rebase, cherry-pick or revert.")
_add_proceeding("skip", "Leave out the commit that it has stopped at.")
_add_proceeding("abort", "Call it off, after a checkpoint.")
