"""The settings that have a control, and where to find the rest."""

from collections.abc import Callable
from functools import partial

from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo
from protocol.settings import ListSettings, SetSetting, Settings
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, failure
from ui.web.components.forms import Select, labelled
from ui.web.components.setting import SettingRow
from ui.web.harness_list import HarnessList, takes_tasks
from ui.web.mira.preferences import Preferences
from ui.web.recipe_wording import SWITCH, Key, as_typed
from ui.web.task_wording import HARNESS_TITLES
from ui.web.views.registry import RegistrySection
from ui.web.views.targets import TargetsSection
from ui.web.window import View, Window

THEMES = {"light": "Light", "system": "System", "dark": "Dark"}
OF_WINDOW = {
    "ui.frame": Key(
        "Title bar",
        "Of iCode's own window on Windows and Linux, from its next start",
        choices={"own": "iCode's", "system": "The system's"},
    ),
}
OF_SESSIONS = {
    "sessions.sleep_after": Key("Sleep after", "Minutes until an idle agent is put to sleep. 0 means never", "0"),
    "editor.command": Key(
        "Editor", "Its program and arguments. {path} stands for the folder", "The first one installed"
    ),
}
OF_TASKS = {
    "tasks.slots": Key("Slots", "How many tasks' agents work at once, from 1 to 32", "4"),
    "tasks.resume_after_limit": Key(
        "Resume after a limit", "Whether tasks go on by themselves when a usage limit resets", choices=SWITCH
    ),
    "tasks.resume_stagger": Key("Stagger", "Seconds between the tasks that go on after a limit", "20"),
}
OF_CHECKS = {
    "checks.slots": Key("Checks at once", "Of tasks and of landing trains, on each target", "2"),
    "checks.deadline": Key("Check deadline", "Seconds that a project's check has", "1800"),
    "checks.rework": Key("Send failed checks back", "How often in a row, without asking. 0 means never", "0"),
    "landing.method": Key(
        "Merge by",
        "For the landing train and on GitHub",
        choices={"squash": "Squash", "merge": "Merge", "rebase": "Rebase"},
    ),
}
OF_GATES = {
    "tasks.approve_plans": Key(
        "Approve plans", "Whether a plan waits for you before it is implemented", choices=SWITCH
    ),
    "gates.instruction": Key("Reviewer's instruction", "Passed as typed: prose, or a slash command"),
    "gates.model": Key("Reviewer's model", "Of the agent that reviews at the gate", "The task's"),
    "gates.deadline": Key("Gate deadline", "Seconds that a gate's headless agent has", "1800"),
    "github.reviews": Key(
        "Review requests",
        "Whether a task starts, is proposed, or none is made. One from a team or a fork never starts by itself",
        choices={"start": "Start", "propose": "Propose", "list": "List"},
    ),
    "github.rework": Key("Send CI and comments back", "How often in a row, without asking. 0 means never", "0"),
    "github.poll": Key("Poll GitHub every", "Seconds, while a task has a pull request there", "60"),
    "github.issue_pattern": Key("Issue pattern", "Its first group finds an issue's number in a branch's name", "None"),
}
OF_SOURCE_CONTROL = {
    "source_control.files": Key("Changed files", "How they are laid out", choices={"list": "List", "tree": "Tree"}),
    "source_control.diff": Key(
        "Diffs",
        "Auto splits them where there is room",
        choices={"auto": "Auto", "split": "Split", "unified": "Unified"},
    ),
    "source_control.whitespace": Key(
        "Whitespace", "Whether diffs show changes of indentation and trailing space", choices=SWITCH
    ),
    "source_control.update": Key(
        "Update by",
        "How a branch takes in its base. For a pull, git's own config comes first",
        choices={"merge": "Merge", "rebase": "Rebase"},
    ),
    "source_control.draft_harness": Key("Drafting agent", "claude, codex or opencode", "The session's"),
    "source_control.draft_model": Key("Drafting model", "For commit messages", "The agent's default"),
}
OF_FILES = {
    "files.font_size": Key("Font size", "Of the editor, from 8 to 32 pixels", "12"),
    "files.tab_width": Key("Tab width", "Also the indent, where a file shows none of its own", "4"),
    "files.wrap": Key("Wrap", "Whether long lines wrap", choices=SWITCH),
    "files.auto_save": Key("Auto-save", "A second after the last key, unless the file has changed", choices=SWITCH),
    "files.blame": Key("Blame", "Whether the cursor's line says who last changed it", choices=SWITCH),
}
OF_MIRA = {
    "mira.name": Key("Name", "What your assistant is called", "Mira"),
    "mira.target": Key("Target", "The machine that her harness runs on: local, wsl:DISTRO or ssh:HOST", "local"),
    "mira.model": Key("Model", "Of her harness", "The agent's default"),
    "mira.deadline": Key("Deadline", "Seconds that her harness has for one answer", "180"),
    "mira.auto_dispatch": Key(
        "Auto-dispatch", "Whether her small, low-risk tasks start without your approval", choices=SWITCH
    ),
    "mira.per_project": Key("In one project", "How many start by themselves in a day", "3"),
    "mira.per_day": Key("In all", "How many start by themselves in a day", "10"),
    "mira.protected_paths": Key(
        "Protected paths", "A task of hers that names one waits, and any diff in one is flagged", "None"
    ),
    "mira.protected_keywords": Key("Protected keywords", "A task with a word that begins so waits", "None"),
}
OF_NOTIFICATIONS = {
    "notifications.desktop": Key("Desktop", "Whether it is told of news while no window has the focus", choices=SWITCH),
    "notifications.per_hour": Key("Per hour", "The most that the desktop gets. The drawer is not limited", "20"),
    "notifications.quiet_hours": Key("Quiet hours", "When the desktop gets none, such as 22:00-07:00", "None"),
}
UNSET_HARNESSES = {
    "sessions.harness": "The first agent installed",
    "tasks.harness": "That of a new session",
    "gates.harness": "The task's own",
    "mira.harness": "The first agent installed",
}
FITTING: dict[str, Callable[[HarnessInfo], bool]] = {
    "tasks.harness": takes_tasks,
    "gates.harness": lambda harness: harness.name in HARNESS_TITLES,
    "mira.harness": lambda harness: harness.name in HARNESS_TITLES,
}


