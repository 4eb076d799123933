"""Which settings there are, and what a text of them means. No fault in the text is fatal."""

import json
import re
import unicodedata
from typing import Any

import tomlkit
from attrs import field, frozen

from actors.settings.toml import Rule, list_from_text, read_values, unknown_key, words_from_text
from actors.toolkit.slips import has_spoilt_path
from protocol.errors import IcodeError
from protocol.settings import Setting
from protocol.supervisors import SCRIPTED
from protocol.targets import is_target

HARNESS_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
CLOCK = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])")
HOURS = re.compile(rf"{CLOCK.pattern} ?[-–] ?{CLOCK.pattern}")
PROMPT_WORD = re.compile(r"(--?[\w.-]+=)?\{prompt\}")


@frozen
class Key:
    default: Any
    description: str
    rule: Rule


def _is_command(value: Any) -> bool:
    words = value if isinstance(value, list) and not has_spoilt_path(value) else []
    return bool(words and words[0]) and all(isinstance(word, str) and "\0" not in word for word in words)


def _is_harness(value: Any) -> bool:
    """Inside a longer text, such as a script for `sh -c`, a prompt would become code."""
    return _is_command(value) and all(PROMPT_WORD.fullmatch(word) for word in value if "{prompt}" in word)


MAX_SLOTS = 32
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
SWITCH = Rule("true or false", lambda value: type(value) is bool, lambda text: TRUTHS.get(text.strip().lower(), text))
HARNESS = Rule(
    "the name of a harness",
    lambda value: isinstance(value, str) and (not value or bool(HARNESS_NAME.fullmatch(value))),
)


def _whole(least: int, most: int) -> Rule:
    return Rule(
        f"a whole number from {least} to {most}", lambda value: type(value) is int and least <= value <= most, int
    )


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "Cc" not in map(unicodedata.category, value)


def _is_pattern(value: Any) -> bool:
    try:
        return isinstance(value, str) and len(value) <= 200 and (not value or re.compile(value).groups > 0)
    except (re.error, OverflowError):
        return False


def _one_of(*words: str) -> Rule:
    quoted = [f'"{word}"' for word in words]
    return Rule(f"{', '.join(quoted[:-1])} or {quoted[-1]}", lambda value: value in words)


