"""The files that people write by hand, as they really write them."""

import pytest

from actors.projects import recipe
from actors.projects.mcp_rules import Definition, read_file
from actors.settings.rules import Config, parse, with_setting
from protocol.errors import IcodeError
from protocol.typed_words import split_words

DOUBLED = "a backslash must be doubled"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("setup = “npm ci”", "curly quotes"),
        ('setup = "npm ci”', "curly quotes"),
        ('setup\xa0= "npm ci"', "invisible character"),
        ('\ufeffsetup = "npm ci"', "invisible character"),
        ("setup = npm ci", "Put the text in quotes"),
        ('setup: "npm ci"', "Put = between"),
        ('setup = "npm ci",', "End the line with its value"),
        ("submodules = False", "true or false"),
        ("// setup", "begins with #"),
        ('setup = "npm ci" // all', "begins with #"),
        ("```toml", "Markdown fence"),
        ("# a\rsetup = 'a'", "CR alone"),
        ("<<<<<<< HEAD", "merge conflict"),
        ("s\0e\0t\0", "UTF-16"),
        (r'setup = "C:\Users\me\up.cmd"', DOUBLED),
        (r'setup = "C:\new.cmd"', DOUBLED),
        (r'setup = "scripts\test.cmd"', DOUBLED),
        (r'copy = ["config\base.json"]', DOUBLED),
        (r"copy = ['config\local.json']", "with / between folders"),
        ('copy = ["*a*a*a*a*a*a*a"]', "at most 6 stars"),
        ('"setup " = "a"', "The nearest is setup"),
        ("a = { setup = 1 }", "no setting 'a.setup'"),
        ("[[run]]", "run must be"),
    ],
)
def test_a_slip_in_toml_is_named_with_its_line(line, advice):
    _, [warning] = recipe.parse(f'# setup = "a"\nbase = "main"\n{line}\n\n')
    assert ("line 3" in warning, advice in warning) == (True, True), warning


@pytest.mark.parametrize("command", [r"'C:\tools\new.cmd'", r'"pip install -e .\nmake\n\tb"', r'"a\\test.cmd"'])
def test_a_backslash_that_is_meant_is_no_slip(command):
    assert recipe.parse(f"setup = {command}")[1] == ()


def test_an_editor_whose_path_has_lost_its_backslashes_is_not_taken():
    config = parse('[editor]\ncommand = ["C:\\tools\\bin\\notepad.exe"]', Config())
    assert (config.get("editor.command"), DOUBLED in config.warnings[0]) == ([], True)


def test_an_mcp_file_may_have_comments_and_trailing_commas():
    text = '\ufeff{ // "a,\r\n"servers": {"db": {"command": "a//b,]", /* c\r\n*/ "args": ["/*", "\\"*/",],},},\r\n}'
    assert read_file(text) == ({"db": Definition(["a//b,]", "/*", '"*/'])}, [])


@pytest.mark.parametrize(
    ("entry", "advice"),
    [
        ("“command”: “a”", "line 3 column 1.*curly quotes"),
        ("'command': 'a'", "line 3 column 1.*double quotes"),
        ('\xa0"command": "a"', "line 3 column 1.*invisible character"),
        ("# mine", "line 3 column 1.*begins with //"),
        (r'"command": "C:\Users\a.exe"', f"line 3 column 15.*{DOUBLED}"),
    ],
)
def test_a_slip_in_json_is_named_with_its_place(entry, advice):
    with pytest.raises(IcodeError, match=advice):
        read_file('{"mcpServers": /* of\nmine */ {"db": {\n' + entry + "\n}}}")


@pytest.mark.parametrize(("word", "reason"), [(r"C:\tools\new.exe", DOUBLED), ("${input:key}", "Name a variable")])
def test_a_server_that_would_be_misread_is_skipped(word, reason):
    found, [skipped] = read_file('{"mcpServers": {"db": {"command": "' + word + '"}}}')
    assert (found, reason in skipped.reason) == ({}, True)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"C:\Tools\code.exe -n #1", [r"C:\Tools\code.exe", "-n", "#1"]),
        (r'"C:\Program Files\a.exe" \\host\b', [r"C:\Program Files\a.exe", r"\\host\b"]),
        (r"/Applications/My\ Editor 'a b'", ["/Applications/My Editor", "a b"]),
        ("“My Editor” a", ["My Editor", "a"]),
        ("say '“a”'", ["say", "“a”"]),
    ],
)
def test_a_typed_command_keeps_its_paths(typed, words):
    assert split_words(typed) == words
    assert parse(with_setting("", "editor.command", typed), Config()).get("editor.command") == words
