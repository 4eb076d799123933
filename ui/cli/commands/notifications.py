import click

from protocol.notifications import ListNotifications, MarkRead, Notification
from ui.cli import output
from ui.cli.command import Command
from ui.cli.core import ask
from ui.cli.wording import aged
from ui.words.sessions import NEWS


@click.command(cls=Command)
@click.option("--read", "mark", is_flag=True, help="Then mark them all as read.")
def notifications(mark: bool) -> None:
    """List what you have been told, the newest first."""

    def row(entry: Notification) -> list[output.Text]:
        state = aged(NEWS[entry.kind], entry.at, "" if entry.read else " · unread")
        return [entry.address.rpartition("/")[2], state, entry.sender or "", entry.title, entry.text]

    found = ask(ListNotifications())
    if mark:
        ask(MarkRead([entry.id for entry in found.entries]))
    headings = ["Where", "News", "From", "Title", "Text"]
    output.answer(found.entries, lambda entries: output.table(headings, map(row, entries), empty="No notifications."))
    output.warn(filter(None, [found.problem]))
