import pytest

from actors.settings.file import SettingsFile
from actors.toolkit.pulse import Pulse
from hostd.machine.config_files import MAX_BYTES
from protocol.errors import IcodeError
from protocol.settings import SetSetting, UnsetSetting

CLEAN = '# mine\n[ui]\ntheme = "dark" # at night\nport = 5000\n\n[harness.aider]\ncommand = ["aider", "{prompt}"]\n'
VALUES = {"ui.theme": "dark", "ui.port": 5000, "harness.aider.command": ["aider", "{prompt}"]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


@pytest.fixture
def settings(path):
    return SettingsFile(path, Pulse())


@pytest.mark.parametrize(
    "saved",
    [CLEAN.encode(), CLEAN.encode("utf-8-sig"), CLEAN.replace("\n", "\r\n").encode(), CLEAN.rstrip().encode()],
    ids=["clean", "byte-order mark", "CRLF", "no last newline"],
)
async def test_every_usual_way_of_saving_it_reads_the_same(path, settings, saved):
    path.write_bytes(saved)
    config = await settings.current()
    assert (config.values, config.warnings) == (VALUES, ())


FAULTS = {
    "unknown key": (CLEAN.replace("port =", "prot =").encode(), ["line 4", "ui.prot", "nearest is ui.port"]),
    "wrong type": (CLEAN.replace("5000", '"5000"').encode(), ["line 4", "ui.port must be a whole number"]),
    "wrong value": (CLEAN.replace('"dark"', '"drak"').encode(), ["line 3", "ui.theme must be"]),
    "a command as one text": (CLEAN.replace('["aider", "{prompt}"]', '"aider"').encode(), ["line 7", "a list"]),
    "a prompt as code": (CLEAN.replace('"{prompt}"', '"echo {prompt}"').encode(), ["line 7", "stands alone"]),
    "not TOML": (CLEAN.replace('"dark"', "“dark”").encode(), ["not valid TOML", "line 3"]),
    "UTF-16": (CLEAN.encode("utf-16"), ["Save it as UTF-8"]),
    "too large": (b"#" * (MAX_BYTES + 1), ["64 KiB"]),
}


@pytest.mark.parametrize(("saved", "said"), FAULTS.values(), ids=FAULTS)
async def test_a_fault_names_its_cause_and_changes_no_other_value(path, settings, saved, said):
    path.write_text(CLEAN)
    await settings.current()
    path.write_bytes(saved)
    config = await settings.current()
    assert [words for words in said if words not in config.warnings[0]] == []
    assert (config.get("ui.theme"), config.commands()) == ("dark", {"aider": ["aider", "{prompt}"]})

    path.write_text(CLEAN)
    assert (await settings.current()).warnings == ()


async def test_setting_a_value_keeps_comments_and_a_symlink(path, settings, tmp_path):
    (tmp_path / "dotfile").write_text(CLEAN)
    path.symlink_to("dotfile")
    await settings.set(SetSetting("ui.theme", "system"))
    assert path.is_symlink()
    assert path.read_text() == CLEAN.replace('"dark"', '"system"')


async def test_a_command_is_typed_as_a_shell_would_take_it_or_as_a_list(settings):
    for typed in ("run --say 'two words'", '["run", "--say", "two words"]'):
        assert (await settings.set(SetSetting("harness.x.command", typed))).value == ["run", "--say", "two words"]


@pytest.mark.parametrize(
    ("text", "key", "value", "code"),
    [
        (CLEAN, "ui.port", "70000", "BAD_VALUE"),
        (CLEAN, "ui.prot", "1", "UNKNOWN_SETTING"),
        (CLEAN, "harness.x.command", "'open", "BAD_VALUE"),
        (CLEAN, "harness.scripted.command", "true", "BAD_VALUE"),
        ("[ui\n", "ui.port", "1", "BAD_CONFIG"),
        pytest.param(CLEAN, "gates.instruction", "😀" * 20_000, "BAD_CONFIG", id="too large to be read again"),
        ("ui = 3\n", "ui.port", "1", "BAD_CONFIG"),
    ],
)
async def test_a_refused_change_leaves_the_file(path, settings, text, key, value, code):
    path.write_text(text)
    with pytest.raises(IcodeError) as caught:
        await settings.set(SetSetting(key, value))
    assert (caught.value.code, path.read_text()) == (code, text)


async def test_unsetting_a_value_brings_its_default_back_and_keeps_the_rest(path, settings):
    path.write_text(CLEAN)
    for key in ("ui.port", "harness.aider.command", "files.wrap"):
        setting = await settings.unset(UnsetSetting(key))
        assert setting.value == setting.default
    config = await settings.current()
    assert (config.values, config.warnings) == ({"ui.theme": "dark"}, ())
    assert path.read_text().startswith(CLEAN.partition("port")[0])
