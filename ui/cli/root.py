"""The top of the command tree."""

from importlib import import_module

import click

from protocol import VERSION
from ui.cli import output
from ui.cli.command import Group

# Each command, and the module under ui.cli.commands that defines it by that name.
SUBJECTS = {
    "ui": "processes",
    "demo": "processes",
    "desktop": "desktop",
    "status": "attention",
    "needs": "needs",
    "notifications": "notifications",
    "events": "attention",
    "metrics": "metrics",
    "project": "project",
    "session": "session",
    "git": "git",
    "note": "note",
    "file": "file",
    "task": "task",
    "queue": "queue",
    "radar": "radar",
    "land": "landing",
    "landing": "landing",
    "inbox": "inbox",
    "schedule": "schedule",
    "mira": "mira",
    "branch": "branch",
    "target": "target",
    "harness": "harness",
    "config": "config",
    "diag": "diag",
    "host": "host",
    "stop": "processes",
}


class _LazyGroup(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBJECTS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBJECTS:
            return None
        command: click.Command = getattr(import_module(f"ui.cli.commands.{SUBJECTS[cmd_name]}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:
            raise click.NoSuchCommand(error.command_name, possibilities=SUBJECTS, ctx=ctx) from None


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        output.answer({"version": VERSION}, lambda _: output.say(f"icode {VERSION}"))
        context.exit()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=_show_version, help="Show the version."
)
def icode() -> None:
    """Run many coding agents at once, each in its own git worktree and a terminal that outlives the window.

    Start with `icode ui`, or with `icode project add PATH` and `icode session new PROJECT`. To look around
    first, with no agent installed, run `icode demo`.
    """
