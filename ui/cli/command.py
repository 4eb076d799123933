"""Click's commands and groups, with --json in the help of each. `main` reads the flag itself."""

from typing import Any

import click


class Command(click.Command):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params.append(click.Option(["--json"], is_flag=True, expose_value=False, help="Print one JSON value."))


class Group(Command, click.Group):
    command_class = Command
