import pytest

from actors.projects.recipe import KEYS
from actors.projects.suggestions import suggest
from hostd.checkout.patterns import Patterns
from protocol.checkout import Survey


@pytest.mark.parametrize(
    ("files", "scripts", "targets", "expected"),
    [
        ("README.md", "", "", {}),
        ("package.json package-lock.json", "start dev", "", {"setup": "npm ci", "run": "npm run dev"}),
        ("package.json bun.lock", "test", "test", {"setup": "bun install --frozen-lockfile", "check": "bun run test"}),
        ("yarn.lock .yarnrc.yml", "", "", {"setup": "yarn install --immutable"}),
        ("uv.lock requirements.txt tests", "", "", {"setup": "uv sync --frozen", "check": "uv run pytest"}),
        ("poetry.lock Gemfile.lock", "", "serve", {"setup": "poetry install && bundle install", "run": "make serve"}),
        ("Cargo.lock Cargo.toml", "", "", {"setup": "cargo fetch --locked", "check": "cargo test"}),
        ("go.mod", "", "all check", {"setup": "go mod download", "check": "make check"}),
    ],
)
def test_what_the_files_suggest(files, scripts, targets, expected):
    suggestions = suggest(Survey(files.split(), scripts.split(), targets.split(), []))
    assert {each.key: each.value for each in suggestions} == expected


def test_a_suggested_pattern_finds_its_file_whatever_the_name():
    paths = [".env", "app/[id]/it's.env", "#a.env", "!b.env", "[x].env"]
    [suggestion] = suggest(Survey([], [], [], paths))
    patterns = Patterns.parse(KEYS["copy"].typed("copy", suggestion.value))
    assert [path for path in [*paths, "x.env"] if patterns.want(path)] == paths
