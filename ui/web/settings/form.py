"""Rows for some of the settings in config.toml."""

from collections.abc import Callable, Mapping
from functools import partial

from protocol.harnesses import HarnessInfo
from protocol.settings import GetSetting, SetSetting, Setting, UnsetSetting
from ui.web.components.basics import Box, Button, Toast
from ui.web.components.setting import SettingRow
from ui.web.core_link import CoreLink
from ui.web.harness_list import takes_tasks
from ui.web.wording.recipes import Key, as_typed
from ui.web.wording.tasks import HARNESS_TITLES


def _is_built_in(harness: HarnessInfo) -> bool:
    return harness.name in HARNESS_TITLES


# The settings that name a harness, and which ones they can name.
FITTING: dict[str, Callable[[HarnessInfo], bool]] = {
    "sessions.harness": lambda _: True,
    "tasks.harness": takes_tasks,
    "gates.harness": _is_built_in,
    "mira.harness": _is_built_in,
    "source_control.draft_harness": _is_built_in,
}


class SettingsForm(Box):
    def __init__(self, core: CoreLink, keys: Mapping[str, Key]) -> None:
        super().__init__()
        self._core = core
        self._keys = keys
        self._harnesses: list[HarnessInfo] = []
        with self:
            self.rows = {
                name: SettingRow(
                    key.title,
                    key.meaning,
                    partial(self._set, name),
                    draft=f"setting.{name}",
                    choices={"": key.placeholder} if name in FITTING else key.choices,
                    placeholder=key.placeholder,
                    lines=key.lines,
                )
                for name, key in keys.items()
            }

    def show(self, settings: list[Setting], harnesses: list[HarnessInfo]) -> None:
        self._harnesses = harnesses
        for setting in settings:
            if setting.key in self.rows:
                self._show(setting)

    def _show(self, setting: Setting) -> None:
        key, row, value = self._keys[setting.key], self.rows[setting.key], as_typed(setting.value)
        if fits := FITTING.get(setting.key):
            titles = {each.name: each.title for each in self._harnesses if fits(each)}
            row.choices = {"": key.placeholder} | titles | ({value: titles.get(value, value)} if value else {})
        row.show(value)

        def offer_reset(changed: bool) -> None:
            if changed:
                Button("Reset", partial(self._reset, setting.key), "link").set(aria_label=f"Reset {key.title}")

        row.remarks.show(setting.value != setting.default, offer_reset)

    async def _set(self, name: str, value: str) -> None:
        self._show(await self._core.call(SetSetting(name, value)))
        await self._core.refresh_theme()

    async def _reset(self, name: str) -> None:
        before = await self._core.call(GetSetting(name))
        self._show(await self._core.call(UnsetSetting(name)))
        self.rows[name].revert()
        Toast(f"Reset: {self._keys[name].title}", undo=partial(self._set, name, as_typed(before.value)))
        await self._core.refresh_theme()
