"""The rules that put records into words."""

from datetime import UTC, datetime, timedelta

import pytest
from attrs import evolve, fields_dict

from protocol.attention import ProjectSummary
from protocol.needs import Need
from protocol.sessions import Session, SideTerminal
from protocol.source_control import Status
from ui.web import notices
from ui.web.commands import Command, search
from ui.web.spans import with_code
from ui.web.wording import general as wording
from ui.web.wording import recipes as recipe_wording
from ui.words.sessions import session_look

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
SESSION = evolve(
    Session(**dict.fromkeys(fields_dict(Session))),
    id="a",
    harness="codex",
    harness_title="Codex",
    branch="icode/a",
    start_commit="0123456789",
    state="live",
    activity="idle",
    since=NOON,
)
SHELL = SideTerminal("a", "shell", "Shell", "live", 1, None, False)


def need(session, kind="permission"):
    return Need(kind, "project", session, None, "title", "why", NOON)


def summary(**counts):
    return ProjectSummary(**dict.fromkeys(fields_dict(ProjectSummary), 0) | counts)


def text(spans):
    return "".join(span.text for span in spans)


@pytest.mark.parametrize(
    ("fields", "shape", "word"),
    [
        ({"activity": "working", "tool": "Bash"}, "●", "Working · Bash"),
        ({"activity": "waiting"}, "◆", "Needs you"),
        ({"activity": "failed"}, "✕", "Done · failed"),
        ({"activity": "unknown"}, "○", "Activity unknown"),
        ({"activity": "unknown", "harness": "shell"}, "○", "Live"),
        ({"activity": "working", "state": "unavailable"}, "?", "Unavailable"),
        ({"activity": "working", "state": "exited", "exit_code": 0}, "■", "Exited"),
        ({"state": "exited", "exit_code": 137}, "✕", "Exited · code 137"),
        ({"state": "exited", "exit_code": 129, "stopped": True}, "■", "Stopped"),
        ({"state": "preparing"}, "◌", "Preparing"),
        ({"worktree_state": "missing"}, "✕", "Worktree missing"),
    ],
)
def test_a_state_is_a_shape_and_a_word(fields, shape, word):
    assert session_look(evolve(SESSION, **fields))[:2] == (shape, word)


@pytest.mark.parametrize(
    ("fields", "words", "offers"),
    [
        ({"state": "exited", "exit_code": 3}, "Codex exited with code 3", ("Restart",)),
        ({"state": "exited"}, "exit code is not known", ("Restart",)),
        ({"state": "exited", "interrupted": True, "resumable": True}, "was interrupted", ("Wake", "Restart")),
        ({"state": "asleep"}, "starts it anew", ("Wake",)),
        ({"state": "setup_failed", "detail": "It failed.\noutput"}, "It failed. Codex", ("Retry", "Start anyway")),
        ({"state": "preparing", "terminals": [SHELL]}, "starts when setup has ended", ("Skip setup",)),
        ({"setup_skipped": True}, "not been approved", ("Run setup",)),
        ({"removing": True, "worktree_state": "missing"}, "being removed", ()),
        ({"state": "exited", "worktree_state": "missing"}, "is gone", ("Repair", "Forget")),
        ({"state": "unavailable"}, "may still be running", ()),
        ({"notice": "Hooks were refused."}, "Hooks were refused.", ()),
    ],
)
def test_notices(fields, words, offers):
    session = evolve(SESSION, **fields)
    (notice,) = notices.session_notices(session)
    assert words in notice.text
    assert notice.offers == offers
    assert set(offers) <= notices.on_offer(session)


def test_terminals_of_one_name_are_numbered():
    terminals = [SHELL, evolve(SHELL, id="b", title="Run"), evolve(SHELL, id="c")]
    assert list(wording.side_titles(terminals).values()) == ["Shell", "Run", "Shell 2"]


