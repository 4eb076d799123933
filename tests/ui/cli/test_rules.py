from datetime import UTC, datetime, timedelta

import pytest

from ui.cli.attach.keys import DetachKey
from ui.cli.main import take_json_flag
from ui.cli.output import harmless
from ui.cli.terminal_table import fit
from ui.cli.wording import age


@pytest.mark.parametrize(
    ("line", "rest", "json"),
    [
        ("--json session list", "session list", True),
        ("session list --json", "session list", True),
        ("session send s -- -x --json", "session send s -- -x", True),
        ("session send s -- --json", "session send s -- --json", False),
        ("session commit s --message=--json", "session commit s --message=--json", False),
    ],
)
def test_the_json_flag(line, rest, json):
    assert take_json_flag(line.split()) == (rest.split(), json)


def test_control_characters_are_shown_and_layout_is_kept():
    assert harmless("a\x1b[2J\x07\rb\x9b\u202e\tc\r\nd\n") == "a␛[2J␇␍b��\tc\r\nd\n"


@pytest.mark.parametrize(("seconds", "words"), [(-5, "0s"), (250, "4m"), (3600, "1h"), (200_000, "2d")])
def test_ages(seconds, words):
    assert age(datetime.now(UTC) - timedelta(seconds=seconds)) == words


@pytest.mark.parametrize(("width", "fitted"), [(200, [14, 20, 60]), (60, [14, 20, 22]), (44, [14, 14, 12]), (5, [14])])
def test_the_last_columns_give_way_first(width, fitted):
    assert fit([14, 20, 60], width) == fitted


@pytest.mark.parametrize("key", [b"\x1d", b"\x1b[93;5u", b"\x1b[93::93;133:1u", b"\x1b[27;5;93~"])
def test_the_detach_key_in_every_encoding(key):
    assert DetachKey.parse("ctrl-]").split(b"ls" + key + b"more") == (b"ls", True)


@pytest.mark.parametrize("key", [b"]", b"\x1b[93u", b"\x1b[93;5:3u", b"\x1b[93;7u", b"\x1b[27;5;94~"])
def test_other_keys_and_releases_pass(key):
    assert DetachKey.parse("ctrl-]").split(key) == (key, False)


@pytest.mark.parametrize("name", ["x", "ctrl-m", "ctrl-[", "ctrl-ab"])
def test_keys_that_are_needed_for_typing_cannot_detach(name):
    with pytest.raises(ValueError, match="is not ctrl-"):
        DetachKey.parse(name)