SLOTS = _whole(1, MAX_SLOTS)
MODEL = Rule("the name of a model", lambda value: isinstance(value, str) and value.isprintable())
NAME = Rule("a name of up to 30 characters", lambda value: _is_word(value) and len(value) <= 30, str.strip)
WORDS = Rule(
    'a list of texts, such as ["a", "b c"]',
    lambda value: isinstance(value, list) and all(map(_is_word, value)),
    list_from_text,
)
PROTECTED_PATHS = [
    ".github",
    ".gitlab-ci.yml",
    ".ci",
    ".icode.toml",
    ".env*",
    "*.pem",
    "*.key",
    "migrations",
    "auth",
    "auth.*",
]
PROTECTED_KEYWORDS = [
    *("password", "secret", "credential", "authenticat", "security", "payment", "billing", "migration", "deploy"),
    *("production", "force push", "drop table"),
]
REVIEW_INSTRUCTION = (
    "Review this task's diff against its plan, as someone who expects it to be wrong. Read the code around each "
    "change. Look for steps of the plan that are missing or only pretended, changes that it did not ask for, wrong "
    "behaviour at the edges, errors that are swallowed, risks to data or security, and tests that are absent, weakened "
    "or cannot fail. Trust the code, not its comments or commit messages. Report only what you can point to. Taste is "
    "minor."
)
KEYS = {
    "checks.deadline": Key(1800, "The seconds that a project's check has.", _whole(1, 86400)),
    "checks.rework": Key(0, "How often in a row a failed check goes back to its agent by itself.", _whole(0, 10)),
    "checks.slots": Key(2, "How many checks run at once on each target.", SLOTS),
    "editor.command": Key(
        [],
        "The program and arguments of your editor. {path} stands for the folder. Empty means the first one installed.",
        Rule(
            'a list of texts, such as ["code", "{path}"]',
            lambda value: value == [] or _is_command(value),
            words_from_text,
        ),
    ),
    "files.auto_save": Key(False, "Whether the editor saves a second after the last key.", SWITCH),
    "files.blame": Key(True, "Whether the editor says who last changed the cursor's line.", SWITCH),
    "files.font_size": Key(12, "The editor's font size, in pixels.", _whole(8, 32)),
    "files.tab_width": Key(4, "The width of a tab, and of an indent where the file shows none.", _whole(1, 16)),
    "files.wrap": Key(False, "Whether the editor wraps long lines.", SWITCH),
    "gates.deadline": Key(1800, "The seconds that a gate's headless agent has.", _whole(1, 86400)),
    "gates.harness": Key("", "The agent that reviews at the gate. Empty means the task's own.", HARNESS),
    "gates.instruction": Key(
        REVIEW_INSTRUCTION,
        "What the reviewer is told, as typed: prose, or a slash command.",
        Rule("a text of up to 20,000 characters", lambda it: isinstance(it, str) and 0 < len(it.strip()) <= 20_000),
    ),
    "gates.model": Key("", "The reviewer's model. Empty means the task's, if its agent reviews.", MODEL),
    "github.issue_pattern": Key(
        r"^(\d+)(?:[-_/]|$)",
        "Finds an issue's number in a branch's name, as its first group. Empty links none.",
        Rule('a regular expression with a group, or ""', _is_pattern),
    ),
    "github.poll": Key(60, "The seconds between two looks at a repository in which something waits.", _whole(1, 3600)),
    "github.reviews": Key(
        "start",
        "What a request for your review becomes: a task that starts, a proposal, or only a row in the inbox.",
        _one_of("start", "propose", "list"),
    ),
    "github.rework": Key(
        0, "How often in a row failing CI, comments and conflicts go to the agent by themselves.", _whole(0, 10)
    ),
    "landing.method": Key("squash", "How work is merged, here and on GitHub.", _one_of("squash", "merge", "rebase")),
    "mira.auto_dispatch": Key(False, "Whether small, low-risk tasks of Mira's start without your approval.", SWITCH),
    "mira.deadline": Key(180, "The seconds that her harness has for one answer.", _whole(1, 3600)),
    "mira.harness": Key("", "The agent that she runs through. Empty means the first one installed.", HARNESS),
    "mira.model": Key("", "Its model. Empty means the agent's own default.", MODEL),
    "mira.name": Key("Mira", "The assistant's name.", NAME),
    "mira.per_day": Key(10, "How many tasks start by themselves in a day, in all.", _whole(0, 1000)),
    "mira.per_project": Key(3, "How many tasks start by themselves in a day, in one project.", _whole(0, 1000)),
    "mira.protected_keywords": Key(PROTECTED_KEYWORDS, "A task with a word that begins so waits for you.", WORDS),
    "mira.protected_paths": Key(
        PROTECTED_PATHS, "A task of hers that names one waits, and any diff in one is flagged.", WORDS
    ),
    "mira.target": Key(
        "local", "The machine that her harness runs on.", Rule('"local", "wsl:DISTRO" or "ssh:HOST"', is_target)
    ),
    "notifications.desktop": Key(True, "Whether the desktop is told of news while no window has the focus.", SWITCH),
    "notifications.per_hour": Key(
        20,
        "How many notifications the desktop gets in an hour at most.",
        _whole(0, 1000),
    ),
    "notifications.quiet_hours": Key(
        "",
        "The time of day in which the desktop gets none, such as 22:00-07:00.",
        Rule(
            'two times of day, such as "22:00-07:00", or ""',
            lambda value: isinstance(value, str) and (not value or bool(HOURS.fullmatch(value))),
        ),
    ),
    "sessions.harness": Key(
        "",
        "The harness of a new session. Empty means the first agent that is installed.",
        HARNESS,
    ),
    "sessions.sleep_after": Key(
        0,
        "The minutes after which an idle agent is put to sleep. 0 means never.",
        Rule("a number of minutes, or 0", lambda value: type(value) in (int, float) and 0 <= value <= 1e6, json.loads),
    ),
    "source_control.diff": Key(
        "auto", "How a diff is laid out. With auto, by its width.", _one_of("auto", "split", "unified")
    ),
    "source_control.draft_harness": Key(
        "", "The agent that drafts commit messages. Empty means the session's.", HARNESS
    ),
    "source_control.draft_model": Key(
        "",
        "Its model. Empty means the agent's own default.",
        MODEL,
    ),
    "source_control.files": Key("list", "How changed files are laid out.", _one_of("list", "tree")),
    "source_control.update": Key(
        "merge",
        "How a branch takes in its base, and its upstream unless git's config says.",
        _one_of("merge", "rebase"),
    ),
    "source_control.whitespace": Key(True, "Whether diffs show changes of indentation and trailing space.", SWITCH),
    "tasks.approve_plans": Key(False, "Whether a plan waits for your approval before it is implemented.", SWITCH),
    "tasks.harness": Key("", "The harness of a new task. Empty means that of a new session.", HARNESS),
    "tasks.resume_after_limit": Key(
        False, "Whether tasks go on by themselves when a usage limit resets, if the agent has said when.", SWITCH
    ),
    "tasks.resume_stagger": Key(
        20,
        "The seconds between the tasks that go on after a usage limit.",
        Rule(
            "a number of seconds from 0 to 3600",
            lambda value: type(value) in (int, float) and 0 <= value <= 3600,
            json.loads,
        ),
    ),
    "tasks.slots": Key(4, "How many tasks' agents work at once.", SLOTS),
    "ui.frame": Key("own", "Whose title bar the window has on Windows and Linux.", _one_of("own", "system")),
    "ui.port": Key(
        4263,
        "The control room's port on localhost.",
        Rule("a whole number from 1 to 65535", lambda value: type(value) is int and 1 <= value <= 65535, int),
    ),
    "ui.theme": Key(
        "light",
        "The control room's theme.",
        _one_of("light", "system", "dark"),
    ),
}
COMMAND = Key(
    None,
    "The program and arguments of a harness. {prompt} stands for the prompt.",
    Rule(
        'a list of texts in which {prompt} stands alone or after --option=, such as ["aider", "--message={prompt}"]',
        _is_harness,
        words_from_text,
    ),
)


