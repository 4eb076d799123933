"""A recipe from the settings and from .icode.toml, on a real repository."""

import os
from pathlib import Path

import pytest

from protocol.projects import SetProject, UnsetProject
from protocol.recipes import ApproveRecipe, ShowRecipe
from tests.support.sandbox import eventually
from tests.support.workbench import Workbench


class Project(Workbench):
    def __init__(self, sandbox):
        super().__init__(sandbox)
        self.path = Path(self.project(files={"setup.sh": "echo one\n", "app.py": ""}).path)
        self.file = self.path / ".icode.toml"
        eventually(lambda: sandbox.pid("host"))  # the sandbox cannot stop one that is still starting

    def recipe(self, worktree=None):
        return self.call(ShowRecipe("repo", worktree))

    def approve(self, worktree=None):
        return self.call(ApproveRecipe("repo", self.recipe(worktree).unapproved.digest, worktree))


@pytest.fixture
def project(sandbox):
    return Project(sandbox)


def test_a_setting_wins_until_it_is_unset(project):
    project.file.write_text('setup = "theirs"\nbase = "origin/main"\ncopy = [".env"]\nsubmodules = false\n')
    for key, value in {"setup": "", "run": "echo 'a  b' $X", "copy": "a 'b c'", "checkpoints": "Off"}.items():
        project.call(SetProject("repo", key, value))
    project.call(SetProject("repo", "pinned", "yes"))
    recipe = project.recipe()
    assert (recipe.setup, recipe.run, recipe.copy, recipe.unapproved) == (None, "echo 'a  b' $X", ["a", "b c"], None)
    assert (recipe.base, recipe.submodules, recipe.checkpoints) == ("origin/main", False, False)
    assert [recipe.sources[key] for key in ("setup", "base", "check")] == ["settings", "repository", "default"]
    for key in ("setup", "copy", "checkpoints"):
        project.call(UnsetProject("repo", key))
    recipe = project.recipe()
    assert (recipe.copy, recipe.checkpoints, recipe.unapproved.commands) == ([".env"], True, {"setup": "theirs"})


def test_a_wrong_setting_is_refused(project):
    for key, value in [("base", "--all"), ("copy", "../x"), ("copy", "it's"), ("submodules", "2"), ("run", "\x1b[2J")]:
        assert project.refusal(SetProject("repo", key, value)).code == "BAD_VALUE"
    assert project.refusal(SetProject("repo", "setpu", "x")).remedy == "The nearest is setup."
    assert project.refusal(UnsetProject("repo", "chek")).remedy == "The nearest is check."
    assert project.refusal(UnsetProject("repo", "name")).code == "BAD_VALUE"


def test_a_command_needs_approval_again_after_it_or_its_script_changes(project):
    project.file.write_text('setup = "sh setup.sh"\nrun = "python app.py"\n')
    assert (project.recipe().setup, project.recipe().run) == (None, None)
    assert [script.text for script in project.recipe().unapproved.scripts] == ["echo one\n"]
    assert project.approve().setup == "sh setup.sh"

    project.file.write_text('# Reworded\nrun = "python app.py"\nsetup = "sh setup.sh"\nbase = "main"\n')
    (project.path / "app.py").write_text("print()")
    project.kill_core()
    assert project.recipe().unapproved is None

    (project.path / "setup.sh").write_text("echo two\n")
    assert (project.recipe().setup, project.recipe().run) == (None, "python app.py")
    project.approve()
    project.file.write_text('setup = "sh setup.sh"\nrun = "python app.py -v"\ncheck = "python app.py"\n')
    assert project.recipe().unapproved.commands == {"run": "python app.py -v", "check": "python app.py"}


@pytest.mark.parametrize("changed", [".icode.toml", "setup.sh"])
def test_only_what_was_shown_is_approved(project, changed):
    project.file.write_text('setup = "sh setup.sh"\n')
    shown = project.recipe().unapproved
    with (project.path / changed).open("a") as file:
        file.write('teardown = "surprise"\n')
    assert project.refusal(ApproveRecipe("repo", shown.digest)).code == "RECIPE_CHANGED"
    assert project.recipe().setup is None


def test_an_agents_edits_in_its_worktree_never_run_unapproved(sandbox, project):
    project.file.write_text('teardown = "sh setup.sh"\n')
    project.approve()
    worktree = sandbox.root / "worktree"
    sandbox.git(project.path, "worktree", "add", worktree)
    (worktree / ".icode.toml").write_text('teardown = "mine"\n')
    assert project.recipe(str(worktree)).teardown == "sh setup.sh"
    (worktree / "setup.sh").write_text("echo mine\n")
    assert (project.recipe(str(worktree)).teardown, project.recipe().teardown) == (None, "sh setup.sh")
    assert project.approve(str(worktree)).teardown == project.recipe().teardown == "sh setup.sh"


def test_a_faulty_file_gives_what_is_sound_and_names_the_rest(project):
    for content, base, warning in [
        (b'\xef\xbb\xbfbase = "b"\r\nsetup = """\r\none\r\ntwo"""\r\n', "b", None),
        (b'base = "b"\nsetup = npm ci\n', None, "not valid TOML, so none of it is applied: Invalid value (at line 2"),
        (b'base = "b"\n\nsetpu = "x"\n', "b", "line 3: There is no setting 'setpu'. The nearest is setup."),
        (b'base = "b"\n[scripts]\nrun = "x"\n', "b", "line 3: There is no setting 'scripts.run'. The nearest is run."),
        (b'# copy\nbase = "b"\ncopy = ".env"\n', "b", "line 3: copy must be a list"),
        (b'base = "b"\nsetup = ["a", "b"]\n', "b", "line 2: setup must be a shell command"),
        (b'base = "b"\nsetup = "ok\\rhidden"\n', "b", "line 2: setup must be a shell command"),
        (b'base = "b"\n[setup]\ncommand = "x"\n', "b", "line 3: There is no setting 'setup.command'"),
        (b'base = "b"\ncopy = ["../../.ssh/*"]\n', "b", "line 2: copy must be"),
        (b'base = "--upload-pack=x"\n', None, "line 1: base must be"),
        (b"base = " + b"9" * 5000, None, "not valid TOML"),
        (b"base = 0x" + b"f" * 5000, None, "line 1: base must be"),
        (b"base = " + b"[" * 5000, None, "not valid TOML"),
        ('base = "b"'.encode("utf-16"), None, "is not UTF-8 text"),
        (b"#" * 70_000, None, "larger than 64 KiB"),
    ]:
        project.file.write_bytes(content)
        recipe = project.recipe()
        assert recipe.base == base
        if warning:
            assert [warning in each and each.startswith(".icode.toml") for each in recipe.warnings] == [True], recipe
        else:
            assert (recipe.warnings, recipe.unapproved.commands) == ([], {"setup": "one\ntwo"})


def test_only_a_file_inside_the_repository_is_read(sandbox, project):
    for folder in (sandbox.home, project.path):
        (folder / "real.toml").write_text('base = "b"')
    for make, base, warning in [
        (lambda: project.file.symlink_to("real.toml"), "b", ""),
        (lambda: project.file.symlink_to("../home/real.toml"), None, "leads out of the repository"),
        (lambda: os.mkfifo(project.file), None, "is not a file"),
        (lambda: project.path.rename(sandbox.root / "moved"), None, "no git repository"),
    ]:
        project.file.unlink(missing_ok=True)
        make()
        recipe = project.recipe()
        assert (recipe.base, warning in "".join(recipe.warnings)) == (base, True)
