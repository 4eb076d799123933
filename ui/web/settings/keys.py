"""Every setting in words, by the section that has it."""

from typing import NamedTuple

from ui.web.wording.recipes import SWITCH, Key

THEMES = {"light": "Light", "system": "System", "dark": "Dark"}
OF_WINDOW = {
    "ui.theme": Key("Theme", "Terminals stay dark in each", choices=THEMES),
    "ui.frame": Key(
        "Title bar",
        "Of iCode's own window on Windows and Linux, from its next start",
        choices={"own": "iCode's", "system": "The system's"},
    ),
}
OF_HARNESSES = {"sessions.harness": Key("Default harness", "Of a new session", "The first agent installed")}
OF_SESSIONS = {
    "sessions.sleep_after": Key("Sleep after", "Minutes until an idle agent is put to sleep. 0 means never", "0"),
    "editor.command": Key(
        "Editor", "Its program and arguments. {path} stands for the folder", "The first one installed"
    ),
}
OF_TASKS = {
    "tasks.harness": Key("Harness of a new task", "Its form can choose another", "That of a new session"),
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
    "gates.instruction": Key("Reviewer's instruction", "Passed as typed: prose, or a slash command", lines=2),
    "gates.harness": Key("Reviewer's harness", "The agent that reviews at the gate", "The task's own"),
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
    "source_control.draft_harness": Key("Drafting agent", "The one that drafts commit messages", "The session's"),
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
    "mira.harness": Key("Her harness", "The agent that she runs through", "The first agent installed"),
    "mira.target": Key("Target", "The machine that her harness runs on: local, wsl:DISTRO or ssh:HOST", "local"),
    "mira.model": Key("Model", "Of her harness", "The agent's default"),
    "mira.deadline": Key("Deadline", "Seconds that her harness has for one answer", "180"),
    "mira.auto_dispatch": Key(
        "Auto-dispatch", "Whether her small, low-risk tasks start without your approval", choices=SWITCH
    ),
    "mira.per_project": Key("In one project", "How many start by themselves in a day", "3"),
    "mira.per_day": Key("In all", "How many start by themselves in a day", "10"),
    "mira.protected_paths": Key(
        "Protected paths", "A task of hers that names one waits, and any diff in one is flagged", lines=2
    ),
    "mira.protected_keywords": Key("Protected keywords", "A task with a word that begins so waits", lines=2),
}
OF_NOTIFICATIONS = {
    "notifications.desktop": Key("Desktop", "Whether it is told of news while no window has the focus", choices=SWITCH),
    "notifications.per_hour": Key("Per hour", "The most that the desktop gets. The drawer is not limited", "20"),
    "notifications.quiet_hours": Key("Quiet hours", "When the desktop gets none, such as 22:00-07:00", "None"),
}
OF_PROFILE = {"ui.port": Key("Port", "The control room's on localhost, from the next `icode ui`", "4263")}


class Section(NamedTuple):
    title: str
    keys: dict[str, Key]


# By the last part of their addresses.
SECTIONS = {
    "appearance": Section("Appearance", OF_WINDOW),
    "projects": Section("Projects", {}),
    "targets": Section("Targets", {}),
    "harnesses": Section("Harnesses", OF_HARNESSES),
    "sessions": Section("Sessions", OF_SESSIONS),
    "tasks": Section("Tasks", OF_TASKS),
    "checks": Section("Checks and landing", OF_CHECKS),
    "gates": Section("Gates and GitHub", OF_GATES),
    "source-control": Section("Source control", OF_SOURCE_CONTROL),
    "files": Section("Files", OF_FILES),
    "mira": Section("Mira", OF_MIRA),
    "notifications": Section("Notifications", OF_NOTIFICATIONS),
    "profile": Section("Profile", OF_PROFILE),
}
