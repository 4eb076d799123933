import pytest

from tests.support.requirements import CACHE, PROJECT, program

WORKFLOWS = sorted((PROJECT / ".github/workflows").iterdir())


@pytest.fixture
def actionlint():
    ours = CACHE / "actionlint/bin/actionlint"
    return ours if ours.exists() else program("actionlint", install="actionlint on PATH, or micromamba and tools/test")


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda path: path.name)
def test_actionlint_finds_nothing(sandbox, actionlint, workflow):
    checked = sandbox.run(actionlint, workflow, cwd=PROJECT)
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")
