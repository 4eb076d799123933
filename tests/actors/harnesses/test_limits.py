"""Usage and rate limits, in the words that the pinned CLIs were seen to use."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from actors.harnesses import activity, codex, hooks, opencode
from actors.harnesses.activity import Agent
from actors.harnesses.limits import reset_time, tells_of_limit
from actors.harnesses.signals import Status

NOW = datetime(2026, 12, 26, 21, 44, 15, tzinfo=UTC)
FIVE_HOURS = "You've hit your 5-hour limit · resets 12:44am (Europe/Berlin)"


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (FIVE_HOURS, "2026-12-26 23:44:59"),
        ("You've hit your limit · resets 11pm (Europe/Berlin)", "2026-12-26 22:00:59"),
        ("You've hit your limit · resets 10:44pm (Europe/Berlin)", "2026-12-26 21:44:59"),
        ("You've hit your limit · resets 12pm (UTC)", "2026-12-27 12:00:59"),
        ("You've hit your weekly limit · resets Dec 30, 12:44am (Europe/Berlin)", "2026-12-29 23:44:59"),
        ("You've hit your weekly limit · resets Jan 2, 9am (UTC)", "2027-01-02 09:00:59"),
        ("You’ve hit your usage limit. Purchase more or try again at Dec 30th,\n2026 12:42 AM.", "2026-12-29 15:42:59"),
        ("You’ve hit your usage limit. Try again at 9:05 AM.", "2026-12-27 00:05:59"),
        ("Claude AI usage limit reached|1798328655", "2026-12-26 23:44:15"),
        ("You've hit your limit · resets Feb 31, 9am (UTC)", None),
        ("You've hit your limit · resets 9am (Nowhere/Land)", None),
        ("exceeded retry limit, last status: 429 Too Many Requests", None),
        ("Quota exceeded. Check your plan and billing details.", None),
    ],
)
def test_a_limit_is_known_by_its_words_and_so_is_its_reset(in_tokyo, text, expected):
    assert tells_of_limit(text)
    assert reset_time(text, NOW) == (expected and datetime.fromisoformat(f"{expected}Z"))


@pytest.mark.parametrize(
    "text",
    [
        "Prompt is too long: over the context limit",
        "API Error: 500 request 4291",
        "EDQUOT: Disk quota exceeded",
        "line 429: no quota",
        "",
    ],
)
def test_other_failures_are_no_limit(text):
    assert not tells_of_limit(text)


@pytest.mark.parametrize("hook_first", [True, False])
def test_claude_is_limited_in_whichever_order_it_reports_until_its_next_turn(hook_first):
    payload = {"hook_event_name": "StopFailure", "error": "rate_limit", "last_assistant_message": FIVE_HOURS}
    steps = [
        lambda agent: activity.after_hook(agent, hooks.read_hook(payload), 1.0, NOW),
        lambda agent: activity.after_status(agent, Status("failed")),
    ]
    agent = activity.after_status(Agent(), Status("working"))
    for step in steps if hook_first else steps[::-1]:
        agent = step(agent)
    assert (agent.activity, agent.detail, agent.resets_at.hour, agent.unread) == ("limited", FIVE_HOURS, 23, True)
    agent = activity.after_status(agent, Status("working"))
    assert (agent.activity, agent.detail, agent.resets_at) == ("working", "", None)


@pytest.mark.parametrize(
    ("message", "tries", "seconds", "expected"),
    [
        ("Slow down", 1, 7200, "limited"),
        ("Too Many Requests", 1, 2, "working"),
        ("Too Many Requests", 7, 128, "limited"),
        ("Internal server error", 7, 128, "working"),
    ],
)
def test_opencode_is_limited_while_it_waits_long_for_a_limit(message, tries, seconds, expected):
    def after(agent, **status):
        hook = opencode.read_hook({"type": "session.status", "properties": {"status": status}})
        return activity.after_hook(agent, hook, 1.0, NOW)

    then = NOW + timedelta(seconds=seconds)
    agent = after(Agent(), type="retry", attempt=tries, message=message, next=int(then.timestamp() * 1000))
    assert (agent.activity, agent.resets_at) == (expected, then if expected == "limited" else None)
    assert after(agent, type="busy").activity == "working"


def test_only_the_error_after_the_last_prompt_is_read_from_the_screen_of_codex():
    failed = "› one\n\n■ You’ve hit your\nusage limit.\n\n"
    box = "› Ask Codex to do anything\n\n  scripted default"
    assert codex.shown_error(failed + box) == "You’ve hit your usage limit."
    assert codex.shown_error(failed + "› two\n\n" + box) is None
    assert codex.shown_error("") is None
