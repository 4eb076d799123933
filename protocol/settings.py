"""The settings in the profile's config.toml."""

from typing import Any

from attrs import frozen

from protocol.messages import Request


@frozen
class Setting:
    key: str
    value: Any
    default: Any
    description: str


@frozen
class Settings:
    path: str
    settings: list[Setting]
    warnings: list[str]


@frozen
class ListSettings(Request[Settings]):
    """Among the keys: ui.theme (light, system or dark), ui.port, sessions.harness and harness.NAME.command."""


@frozen
class GetSetting(Request[Setting]):
    key: str


@frozen
class SetSetting(Request[Setting]):
    key: str
    value: str  # as a person types it


@frozen
class UnsetSetting(Request[Setting]):
    """Takes it out of the file, so that its default applies. That removes a harness of the person's own."""

    key: str
