"""What a repository's files suggest for its recipe."""

import re
import shlex
from collections.abc import Iterable, Iterator

from protocol.checkout import Survey
from protocol.recipes import Suggestion

# A table for each language, in which the first file that is there counts. No command rewrites its lock file.
_NODE = {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "bun.lock": "bun install --frozen-lockfile",
    "bun.lockb": "bun install --frozen-lockfile",
    ".yarnrc.yml": "yarn install --immutable",
    "yarn.lock": "yarn install --frozen-lockfile",
    "package-lock.json": "npm ci",
    "npm-shrinkwrap.json": "npm ci",
    "package.json": "npm install --no-package-lock",
}
_PYTHON = {
    "uv.lock": "uv sync --frozen",
    "poetry.lock": "poetry install",
    "pdm.lock": "pdm sync",
    "Pipfile.lock": "pipenv sync --dev",
    "requirements.txt": "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
}
_INSTALLS = (
    _PYTHON,
    _NODE,
    {"Cargo.lock": "cargo fetch --locked"},
    {"go.mod": "go mod download"},
    {"Gemfile.lock": "bundle install"},
    {"composer.lock": "composer install"},
    {"mix.lock": "mix deps.get"},
)
_PYTHON_RUNNERS = {
    "uv.lock": "uv run",
    "poetry.lock": "poetry run",
    "pdm.lock": "pdm run",
    "Pipfile.lock": "pipenv run",
    "requirements.txt": ".venv/bin/python -m",
}
_TASKS = {"run": ("dev", "start", "serve", "run"), "check": ("test", "check")}
_CHECKS = {"Cargo.toml": "cargo test", "go.mod": "go test ./...", "mix.exs": "mix test"}


def suggest(survey: Survey) -> list[Suggestion]:
    suggestions = []
    if installs := [found for table in _INSTALLS if (found := _first(table, survey.files))]:
        files, commands = zip(*installs, strict=True)
        suggestions.append(Suggestion("setup", " && ".join(commands), ", ".join(files)))
    for key in _TASKS:
        if task := next(_tasks(key, survey), None):
            suggestions.append(task)
    if survey.env_files:
        patterns = shlex.join(map(_pattern_for, survey.env_files))
        suggestions.append(Suggestion("copy", patterns, "ignored env files"))
    return suggestions


def _tasks(key: str, survey: Survey) -> Iterator[Suggestion]:
    """The likeliest first."""
    if node := _first(_NODE, survey.files):
        for name in filter(survey.package_scripts.__contains__, _TASKS[key]):
            yield Suggestion(key, f"{node[1].split()[0]} run {name}", "package.json")
    for name in filter(survey.make_targets.__contains__, _TASKS[key]):
        yield Suggestion(key, f"make {name}", "Makefile")
    if key == "check":
        if language := _first(_CHECKS, survey.files):
            yield Suggestion(key, language[1], language[0])
        tests = next(filter(survey.files.__contains__, ("pytest.ini", "conftest.py", "tests")), None)
        if tests and (python := _first(_PYTHON_RUNNERS, survey.files)):
            yield Suggestion(key, f"{python[1]} pytest", f"{python[0]}, {tests}")


def _first(table: dict[str, str], files: Iterable[str]) -> tuple[str, str] | None:
    return next(((name, command) for name, command in table.items() if name in files), None)


def _pattern_for(path: str) -> str:
    return re.sub(r"[][*?\\]|^[!#]", r"\\\g<0>", path)
