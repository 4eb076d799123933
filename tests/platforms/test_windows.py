"""What only Windows itself can show."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from hostd.checkout.disk import delete
from hostd.checkout.filesystem import any_length
from hostd.machine.commands import run_command
from protocol.endpoint import make_private_folder, write_private
from protocol.errors import IcodeError
from protocol.privacy import require_private
from tests.support import batch_files
from tests.support.requirements import node
from tests.support.sandbox import eventually

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="Windows only")

EVERYONE = "S-1-1-0"
LEAVE_A_CHILD = (
    "import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid)"
)


def test_a_secret_is_private_even_in_a_folder_that_everyone_can_read(sandbox):
    (shared := sandbox.root / "shared").mkdir()
    subprocess.run(["icacls", shared, "/grant", f"*{EVERYONE}:(OI)(CI)R"], check=True)
    with pytest.raises(IcodeError, match=EVERYONE):
        make_private_folder(shared, ours=False)
    write_private(shared / "card", "secret")
    require_private(shared / "card", 0o600)
    listed = subprocess.run(["icacls", shared / "card"], capture_output=True, check=True).stdout
    assert listed.count(b":(") == 1


async def test_text_reaches_a_program_from_npm_unchanged(sandbox):
    script = "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)))"
    batch_files.install(sandbox, sandbox.bin, "agent", script)
    words = ['say "hi" & echo %PATH% | more ^\n!x! \\', "", "é"]
    variables = sandbox.env | {"PATH": f"{sandbox.bin};{node().parent}"}
    assert json.loads((await run_command(["agent", *words], variables, seconds=60)).output) == words


async def test_a_headless_run_leaves_nothing_running(sandbox):
    finished = await run_command([sys.executable, "-c", LEAVE_A_CHILD], sandbox.env, seconds=60, tethered=True)
    eventually(lambda: not psutil.pid_exists(int(finished.output)))


def test_a_tree_goes_with_its_long_paths_and_read_only_files_but_not_what_a_junction_leads_to(sandbox):
    tree, kept = sandbox.root / "tree", sandbox.home / ".gitconfig"
    (deep := any_length(tree.joinpath(*["node_modules"] * 30))).mkdir(parents=True)
    (deep / "object").touch(0o400)
    subprocess.run(["cmd", "/c", "mklink", "/J", tree / "link", sandbox.home], check=True)
    delete(tree)
    assert (os.path.lexists(tree), kept.exists()) == (False, True)
