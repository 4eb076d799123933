"""Checks a TOML file of settings key by key. No fault in the text is fatal."""

import difflib
import shlex
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from attrs import frozen

from protocol.errors import IcodeError

Path = tuple[str, ...]

MAX_WARNINGS = 10


@frozen
class Rule:
    """What a key's value may be."""

    expected: str
    accepts: Callable[[Any], bool]
    from_text: Callable[[str], Any] = str

    def checked(self, name: str, value: Any) -> Any:
        if not self.accepts(value):
            raise IcodeError("BAD_VALUE", f"{name} must be {self.expected}, not {_quoted(value)}.")
        return value

    def typed(self, name: str, text: str) -> Any:
        """The value that a person means by `text`."""
        try:
            value = self.from_text(text)
        except ValueError:
            value = text
        return self.checked(name, value)


def words_from_text(text: str) -> Any:
    """A TOML list, or words as a shell splits them."""
    return tomllib.loads(f"value = {text}")["value"] if text.lstrip().startswith("[") else shlex.split(text)


def list_from_text(text: str) -> Any:
    """Like `words_from_text`, but where there are commas, those part the items."""
    if "," in text and not text.lstrip().startswith("["):
        return [item.strip().strip("\"'") for item in text.split(",") if item.strip()]
    return words_from_text(text)


def unknown_key(name: str, known: Iterable[str]) -> IcodeError:
    nearest = difflib.get_close_matches(name[:100], list(known), n=1, cutoff=0)[0]
    return IcodeError("UNKNOWN_SETTING", f"There is no setting {name[:100]!r}.", f"The nearest is {nearest}.")


def read_values(
    file: str, text: str, find_rule: Callable[[str], Rule], earlier: Mapping[str, Any]
) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The values by their dotted names, and warnings. What cannot be understood keeps its `earlier` value."""
    try:
        leaves = list(_leaves(tomllib.loads(text)))
    except (ValueError, RecursionError) as error:
        return dict(earlier), (f"{file} is not valid TOML, so none of it is applied: {error}.",)
    values: dict[str, Any] = {}
    warnings: list[str] = []
    for path, value in leaves:
        name = ".".join(path)
        try:
            values[name] = find_rule(name).checked(name, value)
        except IcodeError as fault:
            if len(warnings) < MAX_WARNINGS:
                warnings.append(f"{file}, line {_line_of(path, text)}: {fault}")
            if name in earlier:
                values[name] = earlier[name]
    return values, tuple(warnings)


def _quoted(value: Any) -> str:
    try:
        return repr(value)[:100]
    except ValueError:  # Python refuses to print an integer of over 4,300 digits
        return "a number that long"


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
