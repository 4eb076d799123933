import shutil

import pytest

from hostd.checkout import discovery, initialisation
from protocol.checkout import FindRepository, InitRepository, ReadBranches, Repository
from protocol.projects import Branches


@pytest.fixture(params=["dulwich", "git"])
def reader(request, monkeypatch):
    if request.param == "git":
        monkeypatch.setattr(discovery, "Repo", None)


async def test_a_repository_is_found_from_anywhere_in_it(sandbox, target, repo, reader):
    _, worktree = await target.checkout(repo)
    (sandbox.home / "link").symlink_to(repo)
    for path in (repo, repo / "src/b.py", repo / ".git/refs", worktree / "src", "~/link/src"):
        assert await target.ask(FindRepository(str(path))) == Repository(str(repo), "repo")


async def test_bare_repositories_submodules_and_separate_git_folders(sandbox, target, repo, reader):
    root = sandbox.root
    sandbox.git(root, "clone", "--bare", repo, "bare.git")
    sandbox.git(root / "bare.git", "worktree", "add", root / "of-bare")
    sandbox.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", root / "bare.git", "sub")
    sandbox.git(repo / "sub", "worktree", "add", root / "of-sub")
    sandbox.git(root, "clone", "--separate-git-dir", root / "store", repo, "apart")
    for start, path, name in [
        ("bare.git/refs", "bare.git", "bare"),
        ("of-bare", "bare.git", "bare"),
        ("repo/sub", "repo/sub", "sub"),
        ("of-sub", "repo/sub", "sub"),
        ("apart/src", "apart", "apart"),
    ]:
        assert await target.ask(FindRepository(str(root / start))) == Repository(str(root / path), name)
        checkout, _ = await target.checkout(root / path, start.replace("/", "-") + "-work")
        assert await target.files(checkout) == {}


@pytest.mark.parametrize(
    ("path", "code"), [("~/none", "PATH_NOT_FOUND"), ("relative", "PATH_NOT_FOUND"), ("~", "NOT_A_REPOSITORY")]
)
async def test_what_is_no_repository(target, path, code):
    assert (await target.refusal(FindRepository(path))).code == code


async def test_an_old_git_is_named(sandbox, target, repo):
    sandbox.script("git", "echo git version 2.34.1")
    error = await target.refusal(FindRepository(str(repo)))
    assert (error.code, "2.34.1" in error.message, "2.38" in error.remedy) == ("GIT_TOO_OLD", True, True)


async def test_an_inherited_git_dir_is_not_followed(sandbox, target, repo):
    other = sandbox.repo("other")
    sandbox.git(other, "branch", "-m", "elsewhere")
    sandbox.setenv(GIT_DIR=other / ".git")
    assert await target.ask(ReadBranches(str(repo))) == Branches("main", ["main"])


async def test_a_repository_that_lost_its_git_folder_is_not_taken_for_the_one_around_it(sandbox, target, repo):
    inner = sandbox.repo("repo/inner")
    shutil.rmtree(inner / ".git/objects")
    assert (await target.refusal(ReadBranches(str(inner)))).code == "GIT_FAILED"
    shutil.rmtree(inner / ".git")
    assert (await target.refusal(ReadBranches(str(inner)))).code == "REPOSITORY_MISSING"


async def test_branches_are_local_then_remote_and_newest_first(sandbox, target, repo):
    sandbox.git(sandbox.root, "clone", repo, "clone")
    clone = sandbox.root / "clone"
    sandbox.git(clone, "switch", "-c", "zoë")
    sandbox.run("git", "commit", "--allow-empty", "-m", "x", cwd=clone, env={"GIT_COMMITTER_DATE": "2090-01-01T00:00"})
    assert await target.ask(ReadBranches(str(clone))) == Branches("zoë", ["zoë", "main", "origin/main"])
    sandbox.git(clone, "switch", "--detach")
    assert (await target.ask(ReadBranches(str(clone)))).current is None


async def test_init_makes_a_missing_folder(sandbox, target):
    folder = sandbox.home / "new/app"
    assert await target.ask(InitRepository("~/new/app")) == Repository(str(folder), "app")
    assert sandbox.git(folder, "log", "--format=%s") == "Initial commit"


@pytest.mark.parametrize("unborn", [False, True])
async def test_init_commits_the_files_once(sandbox, target, unborn):
    (folder := sandbox.home / "app").mkdir()
    for name, text in {"a": "a", "x.log": "x", ".gitignore": "*.log"}.items():
        (folder / name).write_text(text)
    if unborn:
        sandbox.git(folder, "init")
    await target.ask(InitRepository(str(folder)))
    (folder / "later").touch()
    await target.ask(InitRepository(str(folder)))
    assert sandbox.git(folder, "ls-tree", "--name-only", "HEAD").split() == [".gitignore", "a"]


async def test_init_refuses_the_home_folder_and_huge_trees(sandbox, target, monkeypatch):
    for path in (sandbox.home, sandbox.root):
        assert (await target.refusal(InitRepository(str(path)))).code == "FOLDER_TOO_BROAD"
    monkeypatch.setattr(initialisation, "MAX_FIRST_FILES", 1)
    (folder := sandbox.home / "app").mkdir()
    (folder / "a").touch(), (folder / "b").touch()
    assert (await target.refusal(InitRepository(str(folder)))).code == "FOLDER_TOO_LARGE"
    assert sorted(path.name for path in folder.iterdir()) == ["a", "b"]


async def test_a_failed_init_leaves_nothing(sandbox, target):
    (sandbox.home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert (await target.refusal(InitRepository("~/new/app"))).code == "NO_IDENTITY"
    assert not (sandbox.home / "new").exists()


async def test_a_repository_of_dotfiles_does_not_swallow_a_new_folder(sandbox, target):
    sandbox.git(sandbox.home, "init")
    sandbox.git(sandbox.home, "commit", "--allow-empty", "-m", "Dotfiles")
    (folder := sandbox.home / "code/new").mkdir(parents=True)
    assert (await target.refusal(FindRepository(str(folder)))).code == "NOT_A_REPOSITORY"
    assert (await target.ask(InitRepository(str(folder)))).path == str(folder)
    assert (await target.ask(FindRepository("~"))).path == str(sandbox.home)
