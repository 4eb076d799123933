"""The settings that have a control, and where to find the rest."""

from functools import partial

from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo
from protocol.settings import ListSettings, SetSetting, Settings
from ui.web.components.basics import Box, Button, Region, failure
from ui.web.components.forms import Select, labelled
from ui.web.components.setting import SettingRow
from ui.web.harness_list import HarnessList
from ui.web.recipe_wording import as_typed
from ui.web.window import View, Window

THEMES = {"light": "Light", "system": "System", "dark": "Dark"}
HARNESS = "sessions.harness"
TYPED = {
    "sessions.sleep_after": ("Sleep after", "Minutes until an idle agent is put to sleep. 0 means never", "0"),
    "editor.command": ("Editor", "Its program and arguments. {path} stands for the folder", "The first one installed"),
}


class SettingsView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._harnesses: list[HarnessInfo] = []
        self._read_at: object = None
        with self:
            with Box("bar"):
                Box("", "Settings", tag="h1")
            with Box("page"), Box("settings"):
                Box("", "Appearance", tag="h2")
                with Box("labelled setting"):
                    Box("caption", "Theme")
                    with Box("tabs", role="group", aria_label="Theme"):
                        self._themes = {
                            theme: Button(title, partial(self.core.set_theme, theme), "tab")
                            for theme, title in THEMES.items()
                        }
                Box("", "Sessions", tag="h2")
                with labelled("Default harness").classes("setting"):
                    self._default = Select("harness", lambda name: self.core.call(SetSetting(HARNESS, name)))
                with Box():
                    self._rows = {
                        key: SettingRow(title, meaning, partial(self._set, key), placeholder=placeholder)
                        for key, (title, meaning, placeholder) in TYPED.items()
                    }
                HarnessList(self.core, "Harnesses", on_load=self._take_harnesses)
                Box("", "Settings file", tag="h2")
                self._file = Region("stack")

    def refresh(self) -> None:
        for theme, button in self._themes.items():
            button.set(aria_pressed=theme == self.core.theme)
        # The file may have been edited while the person was in another window.
        if (moment := (self.core.state, self.window.attended, self.core.overview.warnings)) != self._read_at:
            self._read_at = moment
            self.start(self._read)

    def _take_harnesses(self, harnesses: list[HarnessInfo]) -> None:
        self._harnesses = harnesses
        self.start(self._read)

    async def _set(self, key: str, value: str) -> None:
        self._rows[key].show(as_typed((await self.core.call(SetSetting(key, value))).value))

    async def _read(self) -> None:
        try:
            settings = await self.core.call(ListSettings())
        except IcodeError as error:
            self._file.show(error, failure)
            return
        values = {setting.key: setting.value for setting in settings.settings}
        for key, row in self._rows.items():
            row.show(as_typed(values[key]))
        chosen = values[HARNESS] or ""
        titles = {harness.name: harness.title for harness in self._harnesses}
        self._default.offer({"": "The first agent installed"} | ({chosen: chosen} if chosen else {}) | titles, chosen)
        self._file.show(settings, _describe_file)


def _describe_file(settings: Settings) -> None:
    Box("install", settings.path, tag="code")
    Box("dim", "It holds these settings and the rest. `icode config list` shows them all.", tag="p")
    for warning in settings.warnings:
        Box("banner warning", warning)
