import click

from protocol.harnesses import ListHarnesses
from ui.cli import output
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.tables import harness_table
from ui.cli.targets import target_option


@click.group(cls=Group)
def harness() -> None:
    """The agents and other programs that a session can run."""


@harness.command("list")
@target_option
@click.option("--refresh", is_flag=True, help="Ask your login shell and probe again, as after installing an agent.")
def list_harnesses(target: str, refresh: bool) -> None:
    """Show which harnesses are installed."""
    output.answer(ask(ListHarnesses(target, refresh), "Looking for agents"), harness_table)
