import pytest

from protocol.checkout import ReadRecipeFile, ReadScripts, Survey, SurveyRepository


@pytest.fixture
def repo(sandbox):
    names = ["setup.sh", "bin/setup", "bin/plain", "web/prepare.js", "my scripts/a b.sh", "requirements.txt"]
    path = sandbox.repo(files={name: name for name in names} | {".gitignore": ".venv/\n", ".icode.toml": "run = 'x'"})
    (path / ".venv").mkdir()
    for name in ("bin/setup", ".venv/pip"):
        (path / name).touch()
        (path / name).chmod(0o755)
    sandbox.git(path, "commit", "--all", "-m", "Make it executable")
    return path


@pytest.fixture
def bare(sandbox, repo):
    sandbox.git(sandbox.root, "clone", "--bare", repo, "bare.git")
    return sandbox.root / "bare.git"


async def test_which_files_a_command_is_taken_to_run(target, repo, bare):
    for command, expected in {
        "./setup.sh": ["setup.sh"],
        "CI=1 time bin/setup --fast;sh -e bin/plain": ["bin/plain", "bin/setup"],
        "(cd web && node prepare.js)\n. ./setup.sh": ["setup.sh", "web/prepare.js"],
        "bash -c 'true; ./setup.sh'": ["setup.sh"],
        "sh 'my scripts/a b.sh'": ["my scripts/a b.sh"],
        '"$ICODE_PROJECT_ROOT"/setup.sh && ${ICODE_PROJECT_ROOT}/bin/setup': ["bin/setup", "setup.sh"],
        "echo it's; ./setup.sh": ["setup.sh"],
        ".venv/pip install -r requirements.txt; ls bin web/ > bin/plain": [],
        "for f in bin/*; do sh $f; done": ["bin/plain", "bin/setup"],
        "ls bin/* *.txt; cat */*.[^p]s": ["bin/setup", "web/prepare.js"],
        "node **/prep*; sh bin/{plain,other}": ["bin/plain", "web/prepare.js"],
        'sh "$(git rev-parse --show-toplevel)/setup.sh"; cd `pwd`/web; node prepare.js': ["setup.sh", "web/prepare.js"],
        'D="my scripts"; PATH=$PATH:x; B=bin; P=$B/plain; sh "$D/a b.sh"; sh ${P}': ["bin/plain", "my scripts/a b.sh"],
        'sh "${SCRIPT:-bin/plain}"; node "$(dirname "$(which x)")/prepare.js"': ["bin/plain", "web/prepare.js"],
        'cd "$SOMEWHERE" && node prepare.js; echo $(./set$UP.sh)': ["setup.sh", "web/prepare.js"],
        'sh "$1" $(cat list); rm -r "$TMP"/* .venv/*; [ -f x ]; echo $?': [],
        "sh ../home/.profile /etc/profile ':(top)x' '' missing.sh": [],
    }.items():
        for repository in (repo, bare):
            scripts = await target.ask(ReadScripts(str(repository), [command]))
            assert [script.path for script in scripts] == expected, command


async def test_a_worktrees_script_counts_where_it_differs_even_if_hidden(sandbox, target, repo):
    _, path = await target.checkout(repo)
    request = ReadScripts(str(repo), ["./setup.sh"], str(path))
    [own] = await target.ask(request)
    sandbox.git(path, "rm", "setup.sh")
    (path / ".gitignore").write_text("setup.sh\n")
    (sandbox.home / "other").write_text("x" * 20_000)
    (path / "setup.sh").symlink_to(sandbox.home / "other")
    [same, theirs] = await target.ask(request)
    assert (same, theirs.folder, theirs.truncated) == (own, str(path), True)
    for other in (sandbox.repo("stranger"), path / "web"):
        assert (await target.refusal(ReadScripts(str(repo), ["./setup.sh"], str(other)))).code == "WORKTREE_MISSING"


async def test_a_glob_finds_the_scripts_that_a_worktree_adds_even_if_hidden(target, repo, write):
    _, path = await target.checkout(repo)
    write(path, {"web/new.js": "", "web/hidden.js": "", "web/.gitignore": "hidden.js\n", ".venv/installed.js": ""})
    scripts = await target.ask(ReadScripts(str(repo), ["node web/*.js .venv/*.js"], str(path)))
    assert [script.path for script in scripts] == ["web/prepare.js", "web/hidden.js", "web/new.js"]


async def test_all_that_a_glob_names_is_covered_though_not_all_can_be_shown(target, repo, write):
    write(repo, {f"many/{number}.sh": f"{number}\n" * 4000 for number in range(400)})
    scripts = await target.ask(ReadScripts(str(repo), ["sh many/*"]))
    assert (len({script.digest for script in scripts}), scripts[0].truncated, scripts[-1].truncated) == (
        400,
        False,
        True,
    )


async def test_a_bare_repository_is_read_at_head(sandbox, target, bare):
    assert await target.ask(ReadRecipeFile(str(bare))) == "run = 'x'"
    assert "requirements.txt" in (await target.ask(SurveyRepository(str(bare)))).files
    sandbox.git(bare, "symbolic-ref", "HEAD", "refs/heads/unborn")
    assert await target.ask(ReadRecipeFile(str(bare))) == ""
    assert await target.ask(SurveyRepository(str(bare))) == Survey([], [], [], [])
