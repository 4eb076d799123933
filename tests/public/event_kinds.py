"""The kinds of events that the core can log, as its source spells them."""

import ast
import re
from typing import get_args, get_type_hints

from actors.settings.rules import KEYS
from protocol import evidence, forge, landing, schedules, sessions, tasks
from tests.support.requirements import PROJECT

SUBJECTS = "agent|attempt|base|branch|check|gate|landing|message|mira|project|pull|queue|schedule|session|task"
KIND = re.compile(rf"({SUBJECTS})\.([a-z_]+|\{{.+\}})")
ONLY_READ = ("harnesses", "metrics")  # folders that log nothing; OpenCode has kinds of its own


def _choices(record, field):
    return set(get_args(get_type_hints(record)[field]))


# The kinds that are put together, and what may stand between their braces.
COMPOSED = {
    "attempt.{kind}": {*get_args(tasks.Status), "interrupted"},
    "check.{each.state}": {"passed", "failed"},
    "gate.{gate.status}": _choices(evidence.Gate, "status"),
    "landing.{landing.state}": set(get_args(landing.State)) - set(landing.UNDER_WAY),
    "message.{message.status}": set(get_args(sessions.MessageStatus)) - {"held"},
    "mira.{key}": set(),  # settings
    "pull.{it.request.state}": _choices(forge.PullRequest, "state"),
    "schedule.{done.result}": _choices(schedules.Run, "result"),
    "task.{after.outcome}": {"merged", "reviewed"},
    "task.{judgment.verdict}": _choices(tasks.Judgment, "verdict"),
}


def logged():
    found = set()
    for text in filter(KIND.fullmatch, _texts()):
        subject, _, rest = text.partition(".")
        assert "{" not in text or text in COMPOSED, f"Say in {__file__} what {text} may be."
        found |= {f"{subject}.{word}" for word in COMPOSED.get(text, [rest])}
    return found - set(KEYS)


def documented():
    manual = (PROJECT / "docs/cli.md").read_text(encoding="utf-8").partition("## Events")[2].partition("\n#")[0]
    rows = re.findall(r"^\| `(\w+)` \| (.+?) \|$", manual, re.MULTILINE)
    return {f"{subject}.{word}" for subject, words in rows for word in re.findall(r"`(\w+)`", words)}


def _texts():
    for path in (PROJECT / "actors").rglob("*.py"):
        if path.parent.name in ONLY_READ:
            continue
        if re.search(rf'"({SUBJECTS})\.', source := path.read_text(encoding="utf-8")):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.JoinedStr):
                    yield ast.unparse(node)[2:-1]
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value
