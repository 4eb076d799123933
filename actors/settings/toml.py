"""Checks a TOML file of settings key by key. No fault in the text is fatal."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from attrs import frozen

from actors.toolkit import slips
from hostd.machine.config_files import MAX_BYTES
from protocol.errors import IcodeError
from protocol.typed_words import split_words

Path = tuple[str, ...]

MAX_WARNINGS = 10
MAX_VALUES = 500
# tomllib takes time and memory by the square of the parts of a key.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_ENDLESS_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{30}}", re.MULTILINE)


@frozen
class Rule:
    """What a key's value may be."""

    expected: str
    accepts: Callable[[Any], bool]
    from_text: Callable[[str], Any] = str

    def checked(self, name: str, value: Any) -> Any:
        if not self.accepts(value):
            remedy = slips.BACKSLASHES if slips.has_spoilt_path(value) else ""
            raise IcodeError("BAD_VALUE", f"{name} must be {self.expected}, not {_quoted(value)}.", remedy)
        return value

    def typed(self, name: str, text: str) -> Any:
        """The value that a person means by `text`."""
        if len(text) > MAX_BYTES:
            raise IcodeError("TEXT_TOO_LONG", f"The value of {name} is over {MAX_BYTES:,} characters.", "Shorten it.")
        try:
            value = self.from_text(text)
        except (ValueError, RecursionError):
            value = text
        return self.checked(name, value)


def words_from_text(text: str) -> Any:
    """A TOML list, or words as a shell splits them."""
    return _loads(f"value = {text}")["value"] if text.lstrip().startswith("[") else split_words(text)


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
        leaves = list(_leaves(_loads(text)))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        remedy = slips.hint(text, int(place[1]) if place else text.rstrip().count("\n") + 1, slips.IN_TOML)
        return dict(earlier), (f"{file} is not valid TOML, so none of it is applied: {error}. {remedy}".rstrip(),)
    if len(leaves) > MAX_VALUES:
        return dict(earlier), (f"{file} has over {MAX_VALUES} values, so none of it is applied.",)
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


def _loads(text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):
        raise ValueError("A key has over 30 parts")
    return tomllib.loads(text)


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
    """No TOML reader keeps positions. So each key of that name is renamed after its line, and the text read anew."""
    key = re.compile(rf"""(?<![\w-]){re.escape(path[-1])}(?=["']?[ \t]{{0,99}}(?:=|\]\]))""")
    numbered = (key.sub(rf"\g<0>--{number}", line) for number, line in enumerate(text.split("\n"), start=1))
    with suppress(ValueError, RecursionError):
        for (*above, last), _ in _leaves(tomllib.loads("\n".join(numbered))):
            name, _, number = last.rpartition("--")
            if (*above, name) == path:
                return int(number)
    return 1
