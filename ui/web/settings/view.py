"""The list of sections, and the one that the address names."""

from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo, ListHarnesses
from protocol.settings import ListSettings
from ui.web.commands import Command
from ui.web.components.basics import Box, Region, failure
from ui.web.harness_list import HarnessList
from ui.web.mira.preferences import Preferences
from ui.web.settings.form import FITTING, SettingsForm
from ui.web.settings.harnesses import OwnHarnesses
from ui.web.settings.keys import SECTIONS
from ui.web.settings.profile import ProfilePlaces
from ui.web.views.registry import RegistrySection
from ui.web.views.targets import TargetsSection
from ui.web.window import DIAGNOSTICS, View, Window

ADDRESS = "/settings"


def settings_commands(window: Window) -> list[Command]:
    """They lead to each section, and to each setting."""
    found = []
    for name, section in SECTIONS.items():
        found.append(Command(f"Settings: {section.title}", partial(window.go, f"{ADDRESS}/{name}")))
        for key, words in section.keys.items():
            go = partial(window.go, f"{ADDRESS}/{name}/{key}")
            found.append(Command(f"Settings: {section.title} › {words.title}", go, key))
    return found


class SettingsView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._address = ""
        with self:
            with Box("bar"):
                Box("", "Settings", tag="h1")
            with Box("sectioned"):
                with Box("sections", role="group", aria_label="Sections"):
                    self._links = {
                        name: Box("tab", section.title, tag="a", href=f"{ADDRESS}/{name}")
                        for name, section in SECTIONS.items()
                    }
                    Box("tab", "Diagnostics", tag="a", href=DIAGNOSTICS)
                self._page = Region("page")

    def refresh(self) -> None:
        name, _, key = self.window.address.removeprefix(ADDRESS).strip("/").partition("/")
        name = name if name in SECTIONS else next(iter(SECTIONS))
        for each, link in self._links.items():
            link.set(aria_current="page" if each == name else None)
        self._page.show(name, self._open)
        self._section.refresh()
        if self.window.address != self._address and (row := self._section.form.rows.get(key)):
            row.focus()
        self._address = self.window.address

    def commands(self) -> list[Command]:
        return self._section.commands()

    def _open(self, name: str) -> None:
        self._section = SectionPage(self.window, name)


class SectionPage(Box):
    def __init__(self, window: Window, name: str) -> None:
        super().__init__("settings")
        self._window = window
        self._core = core = window.core
        self._harnesses: list[HarnessInfo] = []
        self._read_at: object = None
        self._listed: RegistrySection | TargetsSection | None = None
        self._own: OwnHarnesses | None = None
        self._preferences: Preferences | None = None
        section = SECTIONS[name]
        with self:
            Box("", section.title, tag="h2")
            self._failure = Region("failures")
            self.form = SettingsForm(core, section.keys).classes("optional")
            match name:
                case "projects":
                    self._listed = RegistrySection(window)
                case "targets":
                    self._listed = TargetsSection(window)
                case "harnesses":
                    installed = HarnessList(core, "Harnesses", on_load=self._take_harnesses)
                    self._own = OwnHarnesses(core, installed.load)
                case "mira":
                    Box("", "Remembered preferences", tag="h3")
                    self._preferences = Preferences(core)
                case "profile":
                    ProfilePlaces(window.browser).move(target_index=1)
        if name != "harnesses" and FITTING.keys() & section.keys.keys():
            self.start(self._find_harnesses)

    def refresh(self) -> None:
        # The file may have been edited while the person was in another window.
        core = self._core
        if (moment := (core.state, self._window.attended, core.overview.warnings, core.theme)) != self._read_at:
            self._read_at = moment
            self.start_instead(self._read)
        if self._listed:
            self._listed.refresh()
        if self._preferences:
            self._preferences.refresh(self._window.mira.run is None)

    def commands(self) -> list[Command]:
        return self._listed.commands() if self._listed else []

    async def _find_harnesses(self) -> None:
        with suppress(IcodeError):  # reading the settings says why
            self._take_harnesses(await self._core.call(ListHarnesses()))

    def _take_harnesses(self, harnesses: list[HarnessInfo]) -> None:
        self._harnesses = harnesses
        self.start_instead(self._read)

    async def _read(self) -> None:
        try:
            settings = (await self._core.call(ListSettings())).settings
        except IcodeError as error:
            self._failure.show(error, failure)
            return
        self._failure.show(None, failure)
        self.form.show(settings, self._harnesses)
        if self._own:
            self._own.show(settings)
