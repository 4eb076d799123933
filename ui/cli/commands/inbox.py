from functools import partial

import click

from protocol.inbox import ClosePull, Inbox, Item, ReadInbox, ReviewPull
from protocol.tasks import NewTask
from ui.cli import output
from ui.cli.arguments import ask_about_project, project_argument
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.tasks import show_briefly
from ui.cli.wording import age
from ui.words.tasks import pull_badges

KINDS = {"direct": "Asks you", "team": "Asks your team", "mine": "Yours, no task"}

_number = click.argument("number", type=click.IntRange(1, 2**31))


@click.group(cls=Group, invoke_without_command=True)
@click.pass_context
def inbox(context: click.Context) -> None:
    """List the pull requests that ask for your review, and yours that have no task."""
    if not context.invoked_subcommand:
        output.answer(ask(ReadInbox(), "Asking GitHub"), _show)


@inbox.command()
@project_argument
@_number
def review(name: str, number: int) -> None:
    """Open a task that reviews one."""
    output.answer(ask_about_project(name, partial(ReviewPull, number=number), "Asking GitHub"), show_briefly)


@inbox.command("import")
@project_argument
@_number
def import_pull(name: str, number: int) -> None:
    """Make one of yours a task."""
    request = partial(NewTask, instruction="", backlog=True, pull=number)
    output.answer(ask_about_project(name, request, "Asking GitHub"), show_briefly)


@inbox.command()
@project_argument
@_number
def close(name: str, number: int) -> None:
    """Close one without merging it."""
    closed = ask_about_project(name, partial(ClosePull, number=number), "Asking GitHub")
    output.answer(closed, lambda _: output.say(f"#{closed.number} is {closed.state}."))


def _show(found: Inbox) -> None:
    def row(item: Item) -> list[output.Text]:
        pull = item.pull
        state = ", ".join([*(look.word for look in pull_badges(pull)), *["from a fork"] * pull.fork])
        return [KINDS[item.kind], pull.repository.partition("/")[2], state, pull.author, item.task or "", pull.title]

    unknown = any(source.problem for source in found.sources)
    empty = found.problem or ("Nothing is known to wait for you." if unknown else "Nothing waits for you.")
    output.table(["Why", "Repository", "Pull request", "Author", "Task", "Title"], map(row, found.items), empty=empty)
    for source in [each for each in found.sources if each.problem]:
        read = f"was last read {age(source.read_at)} ago" if source.read_at else "has not been read"
        output.warn([f"{source.repository} {read}. {source.problem}"])
