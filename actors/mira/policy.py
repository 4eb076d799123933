"""Which of Mira's tasks start by themselves. Pure rules."""

import re
from collections.abc import Iterable, Sequence

from attrs import frozen

from actors.toolkit.paths import matching_paths, plain
from protocol.phrases import first_few
from protocol.tasks import Dispatch

SMALL = 2000  # characters of an instruction
_PATH = re.compile(r"[\w./\\*~+-]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


@frozen
class Policy:
    enabled: bool
    per_project: int
    per_day: int
    paths: Sequence[str]
    keywords: Sequence[str]


@frozen
class Candidate:
    title: str
    instruction: str
    planned: bool = False
    large: bool = False
    risky: bool = False


def decide(policy: Policy, task: Candidate, *, in_project: int, in_all: int) -> Dispatch:
    """The counts are of the tasks that have started by themselves today."""
    if why := _objection(policy, task, in_project, in_all):
        return Dispatch(False, f"It waits for you because {why}.")
    counts = (
        f"{in_project + 1} of {policy.per_project} today in its project, and {in_all + 1} of {policy.per_day} in all"
    )
    return Dispatch(True, f"It started by itself, as it is small and names nothing protected: {counts}.")


def flag(patterns: Sequence[str], changed: Iterable[str]) -> str:
    """For a task that started by itself, given the paths in its diff."""
    touched = matching_paths(patterns, changed)
    return f"It started by itself, and has changed protected paths: {first_few(touched)}." if touched else ""


def protected(policy: Policy, text: str) -> str | None:
    """What of that kind the text names."""
    named = {form for word in _PATH.findall(plain(text)) for form in (word, word.rstrip(".-").strip("*_"))}
    for pattern in policy.paths:
        if matching_paths([pattern], named):
            return f"it names the protected path {pattern}"
    words = _words(f"{text} {_HUMP.sub(' ', text)}")
    keyword = next((each for each in policy.keywords if _words(each) in words), None)
    return keyword and f"it has the protected keyword “{keyword}”"


def _objection(policy: Policy, task: Candidate, in_project: int, in_all: int) -> str | None:
    if not policy.enabled:
        return "auto-dispatch is off"
    if task.planned or task.large or len(task.instruction) > SMALL:
        return "it is not small"
    if why := protected(policy, f"{task.title}\n{task.instruction}"):
        return why
    if task.risky:
        return "it was judged risky"
    if task.instruction.startswith(("/", "!")):
        return "an agent would take it for a command"
    if in_project >= policy.per_project:
        return f"its project has had its {policy.per_project} for today"
    return f"today's {policy.per_day} have started" if in_all >= policy.per_day else None


def _words(text: str) -> str:
    """Each with a space before it, so that a keyword matches where a word begins."""
    return "".join(f" {word}" for word in re.findall(r"[^\W_]+", plain(text))) or text
