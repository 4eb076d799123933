"""Each reader of foreign text gives a sound result or its own refusal, whatever it is fed.

The framing, the emulator's picture and the staging of lines have property tests beside their other tests.
"""

import json
import os
import shutil
import struct
import tomllib
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

import hypothesis
import pytest
import trio
import trio.testing
from attrs import evolve, frozen
from hypothesis import example
from hypothesis import strategies as st

from actors.gates.verdicts import read_verdict
from actors.github import parsing, remotes
from actors.harnesses import activity, answers, hooks, opencode, progress
from actors.harnesses.limits import reset_time
from actors.harnesses.status import read_status
from actors.landing.flags import flags
from actors.mira import plans
from actors.projects import mcp_rules, recipe
from actors.schedules.cadence import timing
from actors.settings import rules as settings
from actors.toolkit.text import printable
from hostd.checkout.diffs import history
from hostd.checkout.files import grep, past
from hostd.checkout.files.ranking import Index, Wish
from hostd.checkout.git import Git
from hostd.checkout.patterns import Patterns
from hostd.checkout.radar.lines import views
from hostd.checkout.script_names import Names
from hostd.checkout.status import read_status as read_status_of
from hostd.checkout.worktree import Worktree
from hostd.machine import shims
from hostd.machine.commands import MAX_OUTPUT
from hostd.screen.emulator import Emulator
from hostd.terminal import keys
from protocol.changes import Changes, Patch
from protocol.errors import IcodeError
from protocol.files import Blamed, Query, Revision
from protocol.host import Key
from protocol.schedules import Cadence
from tests.support.mutations import damaged, reshaped
from ui.cli.output import harmless
from ui.web import prose
from wsl_relay.mux import Mux

NOW = datetime(2030, 12, 31, 12, tzinfo=UTC)
HUNT = int(os.environ.get("FUZZ", 0))  # so many new examples for each test, in place of the seeded few


def given(*strategies, examples=30, **named):
    runs = hypothesis.settings(max_examples=HUNT or examples, derandomize=not HUNT)
    return lambda test: runs(hypothesis.given(*strategies, **named)(test))


def are_clean(*texts):
    return all(text is None or text == printable(text) for text in texts)


def leaves(table, above=""):
    found = (leaves(it, f"{above}{key}.") if isinstance(it, dict) else {above + key: it} for key, it in table.items())
    return {name: value for each in found for name, value in each.items()}


def as_bytes(text):
    return text.encode(errors="surrogatepass")


def as_json(*samples):
    return reshaped(*samples).map(json.dumps) | damaged(*map(json.dumps, samples))


# What agents say

LIMITS = "resets Dec 31, 2030 11:59pm (Asia/Tokyo)", "try again at 3:05 AM", "limit reached|1924992000"
HOOKS = [
    {"hook_event_name": "PermissionRequest", "session_id": "a", "tool_name": "Bash", "tool_input": {"command": "ls"}},
    {"hook_event_name": "PreToolUse", "tool_name": "AskUserQuestion", "tool_input": {"questions": [{"question": "?"}]}},
    {"hook_event_name": "PreToolUse", "tool_name": "Edit", "prompt_id": "b"},
    {"hook_event_name": "Stop", "last_assistant_message": "Done.", "background_tasks": [1], "turn_id": "c"},
    {"hook_event_name": "StopFailure", "error": "rate_limit", "last_assistant_message": LIMITS[0]},
    {"type": "permission.asked", "properties": {"id": "a", "permission": "bash", "patterns": ["ls"]}},
    {"type": "session.status", "properties": {"status": {"type": "retry", "attempt": 1, "next": 2 * 10**12}}},
    {"type": "session.error", "properties": {"error": {"name": "E", "data": {"statusCode": 429, "message": "No."}}}},
]
LOGGED = 'level=ERROR message="stream error" model=a error.error="APIError: No."'
EVENTS = [
    {"type": "system", "subtype": "init", "session_id": "a", "tools": [], "mcp_servers": []},
    {"type": "assistant", "message": {"content": [{"name": "Bash", "input": {"command": "ls"}}, {"text": "Hi"}]}},
    {"type": "result", "is_error": True, "result": "No.", "usage": {"input_tokens": 1}, "total_cost_usd": 0.1},
    {"type": "item.started", "item": {"type": "file_change", "changes": [{"path": "a"}]}},
    {"type": "step_finish", "sessionID": "a", "part": {"tokens": {"input": 1, "cache": {"read": 2}}, "cost": 0.1}},
    {"type": "tool_use", "part": {"tool": "bash", "state": {"status": "completed", "input": {"command": "ls"}}}},
    {"type": "error", "error": {"name": "E", "data": {"statusCode": 401, "message": "No."}}},
]