def test_what_is_approved_hides_no_character():
    spans = recipe_wording.exactly("é\tb\u202e\x1b\r\nc\u200b\xa0")
    assert text(spans) == "é\tb<U+202E><U+001B><U+000D>\nc<U+200B><U+00A0>"
    assert [span.style for span in spans] == ["", "unseen", "", "unseen"]


def test_a_question_is_not_shown_once_its_agent_is_gone():
    asking = evolve(SESSION, activity="waiting", detail="Run it?")
    assert wording.session_detail(asking) == "Run it?"
    assert wording.session_detail(evolve(asking, state="exited")) == ""


@pytest.mark.parametrize(("shown", "expected"), [(None, "a"), ("other", "a"), ("a", "b"), ("b", "a")])
def test_the_next_need_goes_round(shown, expected):
    assert wording.next_need([need("a"), need("b")], shown).session == expected


def test_the_foremost_session_is_the_needy_then_the_live_then_the_latest():
    later = evolve(SESSION, id="b", since=NOON + timedelta(hours=1))
    ended = evolve(SESSION, id="c", state="exited", since=NOON + timedelta(hours=2))
    assert wording.foremost([SESSION, later, ended], [need("elsewhere"), need("a")]) == SESSION
    assert wording.foremost([SESSION, later, ended], []) == later
    assert wording.foremost([], []) is None


def test_a_project_in_brief():
    assert (
        text(wording.in_flight(summary(working=2, waiting=1, unavailable=1))) == "2 working · 1 waiting · 1 unavailable"
    )
    needs = [need("a"), need("b"), need("c", "failed")]
    assert text(wording.needs_in_brief(needs, unread=1)) == "2 permissions · 1 failed · 1 unread"
    assert wording.in_flight(summary()) == wording.needs_in_brief([], 0) == [wording.NOTHING]


def test_a_project_whose_sessions_do_not_answer_is_not_called_idle():
    assert wording.FILTERS["Idle"](summary())
    assert not wording.FILTERS["Idle"](summary(unavailable=1))


@pytest.mark.parametrize(
    ("base", "branch", "expected"),
    [
        ("refs/heads/release/2", "icode/a", "from release/2 · 1 commit"),
        ("refs/remotes/origin/main", "other", "now on other · from origin/main · 1 commit"),
        (None, None, "now on a detached HEAD · from 0123456 · 1 commit"),
    ],
)
def test_changes_in_brief(base, branch, expected):
    status = Status(branch, "abc", None, None, [], [], [], [], 0, [], 1, 0)
    assert wording.changes_in_brief(status, evolve(SESSION, base_branch=base)) == expected


def test_the_palette_prefers_titles_that_begin_with_the_text():
    commands = [Command("Refunds", print, "new-shop"), Command("Renew keys", print), Command("New session", print)]
    assert [command.title for command in search(commands, "NEW")] == ["New session", "Renew keys", "Refunds"]
    assert [command.title for command in search(commands, "shop ref")] == ["Refunds"]


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("`git add` failed. See `icode diag`.", "[git add] failed. See [icode diag]."),
        ("Run `icode project add '/a`b'`, or not.", "Run [icode project add '/a`b'], or not."),
        ("“Mend `<b>`” is gone. See `icode task list`.", "“Mend `<b>`” is gone. See [icode task list]."),
        ("There is no branch a`b`. See `git branch`.", "There is no branch a`b`. See [git branch]."),
        ("There is no file `id`. See `git status`.", "There is no file `id`. See [git status]."),
        ("unknown option `x'. Try `git help`.", "unknown option `x'. Try [git help]."),
        ("A ``` fence, `one\ntwo`", "A ``` fence, `one\ntwo`"),
    ],
)
def test_a_command_in_a_sentence_is_code_and_a_name_keeps_its_backticks(sentence, shown):
    assert "".join(f"[{span.text}]" if span.is_code else span.text for span in with_code(sentence)) == shown