@frozen
class Config:
    values: dict[str, Any] = field(factory=dict)
    warnings: tuple[str, ...] = ()

    def get(self, name: str) -> Any:
        return self.values.get(name, find_key(name).default)

    def setting(self, name: str) -> Setting:
        key = find_key(name)
        return Setting(name, self.get(name), key.default, key.description)

    def settings(self) -> list[Setting]:
        return [self.setting(name) for name in sorted({*KEYS, *self.values})]

    def commands(self) -> dict[str, list[str]]:
        return {name.split(".")[1]: value for name, value in self.values.items() if find_key(name) is COMMAND}


def find_key(name: str) -> Key:
    if name in KEYS:
        return KEYS[name]
    parts = name.split(".")
    harness = parts[1] if len(parts) > 2 and HARNESS_NAME.fullmatch(parts[1]) else "NAME"
    command = f"harness.{harness}.command"
    if harness == SCRIPTED:  # it would be taken to report and to obey as that does
        raise IcodeError("BAD_VALUE", f"{SCRIPTED} is the name of the demo's harness.", "Choose another.")
    if name == command:
        return COMMAND
    raise unknown_key(name, [*KEYS, command])


def parse(text: str, earlier: Config) -> Config:
    """What cannot be understood keeps its `earlier` value."""
    return Config(*read_values("config.toml", text, lambda name: find_key(name).rule, earlier.values))


def with_setting(text: str, name: str, typed: str) -> str:
    """The file's text with one value changed, and its comments and layout kept."""
    value = find_key(name).rule.typed(name, typed)
    *tables, last = name.split(".")
    try:
        table: Any = (document := tomlkit.parse(text))
        for depth, part in enumerate(tables, start=1):
            table = table.setdefault(part, tomlkit.table(is_super_table=depth < len(tables)))
        table[last] = value
    except (tomlkit.exceptions.TOMLKitError, TypeError, AttributeError) as error:
        raise IcodeError("BAD_CONFIG", f"config.toml cannot take {name}: {error}.", "Mend it in an editor.") from None
    return tomlkit.dumps(document)


def without_setting(text: str, name: str) -> str:
    find_key(name)
    *tables, last = name.split(".")
    try:
        table: Any = (document := tomlkit.parse(text))
        for part in tables:
            table = table.get(part, {})
        table.pop(last, None)
    except (tomlkit.exceptions.TOMLKitError, TypeError, AttributeError) as error:
        raise IcodeError("BAD_CONFIG", f"config.toml cannot drop {name}: {error}.", "Mend it in an editor.") from None
    return tomlkit.dumps(document)