@given(st.lists(as_json(*HOOKS) | damaged("state=blocked:kind=permission:id=a:msg=G1sySg=="), max_size=3))
def test_hooks_and_statuses(reports):
    agent = activity.Agent()
    for clock, text in enumerate(reports):
        payload, status = hooks.read_payload(text), read_status(text)
        agent = activity.after_status(agent, status) if status else agent
        for hook in filter(None, [hooks.read_hook(payload), opencode.read_hook(payload)]):
            agent = activity.after_hook(agent, hook, clock, NOW)
    assert are_clean(agent.detail, agent.tool, agent.conversation)


def test_a_hook_counts_although_its_text_was_cut_inside_a_character():
    """Node writes such a half as an escape."""
    said = json.dumps({"last_assistant_message": "😀 \\ud83d \ud83d", "hook_event_name": "Stop"})
    assert hooks.read_hook(hooks.read_payload(said)).signal.text == "😀 \\ud83d \ufffd"


@given(damaged(*LIMITS))
@example("resets Dec 31, 9999 11:59pm (America/Adak)")
def test_the_time_at_which_a_limit_resets(said):
    at = reset_time(said, NOW)
    assert at is None or at >= NOW or "|" in said


@given(st.sampled_from(["claude", "codex", "opencode"]), as_json(*EVENTS) | damaged(LOGGED))
@example("opencode", LOGGED)
@example("opencode", 'message="stream error"' * 50_000)
def test_the_output_of_a_headless_agent(harness, line):
    answer = answers.Answer()
    assert are_clean(*progress.take(harness, answer, line), answers.error_of("It", answer).message)
    assert line != LOGGED or answer.failed_tries == ["No."]


@given(as_json({"reply": "Yes.", "actions": [{"type": "remember", "text": "a"}, {"type": "list_tasks"}]}))
def test_an_answer_of_miras(text):
    assert are_clean(plans.reply_so_far(text))
    with suppress(plans.Invalid):
        assert are_clean(plans.parse(text).reply)


@given(as_json({"verdict": "approve", "summary": "So.", "findings": [{"text": "a", "line": 1, "severity": "major"}]}))
def test_a_verdict(text):
    with suppress(IcodeError):
        verdict = read_verdict(text, {})
        assert are_clean(verdict.summary, *(each.text + each.path for each in verdict.findings))
        assert not (verdict.approved and any(each.severity == "blocking" for each in verdict.findings))


@given(damaged("# A\n\n> *a* [b](c.md) <http://d> ![e](f.png)\n\n| g |\n|:-|\n| `h` |\n\n3. [i]\n\n[i]: javascript:j"))
def test_markdown(text):
    def check(nodes):
        for tag, attributes, children in (node for node in nodes if not isinstance(node, str)):
            assert tag not in ("script", "iframe", "style", "")
            assert attributes.keys() <= {"href", "path", "alt", "start", "style", "tabindex"}
            assert attributes.get("href", "http://").lower().startswith(("http://", "https://"))
            assert ".." not in attributes.get("path", "").split("/")
            check(children)

    check(prose.parse(text, "docs"))


# Terminals

SEQUENCES = "\x1b]4;1;rgb:1/2/3;2;?\x07\x1b]104;1\x1b\\\x1b]8;id=a;b\x07c", "\x1bP$qm\x1b\\\x1b[38:2::1:2:3m\x1b[?1;2$p"


@given(damaged(*SEQUENCES))
@example("\x1b]" + "0" * 60_000 + "x\x07")
def test_what_a_program_prints(text):
    terminal = Emulator(20, 5)
    terminal.feed(as_bytes(text))
    assert [each.data for each in terminal.feed(b"\x18\x1bc\x1b[6n")] == [b"\x1b[1;1R"]
    assert "\x1b" not in harmless(text)


@given(damaged("a\x1b[99;5:1u\x1b[<0;1;2M\x1b[?62;1c\x1b[200~b\x1b[201~\x1b]11;c\x07"))
@example("\x1b[" + "1" * 16_000 + "x")
def test_what_a_viewer_types(text):
    assert set(keys.classify(keys.without_answers(as_bytes(text)))) <= set(vars(Key).values())


# What people write

CONFIG = '[ui]\ntheme = "dark"\nport = 1\n[harness.a]\ncommand = ["a", "{prompt}"]\n[mira]\nprotected_paths = ["a"]\n'


@given(damaged(CONFIG, 'setup = """\na\nb"""\ncopy = [".env"]\nbase = "main"\nsubmodules = false\n'))
@example("a." * 32_000 + "a = 1")
@example("#a\n" * 20_000 + "a = 1")
@example("".join(f"k{number} = 1\n" for number in range(6000)))
def test_settings_and_recipes_take_every_value_or_warn(text):
    config = settings.parse(text, settings.Config())
    for values, warnings in (config.values, config.warnings), recipe.parse(text):
        assert warnings or values == leaves(tomllib.loads(text))


