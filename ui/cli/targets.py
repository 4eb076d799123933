"""What the commands that take a target share."""

import time
from collections.abc import Iterable

import click

from protocol.targets import LOCAL, ConnectTarget, ListTargets, TargetInfo
from ui.cli import output
from ui.cli.arguments import completer
from ui.cli.core import connection
from ui.cli.wording import looked
from ui.words.targets import LOOKS

PAUSE_SECONDS = 1.0  # between two lines about the same step

complete_target = completer(ListTargets(), lambda found: [(each.name, LOOKS[each.state].word) for each in found])
target_option = click.option(
    "--target", default=LOCAL, metavar="T", shell_complete=complete_target, help="local, wsl:DISTRO or ssh:HOST."
)


def connect_to(name: str) -> TargetInfo:
    """Tells its steps on stderr, since a first use installs iCode there."""
    told, told_at = "", 0.0
    for info in connection().subscribe(ConnectTarget(name)):
        step = info.detail.partition(":")[0]
        if info.state == "connecting" and not output.mode.json and (step != told or time.time() > told_at):
            output.note(f"{info.name}: {info.detail}…")
            told, told_at = step, time.time() + PAUSE_SECONDS
    return info


def target_table(targets: Iterable[TargetInfo]) -> None:
    rows = [(it.name, looked(LOOKS[it.state]), str(it.projects), str(it.slots or "–"), it.detail) for it in targets]
    output.table(["Target", "State", "Projects", "Slots", "Detail"], rows)