class SettingsView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._harnesses: list[HarnessInfo] = []
        self._read_at: object = None
        self._defaults: dict[str, Select] = {}
        self._rows: dict[str, SettingRow] = {}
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
                self._add_rows(OF_WINDOW)
                self._registry = RegistrySection(window)
                self._targets = TargetsSection(window)
                Box("", "Sessions", tag="h2")
                self._add_harness_choice("sessions.harness", "Default harness")
                self._add_rows(OF_SESSIONS)
                HarnessList(self.core, "Harnesses", on_load=self._take_harnesses)
                Box("", "Tasks", tag="h2")
                self._add_harness_choice("tasks.harness", "Harness of a new task")
                self._add_rows(OF_TASKS)
                Box("", "Checks and landing", tag="h2")
                self._add_rows(OF_CHECKS)
                Box("", "Gates and GitHub", tag="h2")
                self._add_harness_choice("gates.harness", "Reviewer's harness")
                self._add_rows(OF_GATES)
                Box("", "Source control", tag="h2")
                self._add_rows(OF_SOURCE_CONTROL)
                Box("", "Files", tag="h2")
                self._add_rows(OF_FILES)
                Box("", "Mira", tag="h2")
                self._add_harness_choice("mira.harness", "Her harness")
                self._add_rows(OF_MIRA)
                Box("", "Remembered preferences", tag="h3")
                self._preferences = Preferences(self.core)
                Box("", "Notifications", tag="h3")
                self._add_rows(OF_NOTIFICATIONS)
                Box("", "Settings file", tag="h2")
                self._file = Region("stack")

    def refresh(self) -> None:
        for theme, button in self._themes.items():
            button.set(aria_pressed=theme == self.core.theme)
        # The file may have been edited while the person was in another window.
        if (moment := (self.core.state, self.window.attended, self.core.overview.warnings)) != self._read_at:
            self._read_at = moment
            self.start(self._read)
        self._preferences.refresh(self.window.mira.run is None)
        self._registry.refresh()
        self._targets.refresh()

    def commands(self) -> list[Command]:
        return [*self._registry.commands(), *self._targets.commands()]

    def _add_harness_choice(self, key: str, title: str) -> None:
        with labelled(title).classes("setting"):
            self._defaults[key] = Select("harness", lambda name: self.core.call(SetSetting(key, name)))

    def _add_rows(self, keys: dict[str, Key]) -> None:
        with Box():
            for name, key in keys.items():
                save = partial(self._set, name)
                self._rows[name] = SettingRow(
                    key.title,
                    key.meaning,
                    save,
                    choices=key.choices,
                    placeholder=key.placeholder,
                    lines=2 if "protected" in name or "instruction" in name else None,
                )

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
        for key, select in self._defaults.items():
            chosen = values[key] or ""
            titles = {each.name: each.title for each in self._harnesses if FITTING.get(key, bool)(each)}
            select.offer({"": UNSET_HARNESSES[key]} | ({chosen: chosen} if chosen else {}) | titles, chosen)
        self._file.show(settings, _describe_file)


def _describe_file(settings: Settings) -> None:
    Box("install", settings.path, tag="code")
    Box("dim", "It holds these settings and the rest. `icode config list` shows them all.", tag="p")
    for warning in settings.warnings:
        Box("banner warning", warning)
