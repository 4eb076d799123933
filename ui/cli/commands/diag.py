import click

from ui import diagnosis
from ui.cli import output
from ui.cli.command import Command
from ui.cli.core import require_person
from ui.cli.wording import looked


@click.command(cls=Command)
def diag() -> None:
    """Report on the core, host, database, sessions and targets.

    It starts no core and changes nothing.
    """
    require_person("diag")
    with output.progress("Looking"):
        report = diagnosis.examine()
    output.answer(report, _show)


def _show(report: diagnosis.Json) -> None:
    for place, part in enumerate(diagnosis.parts(report)):
        if place:
            output.say(f"\n{part.title}")
        if isinstance(part, diagnosis.Facts):
            output.fields({label: _text(finding) for label, finding in part.findings.items()})
        else:
            output.table(part.columns, [list(map(_text, row)) for row in part.rows])


def _text(finding: diagnosis.Finding) -> output.Text:
    return finding if isinstance(finding, str) else looked(finding)
