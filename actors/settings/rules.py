"""Which settings there are, and what a text of them means. No fault in the text is fatal."""

import difflib
import re
import shlex
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

import tomlkit
from attrs import field, frozen

from protocol.errors import IcodeError
from protocol.settings import Setting

Path = tuple[str, ...]

MAX_WARNINGS = 10
HARNESS_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


@frozen
class Key:
    default: Any
    description: str
    expected: str
    accepts: Callable[[Any], bool]
    from_text: Callable[[str], Any] = str


def _is_command(value: Any) -> bool:
    words = value if isinstance(value, list) else []
    return bool(words and words[0]) and all(isinstance(word, str) and "\0" not in word for word in words)


def _command_from_text(text: str) -> Any:
    return tomllib.loads(f"value = {text}")["value"] if text.lstrip().startswith("[") else shlex.split(text)


KEYS = {
    "sessions.harness": Key(
        "",
        "The harness of a new session. Empty means the first agent that is installed.",
        "the name of a harness",
        lambda value: isinstance(value, str) and (not value or bool(HARNESS_NAME.fullmatch(value))),
    ),
    "ui.port": Key(
        4263,
        "The control room's port on localhost.",
        "a whole number from 1 to 65535",
        lambda value: type(value) is int and 1 <= value <= 65535,
        int,
    ),
    "ui.theme": Key(
        "light",
        "The control room's theme.",
        '"light", "system" or "dark"',
        lambda value: value in ("light", "system", "dark"),
    ),
}
COMMAND = Key(
    None,
    "The program and arguments of a harness. {prompt} stands for the prompt.",
    'a list of texts, such as ["aider", "--message", "{prompt}"]',
    _is_command,
    _command_from_text,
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
    if name == command:
        return COMMAND
    nearest = difflib.get_close_matches(name[:100], [*KEYS, command], n=1, cutoff=0)[0]
    raise IcodeError("UNKNOWN_SETTING", f"There is no setting {name[:100]!r}.", f"The nearest is {nearest}.")


def parse(text: str, earlier: Config) -> Config:
    """What cannot be understood keeps its `earlier` value."""
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return Config(earlier.values, (f"config.toml is not valid TOML, so none of it is applied: {error}.",))
    values: dict[str, Any] = {}
    warnings: list[str] = []
    for path, value in _leaves(document):
        name = ".".join(path)
        try:
            values[name] = checked(name, value)
        except IcodeError as fault:
            if len(warnings) < MAX_WARNINGS:
                warnings.append(f"config.toml, line {_line_of(path, text)}: {fault}")
            if name in earlier.values:
                values[name] = earlier.values[name]
    return Config(values, tuple(warnings))


def checked(name: str, value: Any) -> Any:
    key = find_key(name)
    if not key.accepts(value):
        raise IcodeError("BAD_VALUE", f"{name} must be {key.expected}, not {repr(value)[:100]}.")
    return value


def with_setting(text: str, name: str, typed: str) -> str:
    """The file's text with one value changed, and its comments and layout kept."""
    try:
        value = find_key(name).from_text(typed)
    except ValueError:
        value = typed
    checked(name, value)
    *tables, last = name.split(".")
    try:
        table: Any = (document := tomlkit.parse(text))
        for depth, part in enumerate(tables, start=1):
            table = table.setdefault(part, tomlkit.table(is_super_table=depth < len(tables)))
        table[last] = value
    except (tomlkit.exceptions.TOMLKitError, TypeError, AttributeError) as error:
        raise IcodeError("BAD_CONFIG", f"config.toml cannot take {name}: {error}.", "Mend it in an editor.") from None
    return tomlkit.dumps(document)


def _leaves(table: dict[str, Any], above: Path = ()) -> Iterator[tuple[Path, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, name))
        else:
            yield (*above, name), value


def _line_of(path: Path, text: str) -> int:
    """No TOML reader keeps positions. So rename the key on each line that has it, until it is gone from the table."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if path[-1] in line:
            renamed = "\n".join([*lines[:index], line.replace(path[-1], f"{path[-1]}_"), *lines[index + 1 :]])
            try:
                if path not in dict(_leaves(tomllib.loads(renamed))):
                    return index + 1
            except tomllib.TOMLDecodeError:
                continue
    return 1
