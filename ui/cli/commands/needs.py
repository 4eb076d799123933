"""What needs the person."""

import click

from protocol.needs import ListNeeds, Need
from ui.cli import output
from ui.cli.command import Command
from ui.cli.core import ask
from ui.cli.wording import aged
from ui.words.sessions import NEEDS


@click.command(cls=Command)
def needs() -> None:
    """List what waits for you, the most urgent first."""
    output.answer(ask(ListNeeds()), show_needs)


def show_needs(found: list[Need]) -> None:
    def row(need: Need) -> list[output.Text]:
        return [
            need.task or need.session or need.harness or "",
            aged(NEEDS[need.kind], need.since),
            need.summary,
            need.title,
        ]

    output.table(["Where", "Need", "Why", "Title"], map(row, found), empty="Nothing needs you.")
