import os

import pytest
import trio

from hostd.machine.commands import run_command
from tests.support.sandbox import eventually


async def sh(script, seconds=60, **options):
    return await run_command(["sh", "-c", script], os.environ, seconds=seconds, **options)


async def test_input_and_output_larger_than_a_pipe_pass_whole():
    data = bytes(range(256)) * 8000
    finished = await sh("cat; echo oh >&2; exit 3", stdin=data)
    assert (finished.output, finished.errors, finished.code, finished.truncated) == (data, "oh", 3, False)


async def test_endless_output_is_cut_at_the_limit():
    finished = await sh("yes", limit=1000)
    assert (finished.output, finished.truncated) == (b"y\n" * 500, True)


async def test_the_deadline_ends_children_too(sandbox):
    with pytest.raises(trio.TooSlowError):
        await sh("sleep 600 & sleep 600", seconds=0.3)
    assert sandbox.processes() == []


async def test_a_background_job_neither_holds_up_the_result_nor_dies_of_printing(sandbox):
    os.mkfifo(sandbox.home / "go")
    finished = await sh("(cat go; echo late >&2; touch survived) & echo early", folder=sandbox.home)
    assert finished.output == b"early\n"
    (sandbox.home / "go").write_text("")
    eventually((sandbox.home / "survived").exists)


async def test_it_runs_where_python_has_no_files_in_memory(monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert (await sh("echo oh >&2")).errors == "oh"
