import json

import click

from protocol.settings import GetSetting, ListSettings, SetSetting, Setting, UnsetSetting
from ui.cli import output
from ui.cli.arguments import completer
from ui.cli.command import Group
from ui.cli.core import ask

_key = click.argument(
    "key",
    shell_complete=completer(ListSettings(), lambda found: [(each.key, each.description) for each in found.settings]),
)


@click.group(cls=Group)
def config() -> None:
    """Read and change the settings in config.toml."""


@config.command("list")
def list_settings() -> None:
    """Show every setting."""
    found = ask(ListSettings())
    output.warn(found.warnings)
    rows = [(setting.key, _literal(setting), setting.description) for setting in found.settings]
    output.answer(found.settings, lambda _: output.table(["Key", "Value", "Meaning"], rows))


@config.command()
@_key
def get(key: str) -> None:
    """Print one setting's value."""
    setting = ask(GetSetting(key))
    output.answer(setting, lambda _: output.say(setting.value if isinstance(setting.value, str) else _literal(setting)))


@config.command("set")
@_key
@click.argument("value")
def set_setting(key: str, value: str) -> None:
    """Change one setting."""
    output.answer(ask(SetSetting(key, value)), _say)


@config.command()
@_key
def unset(key: str) -> None:
    """Return one setting to its default."""
    output.answer(ask(UnsetSetting(key)), _say)


def _say(setting: Setting) -> None:
    output.say(f"{setting.key} = {_literal(setting)}")


def _literal(setting: Setting) -> str:
    return json.dumps(setting.value, ensure_ascii=False)
