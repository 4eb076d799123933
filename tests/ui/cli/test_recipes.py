import json
import re
import shlex

from tests.support.requirements import PROJECT

PACKAGE = {"scripts": {"dev": "vite", "test": 'echo "Error: no test specified" && exit 1'}}


def test_adding_a_project_prints_commands_that_accept_its_suggestions(sandbox):
    files = {"package.json": json.dumps(PACKAGE), "package-lock.json": "{}", "Makefile": "test := 1\ncheck: all\n"}
    repo = sandbox.repo(files=files | {".gitignore": ".env*\n", ".worktreeinclude": ".env.local\n", "web/a": ""})
    for name in (".env", ".env.local", "web/.env.development"):
        (repo / name).touch()
    printed = sandbox.icode("project", "add", repo).stdout
    assert set(sandbox.json("project", "show", "repo")["recipe"]["sources"].values()) == {"default"}
    for command in re.findall(r"^  icode (.*)", printed, re.MULTILINE):
        recipe = sandbox.json(*shlex.split(command))["recipe"]
    assert [recipe[key] for key in ("setup", "run", "check")] == ["npm ci", "npm run dev", "make check"]
    assert recipe["copy"] == [".env", "web/.env.development"]
    assert sandbox.json("project", "suggest", "repo") == []
    assert re.search(r"Run +npm run dev  \(settings\)", sandbox.icode("project", "show", "repo").stdout)
    sandbox.json("project", "unset", "repo", "run")
    assert [each["key"] for each in sandbox.json("project", "suggest", "repo")] == ["run"]


def test_approving_shows_commands_and_scripts_and_asks_on_a_terminal(sandbox, terminal, repo, project):
    (repo / ".icode.toml").write_text('setup = "sh setup.sh"\nchek = "x"\n')
    (repo / "setup.sh").write_text("echo \x1b[8mhidden\n")
    shown = sandbox.icode("project", "show", "repo")
    assert "sh setup.sh  (.icode.toml, awaits approval)" in shown.stdout
    assert "The nearest is check" in shown.stderr
    assert f"icode project approve {project['id']}" in shown.stderr
    for key, code, setup in [("n", 1, None), ("y", 0, "sh setup.sh")]:
        window = terminal("project", "approve", "repo")
        window.shows("│ echo ␛[8mhidden")
        window.shows("Let these commands run?")
        window.type(f"{key}\n")
        assert window.exit_code() == code
        assert sandbox.json("project", "show", "repo")["recipe"]["setup"] == setup
    assert "No command" in sandbox.icode("project", "approve", "repo").stdout


def test_a_script_approves_by_digest_the_example_in_the_manual(sandbox, repo, project):
    example = re.search(r"```toml\n(.*?)```", (PROJECT / "docs/projects.md").read_text(), re.DOTALL)[1]
    (repo / ".icode.toml").write_text(example)
    waiting = sandbox.json("project", "show", "repo")["recipe"]["unapproved"]
    assert sandbox.refusal("project", "approve", "repo", "--digest", "stale")["code"] == "RECIPE_CHANGED"
    record = sandbox.json("project", "approve", "repo", "--digest", waiting["digest"])
    assert (record["approved"], record["recipe"]["unapproved"], record["recipe"]["warnings"]) == (waiting, None, [])
    assert sandbox.json("events", "--limit", "1")[0]["details"]["commands"] == waiting["commands"]


def test_a_command_of_several_lines_comes_from_stdin(sandbox, project):
    record = sandbox.json("project", "set", "repo", "setup", "-", stdin="echo '$é'\n\tmake\n")
    assert record["recipe"]["setup"] == "echo '$é'\n\tmake"


def test_the_editor_is_a_setting(sandbox):
    assert sandbox.json("config", "set", "editor.command", "'my editor' -n {path}")["value"][0] == "my editor"
    assert sandbox.json("config", "set", "editor.command", "")["value"] == []
