"""What in a diff deserves a second look, because it could make a check pass that should not. Pure rules."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from actors.toolkit.paths import matching_paths
from actors.toolkit.text import parts_by_file
from protocol.changes import Changes, Patch
from protocol.gates import Flag

MAX_FLAGS = 200
MAX_LINE = 500  # of which the start is read

CI = (
    *(".github/workflows", ".github/actions", ".gitlab-ci.yml", ".circleci", ".ci", ".buildkite", ".travis.yml"),
    *("Jenkinsfile", "azure-pipelines.yml", "bitbucket-pipelines.yml", ".woodpecker*", ".drone.yml"),
)
CHECK = (
    *(".icode.toml", ".icode", ".pre-commit-config.yaml", "Makefile", "justfile", "pytest.ini", "tox.ini"),
    *("noxfile.py", "conftest.py", "mypy.ini", "ruff.toml", ".ruff.toml", ".flake8", ".coveragerc"),
    *("jest.config.*", "vitest.config.*"),
    *("playwright.config.*", ".mocharc*", ".eslintrc*", "eslint.config.*", "tsconfig*.json", ".golangci.*", ".rspec"),
    *("phpunit.xml*", "clippy.toml"),
)
# These change for other reasons too, so only a change near such a word counts.
PARTLY_CHECK = ("package.json", "pyproject.toml", "setup.cfg")
_ABOUT_CHECKS = re.compile(
    r'"(?:\w+:)?(?:test|lint|check|typecheck)[\w:-]*"\s*:|\[tool[.:](?:pytest|ruff|mypy|coverage)|addopts|testpaths'
)
_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__|e2e)/|(?:^|/)tests?(?:_[^/]*)?\.\w+$|[._-](?:test|spec)\.\w+$|[a-z]Tests?\.\w+$"
)
_TEST = re.compile(
    r"^\s*(?:(?:async )?def test|func Test|#\[(?:\w+::)?test\b|@Test\b|\[(?:Test|Fact|Theory)\b"
    r"""|x?(?:it|test)(?:\.\w+)?[ (]["'`])"""
)
_SKIP = re.compile(
    r"pytest\.(?:mark\.)?(?:skip|xfail)|unittest\.(?:skip|expectedFailure)|@skip|\.skipTest\(|\bt\.Skip(?:f|Now)?\(|#\[ignore"
    r"|\b(?:it|test|describe|suite)\.(?:skip|todo|only|fixme)\b|\bx(?:it|test|describe)\b[ (]"
    r"|@(?:Disabled|Ignore)\b|\[Ignore"
)


def flags(changes: Changes, patch: Patch, check: str | None, protected: Sequence[str]) -> list[Flag]:
    paths = [path for file in changes.files for path in (file.path, file.old_path) if path]
    named = {posixpath.normpath(word) for word in re.findall(r"[\w./-]+", check or "")}  # such as its script
    configuring = dict.fromkeys(named.intersection(paths), "The check's command names it.")
    configuring |= dict.fromkeys(matching_paths(CHECK, paths), "It configures the check.")
    found = [
        *_gone_test_files(changes),
        *_in_lines(patch.text, {file.path for file in changes.files if file.status == "deleted"}),
        *(Flag("ci", path, "It configures CI.") for path in matching_paths(CI, paths)),
        *(Flag("check", path, reason) for path, reason in sorted(configuring.items())),
        *(Flag("protected", path, "Its path is protected.") for path in matching_paths(protected, paths)),
    ]
    if changes.truncated or patch.truncated or found[MAX_FLAGS:]:
        found.insert(0, Flag("unread", "", "The diff is too large for this list to be complete."))
    return found[:MAX_FLAGS]


def _gone_test_files(changes: Changes) -> Iterator[Flag]:
    for file in changes.files:
        if file.status == "deleted" and _TEST_FILE.search(file.path):
            yield Flag("deleted_test", file.path, "This test file is deleted.")
        elif file.old_path and _is_named_as_test(file.old_path) and not _is_named_as_test(file.path):
            yield Flag("deleted_test", file.path, f"It was {file.old_path}, and no longer has a test's name.")


def _is_named_as_test(path: str) -> bool:
    return bool(_TEST_FILE.search(posixpath.basename(path)))


def _in_lines(patch: str, deleted: set[str]) -> Iterator[Flag]:
    """A test that has moved to another file, or was renamed in its own, is not gone."""
    files = list(_files(patch))
    arrived = Counter(line[1:].strip() for _, lines in files for line in lines if line[0] == "+")
    for path, lines in files:
        added, removed = ([line[1:] for line in lines if line[0] == sign] for sign in "+-")
        gone = [line for line in removed if _TEST.search(line)]
        fewer = min(
            len(gone) - sum(bool(_TEST.search(it)) for it in added), sum(not arrived[it.strip()] for it in gone)
        )
        if fewer > 0 and path not in deleted:
            yield Flag("deleted_test", path, f"It has {fewer} test{'s' * (fewer > 1)} fewer.")
        skips = [line.strip() for line in added if _SKIP.search(line)]
        if len(skips) > sum(bool(_SKIP.search(line)) for line in removed):
            yield Flag("skipped_test", path, f"It newly skips tests: {skips[0][:100]}")
        if posixpath.basename(path) in PARTLY_CHECK and any(map(_ABOUT_CHECKS.search, lines)):
            yield Flag("check", path, "It changes how tests or linters run.")


def _files(patch: str) -> Iterator[tuple[str, list[str]]]:
    for part in parts_by_file(patch):
        header, _, hunks = part.partition("\n@@")
        if names := re.findall(r'^(?:---|\+\+\+) "?[ab]/(.*?)"?\t?$', header, re.MULTILINE):
            yield names[-1], [line[:MAX_LINE] for line in f"@@{hunks}".split("\n") if line]