@given(
    st.sampled_from([*settings.KEYS, "harness.a.command"]), damaged("1", "on", "a 'b c'", '["a"]', "(a)", "1:00-2:00")
)
@example("editor.command", "[" * 5000)
def test_a_setting_that_is_taken_is_read_back(key, typed):
    with suppress(IcodeError):
        config = settings.parse(settings.with_setting(CONFIG, key, typed), settings.Config())
        assert (config.get(key), config.warnings) == (settings.find_key(key).rule.typed(key, typed), ())


@given(
    as_json({"servers": {"a": {"command": "a", "args": ["${B:-c}"], "env": {"D": 1}}, "e": {"url": "http://f?g=h"}}})
)
@example(json.dumps({"servers": {"a": {"url": "http://" + "${a:-" * 150_000}}}))
def test_a_file_of_mcp_servers(text):
    with suppress(IcodeError):
        found, skipped = mcp_rules.read_file(text)
        assert are_clean(*(mcp_rules.listed(*each).name for each in found.items()), *(it.name for it in skipped))


@given(
    st.sampled_from(["once", "daily", "weekdays", "weekly", "every"]),
    damaged("9:30", "2031-03-30 2:30", "2031-01-01T00:00+05:30"),
    st.just("mon") | damaged("mon"),
    st.floats(),
    st.just("Europe/Berlin") | damaged("Asia/Tokyo"),
)
@example("once", "0001-01-01T00:00+05:30", "", 1.0, "UTC")
def test_a_cadence(repeat, at, day, hours, zone):
    with suppress(IcodeError):
        runs = list(islice(timing(Cadence(repeat, at, day, hours), zone, NOW).after(NOW), 3))
        assert runs
        assert [NOW, *runs] == sorted({NOW, *runs})


@given(damaged('cd a; X=b sh $X/{c,d}.sh `pwd`/e ${Y:-f} && for g in **/h[a-z].py; do $(ls) "$g"; done'))
@example("$a" * 2000)
@example("**/" * 1300)
@example("".join(f"a{number}=$a{number + 1}$a{number + 1};" for number in range(200)))
@example("".join(f"cd {number}{'{a,b}' * 7};" for number in range(90)))
def test_the_scripts_that_a_command_names(command):
    assert Names.of(f"./setup.sh\n{command}").among(["setup.sh", "a/" * 30 + "b"])["setup.sh"]


@given(damaged("/a/**/[b-d]*.env\n!e/\n\\#f").filter(lambda text: "\ud83d" not in text))
@example("*a" * 30 + "b")
def test_patterns_of_files_to_copy(text):
    patterns = Patterns.parse([text, ".env"])
    patterns.within("a").lead_into("a" * 100)
    assert patterns.want(".env")


@given(damaged("src/{a,b}/*.py, ./c", "app.py:12:5", "app.py(1, 2)"))
def test_what_is_searched_for(text):
    assert set(Index(["src/app.py"]).find(Wish.of(text).path)) <= {"src/app.py"}
    with suppress(IcodeError):
        assert all(each.startswith(":(glob") for each in grep.pathspecs(Query("a", include=text, exclude=text)))


# What programs write

SHIM = """@ECHO off\r\nSETLOCAL\r\nCALL :find_dp0\r\nIF EXIST "%dp0%\\node.exe" (\r\n SET "_prog=%dp0%\\node.exe"\r
) ELSE (\r\n SET "_prog=node"\r\n)\r\n"%_prog%" "%dp0%\\a.js" %*\r\n"""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    (folder / "node.exe").touch()
    return folder


@given(text=damaged(SHIM))
def test_a_batch_file_never_gets_a_prompt(programs, text):
    (programs / "agent.cmd").write_bytes(as_bytes(text))
    with suppress(OSError):
        argv = shims.resolve(["agent", "a & b"], {"PATH": str(programs)}).argv
        assert (argv[0], argv[-1]) == (str(programs / "node.exe"), "a & b")


@given(damaged("a\n<<<<<<< x:a\nb\n=======\nc\n>>>>>>> y:b\nd\n"), damaged("a\nb\nd\n"))
def test_the_lines_of_a_conflict(merged, own):
    for view in views(as_bytes(merged), "x", "y"):
        assert all(1 <= first <= last <= own.count("\n") + 1 for first, last in view.ranges_in(as_bytes(own)))


@given(damaged("diff --git a/t b/t\n--- a/t\n+++ b/t\n@@ -1 +1 @@\n-def test_a():\n+@pytest.mark.skip\n"))
def test_a_patch(text):
    found = flags(Changes("", None, 0, 0, [], False), Patch(text, False), text, [text])
    assert {flag.kind for flag in found} <= {"deleted_test", "skipped_test"}


