import json
import os

import pytest

from hostd.machine import claude_trust
from hostd.machine.service import Machine
from protocol.errors import IcodeError
from protocol.machine import TrustForClaude

TRUSTED = {"projects": {"/repo": {"hasTrustDialogAccepted": True}}}


@pytest.fixture
def state(sandbox):
    return sandbox.home / ".claude.json"


@pytest.fixture
def lock(sandbox):
    (lock := sandbox.home / ".claude.json.lock").mkdir()
    return lock


async def trust():
    await Machine().handlers[TrustForClaude](TrustForClaude("/repo"))


async def test_a_private_file_is_made_in_claudes_config_folder(sandbox, state):
    sandbox.setenv(CLAUDE_CONFIG_DIR=sandbox.home / "work")
    await trust()
    [made] = (sandbox.home / "work").iterdir()
    assert (made.name, json.loads(made.read_text()), made.stat().st_mode & 0o777) == (state.name, TRUSTED, 0o600)
    assert not state.exists()


async def test_other_state_the_mode_and_a_symlink_are_kept(sandbox, state):
    real = sandbox.home / "dotfile"
    real.write_text('{"name": "Zoë \\ud83d", "projects": {"/repo": {"tools": [1]}, "/other": {}}}')
    real.chmod(0o640)
    state.symlink_to(real)
    await trust()
    assert (state.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert json.loads(real.read_text()) == {
        "name": "Zoë \ud83d",
        "projects": {"/repo": {"tools": [1], "hasTrustDialogAccepted": True}, "/other": {}},
    }


async def test_a_trusted_folder_needs_no_write_and_no_lock(state, lock):
    state.write_text(json.dumps(TRUSTED))
    await trust()
    assert state.read_text() == json.dumps(TRUSTED)
    assert lock.exists()


@pytest.mark.parametrize("text", ["", '{"projects": {', "[]", '{"projects": null}'])
async def test_a_damaged_file_is_never_touched(state, text):
    state.write_text(text)
    with pytest.raises(IcodeError, match="left alone"):
        await trust()
    assert state.read_text() == text


async def test_what_claude_writes_under_its_lock_is_not_lost(state, lock, monkeypatch):
    def claude_finishes(_):
        state.write_text('{"late": 1}')
        lock.rmdir()

    monkeypatch.setattr(claude_trust, "STALE_LOCK_SECONDS", 600)
    monkeypatch.setattr(claude_trust.time, "sleep", claude_finishes)
    await trust()
    assert json.loads(state.read_text()) == {"late": 1, **TRUSTED}


async def test_the_lock_of_a_dead_claude_is_taken_over(state, lock):
    os.utime(lock, (0, 0))
    await trust()
    assert json.loads(state.read_text()) == TRUSTED
    assert not lock.exists()
