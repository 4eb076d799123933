import errno
import json
import shutil
import sys
from functools import partial

import pytest

from hostd.machine import shims
from tests.support import batch_files
from tests.support.requirements import npm_folder

PROMPT = 'say "hi" & del %USERPROFILE% | more ^\n!x! \\'
SCRIPT = "#!/usr/bin/env node\n"
every_writer = pytest.mark.parametrize("writer", batch_files.LAST_ARGUMENT)


@pytest.fixture
def folder(sandbox):
    (made := sandbox.root / "Ann & Bo (100%)" / "npm").mkdir(parents=True)
    return made


@pytest.fixture
def node(sandbox):
    (made := sandbox.bin / "node.exe").touch()
    return str(made)


@pytest.fixture
def resolve(sandbox, folder):
    return partial(shims.resolve, variables={"Path": f'.;;"{folder}";{sandbox.bin}'})


@every_writer
def test_a_script_runs_in_node_with_its_arguments_untouched(sandbox, folder, node, resolve, writer):
    script = batch_files.install(sandbox, folder, "codex", SCRIPT, writer=writer)
    assert resolve(["codex", "--", PROMPT]).argv == [node, str(script), "--", PROMPT]
    (folder / "node.exe").touch()  # as version managers lay it out
    assert resolve(["codex"]).argv == [str(folder / "node.exe"), str(script)]


@every_writer
def test_a_native_program_runs_by_itself(sandbox, folder, resolve, writer):
    program = batch_files.install(sandbox, folder, "claude", "MZ", file="claude.exe", writer=writer)
    assert resolve(["claude", PROMPT]).argv == [str(program), PROMPT]


def test_the_options_of_the_first_line_go_to_node_and_no_variable_of_the_shim_to_the_agent(
    sandbox, folder, node, resolve
):
    script = batch_files.install(sandbox, folder, "gemini", "#!/usr/bin/env -S node --no-warnings=X\n")
    command = resolve(["gemini"])
    assert (command.argv, list(command.variables)) == ([node, "--no-warnings=X", str(script)], ["PATH"])


@pytest.mark.parametrize("name", ["npm", "npx"])
def test_npms_own_programs(folder, node, resolve, name):
    shutil.copy(npm_folder("shims") / f"npm/bin/{name}.cmd", folder)
    assert resolve([name, PROMPT]).argv == [node, str(folder / f"node_modules/npm/bin/{name}-cli.js"), PROMPT]


def test_a_shim_that_sets_variables_and_leads_to_another(sandbox, folder, resolve):
    (editor := folder.parent / "Editor.exe").touch()
    (folder / "edit.cmd").write_bytes(b'@"%~dp0\\inner.cmd" --first %*\r\n')
    (folder / "inner.cmd").write_bytes(
        b'@echo off\r\nsetlocal\r\nset DEV=\r\nset AS_NODE=1\r\n"%~dp0..\\Editor.exe" %*\r\nendlocal\r\n'
    )
    command = resolve(["edit", PROMPT], variables={"PATH": str(folder), "DEV": "1"})
    assert command == ([str(editor), "--first", PROMPT], {"PATH": str(folder), "AS_NODE": "1"})


@pytest.mark.parametrize("argument", ["a b", "a&b", "%PATH%", '"', "a\nb", "!x!", "a|b", "a^", "(a)", "a>b", ""])
def test_any_other_batch_file_gets_only_plain_words(sandbox, resolve, argument):
    (batch := sandbox.bin / "tool.bat").write_text("call setup.bat\njava -jar tool.jar %*\n")
    assert resolve(["tool", "--version", r"C:\work\é"]).argv == [str(batch), "--version", r"C:\work\é"]
    with pytest.raises(OSError, match="is a batch file"):
        resolve(["tool", argument])


def test_a_shim_that_leads_to_itself_ends(sandbox, resolve):
    (sandbox.bin / "loop.cmd").write_text('"%~dp0loop.cmd" %*\n')
    with pytest.raises(OSError, match="is a batch file"):
        resolve(["loop", PROMPT])


def test_a_program_in_the_checkout_runs_only_when_its_path_is_given(sandbox, resolve, monkeypatch):
    (own := sandbox.home / "git.exe").touch()
    monkeypatch.chdir(sandbox.home)
    with pytest.raises(FileNotFoundError, match="no program git"):
        resolve(["git"], folder=str(sandbox.home))
    assert resolve(["./git"], folder=str(sandbox.home)).argv == [str(own)]


def test_a_missing_node_is_named(sandbox, folder, resolve):
    batch_files.install(sandbox, folder, "codex", SCRIPT)
    with pytest.raises(FileNotFoundError, match="no program node"):
        resolve(["codex"])


def test_the_length_of_a_command_line_counts_as_windows_does(node, resolve):
    assert resolve(["node", "é" * 30_000]).argv[0] == node
    for long in ("😀" * 17_000, '"' * 17_000):
        with pytest.raises(OSError, match="32,766") as refused:
            resolve(["node", long])
        assert refused.value.errno == errno.E2BIG


def test_a_projects_server_gets_its_arguments_variables_and_streams(sandbox):
    python = sys.executable
    if sys.platform != "win32":
        python = sandbox.script("python.exe", f'exec {sys.executable} "$@"')
    server = "import json, os, sys; print(json.dumps([input(), sys.argv[1], os.environ['KEY']])); sys.exit(3)"
    described = json.dumps({"command": [str(python), "-c", server, PROMPT], "env": {"KEY": "secret"}})
    done = sandbox.run(sys.executable, "-P", "-m", "hostd.machine.serve", "IT", env={"IT": described}, stdin="hi\n")
    assert (done.returncode, json.loads(done.stdout)) == (3, ["hi", PROMPT, "secret"])