@frozen
class CutShort(Git):
    """Git whose listings end early, as they do at the runner's limit."""

    most: int = MAX_OUTPUT

    async def run(self, *arguments, **options):
        cut = {"limit": self.most} if arguments[0] in ("status", "rev-list", "log", "blame") else {}
        return await Git.run(self, *arguments, **options | cut)


def commit_of(author, subject, name, line):
    """For `git fast-import`, which takes what `git commit` would tidy up. Each has one file, and adds a line to it."""
    who = b"%b <a@example.invalid> 1 +0000" % as_bytes(author).translate(None, b"<>\n\0")
    message, text = as_bytes(subject).replace(b"\0", b""), b"".join(b"line %d\n" % each for each in range(line + 9))
    quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(name)).encode()
    return b'commit refs/heads/main\ncommitter %b\ndata %d\n%b\ndeleteall\nM 644 inline "%b"\ndata %d\n%b\n' % (
        *(who, len(message), message),
        *(quoted, len(text), text),
    )


file_names = damaged("R100 a", "# branch.oid b", "filename c").map(
    lambda text: os.fsdecode(b"f" + as_bytes(text).translate(None, b"/\0")[:200])
)


@given(
    people=st.lists(st.tuples(damaged("Ann Bo"), damaged("M\n\nfilename a", "summary b")), min_size=2, max_size=2),
    names=st.lists(file_names, min_size=3, max_size=3, unique=True),
    most=st.integers(0, 600),
    examples=15,
)
def test_gits_status_log_and_blame(tmp_path_factory, people, names, most):
    """Git makes the form, so the damage is in what it quotes, and in where its output ends."""
    folder, (old, new, untracked) = tmp_path_factory.mktemp("repository"), names
    git = CutShort(shutil.which("git"), dict(os.environ), folder)

    async def check():
        await git.run("init", "--initial-branch=main")
        await git.run("fast-import", stdin=commit_of(*people[0], old, 0) + commit_of(*people[1], new, 1))
        await git.run("reset", "--hard")
        for name in new, untracked:
            (folder / name).write_text("changed\n")
        worktree, cut = Worktree(None, None, git), Worktree(None, None, evolve(git, most=most))

        status, commits = await read_status_of(git), await history.log(git, "HEAD")
        assert (status.branch, status.unstaged, status.untracked) == ("main", {new}, [untracked])
        assert [each.parents for each in commits] == [[commits[1].id], []]
        assert status.head == commits[0].id
        revisions = (await past.read_file_history(worktree, new)).revisions
        assert revisions == [Revision(commits[0], new, old), Revision(commits[1], old, None)]
        blame = await past.read_blame(worktree, new)
        assert blame.lines == [Blamed(1, 9, commits[1].id), Blamed(10, 1, commits[0].id)]
        assert {each.id for each in blame.commits} == {each.id for each in commits}

        assert (await read_status_of(cut.git)).changed <= status.changed
        assert await history.log(cut.git, "HEAD") in (commits[:count] for count in range(3))
        listed = await past.read_file_history(cut, new)
        assert listed.revisions == (revisions[: len(listed.revisions)] if listed.more else revisions)
        with suppress(IcodeError):
            assert await past.read_blame(cut, new) == blame

    trio.run(check)


@given(
    as_json([{"name": "a", "status": "COMPLETED", "conclusion": "SUCCESS"}, {"context": "b", "state": "ERROR"}]),
    damaged("2030-01-01T00:00:00.1Z \x1b[31m##[error]No\n", "git@github.com:a/b.git", "https://a@github.com/b/c/"),
)
def test_what_gh_prints(checks, text):
    with suppress(*parsing.UNREADABLE):
        assert are_clean(*(check.name for check in parsing.checks(parsing.rows(checks))))
    assert are_clean(parsing.end_of_log(text))
    name = remotes.repository_of(text, ["github.com"])
    assert name is None or (name.count("/"), name.isascii(), ".." in name.split("/")) == (2, True, False)


pieces = st.tuples(st.integers(0, 8), st.integers(0, 2), st.binary(max_size=9), st.sampled_from([0, 0, 0, 1, 2**31]))


@given(st.lists(pieces, max_size=6), st.booleans())
def test_the_relays_pipe_is_only_ever_lost(pieces, accepts):
    async def feed():
        near, far = trio.testing.memory_stream_pair()
        mux = Mux(near, (lambda *_: None) if accepts else None)
        mux.open("a")
        for kind, number, body, more in pieces:
            await far.send_all(struct.pack("!BII", kind, number, len(body) + more) + body)
        await far.send_eof()
        await mux.run()
        return mux.lost

    assert trio.run(feed) in ("was closed", "carried something that is not iCode's")
