"""The client, with the real gh against the stand-in."""

from datetime import UTC, datetime

import pytest
import trio

from actors.github import gh
from actors.github.gh import GitHub
from hostd.machine.login import read_environment
from protocol.errors import IcodeError
from protocol.forge import Issue
from protocol.machine import Environment

ODD = '--web @/etc/hostname $(touch x) `y` {owner} "é" 日本'


@pytest.fixture
def client(sandbox):
    async def environment():
        return Environment(sandbox.env, "/bin/sh", None)

    return GitHub(environment)


@pytest.fixture
def local(sandbox):
    return sandbox.repo()


@pytest.fixture
def hub(github, local):
    return github.host(local, "acme/shop")


async def refusal(call):
    with pytest.raises(IcodeError) as raised:
        await call
    assert raised.value.remedy
    return raised.value


def numbers(pulls):
    return sorted(pull.number for pull in pulls)


def commit_and_push(sandbox, local, name, remote="origin"):
    (local / name).write_text(name)
    sandbox.git(local, "add", name)
    sandbox.git(local, "commit", "--message", f"Add {name}")
    sandbox.git(local, "push", remote, "HEAD")
    return sandbox.git(local, "rev-parse", "HEAD")


async def test_a_pull_request_is_created_with_its_text_intact_and_follows_its_branch(sandbox, client, hub, local):
    sandbox.setenv(GH_FORCE_TTY=1, CLICOLOR_FORCE=1, GH_DEBUG="api", GH_REPO="other/place", GH_PAGER="false")
    repository = await client.repository_of(sandbox.git(local, "config", "remote.origin.url"))
    sandbox.git(local, "switch", "--create", "cart")
    head, body = commit_and_push(sandbox, local, "a"), f"{ODD}\n\n" * 1000

    pull = await client.create(repository, head="cart", base="main", title=ODD, body=body)
    assert (pull.repository, pull.number, pull.title, pull.url) == (hub.repository, 1, ODD, f"{hub.url}/pull/1")
    assert (pull.state, pull.author, pull.branch, pull.head, pull.base) == ("open", "me", "cart", head, "main")
    assert (pull.head_owner, pull.fork, pull.mergeable, pull.review, pull.ci) == ("acme", False, "yes", "none", "none")
    assert await client.body(repository, 1) == body
    again = await refusal(client.create(repository, head="cart", base="main", title="Again", body=""))
    assert (again.code, "already exists" in again.message) == ("GH_FAILED", True)

    head = commit_and_push(sandbox, local, "b")
    hub.push("main", {"b": "theirs"})
    hub.review(1, "CHANGES_REQUESTED", "No.")
    later = await client.pull(repository, 1)
    assert (later.head, later.mergeable, later.review) == (head, "conflicts", "changes_requested")
    assert later.updated_at > pull.updated_at
    assert (await refusal(client.merge(repository, 1, "squash", head))).code == "GH_FAILED"
    hub.pulls[1].mergeable, hub.pulls[1].author = "UNKNOWN", None
    later = await client.pull(repository, 1)
    assert (later.mergeable, later.author) == ("unknown", "")
    assert (await client.close(repository, 1)).state == "closed"


async def test_a_pull_request_from_a_fork(sandbox, client, github, hub, local):
    github.host(local, "me/shop", remote="fork")
    sandbox.git(local, "switch", "--create", "cart")
    commit_and_push(sandbox, local, "a", "fork")
    pull = await client.create(hub.repository, head="me:cart", base="main", title="Cart", body="")
    assert (pull.fork, pull.head_owner, pull.branch, hub.has("cart")) == (True, "me", "cart", False)
    head = commit_and_push(sandbox, local, "b", "fork")
    assert sandbox.git(local, "ls-remote", "origin", "refs/pull/1/head").split()[0] == head


async def test_a_branch_finds_only_its_owners_open_pull_request_even_if_it_is_a_number(client, hub):
    hub.open_pull("other")
    hub.close(hub.open_pull("1").number)
    hub.open_pull("1", author="stranger", fork=True)
    assert await client.open_for_branch(hub.repository, "1", "acme") is None
    ours = hub.open_pull("1")
    hub.open_pull("1", author="latecomer", fork=True)
    assert (await client.open_for_branch(hub.repository, "1", "Acme")).number == ours.number


async def test_lists_are_paged_to_their_end(client, hub):
    own = [hub.open_pull("many") for _ in range(102)]
    hub.close(own.pop().number)
    hub.open_pull("many", author="ann", reviewers=["bob"])
    direct = hub.open_pull("many", author="ann", reviewers=["me"], teams=["web"])
    by_team = hub.open_pull("many", author="ann", teams=["web"], draft=True)
    assert numbers(await client.mine(hub.repository)) == numbers(own)
    waiting = {pull.number: (pull.reviewers, pull.draft) for pull in await client.awaiting_my_review(hub.repository)}
    assert waiting == {direct.number: (["me"], False), by_team.number: ([], True)}


async def test_a_search_follows_a_renamed_repository_and_reports_a_hidden_one(client, github, hub):
    hub.open_pull("cart")
    github.hubs["acme/old"] = hub
    [pull] = await client.mine("github.localhost/acme/old")
    assert pull.repository == "github.localhost/acme/old"
    assert (await refusal(client.mine("github.localhost/acme/hidden"))).code == "GH_NOT_FOUND"


async def test_checks_of_both_kinds_and_their_reruns(client, hub):
    check, status = hub.check, hub.status
    cases = [
        ([], "none"),
        ([check("a", "passed"), check("b", "SKIPPED"), check("c", "NEUTRAL"), status("d", "passed")], "passed"),
        ([check("a", "passed"), status("a", "pending")], "pending"),
        ([check("a", "pending"), status("b", "ERROR")], "failed"),
        ([check("a", "CANCELLED")], "failed"),
        ([check("a", "NEWLY_INVENTED")], "failed"),
        ([status("a", "NEWLY_INVENTED")], "pending"),
        ([check("a", "failed"), check("a", "passed")][::-1], "passed"),
        ([check("a", "passed"), check("a", "failed")], "failed"),
        ([check("a", "QUEUED"), check("a", "passed")], "pending"),
        ([check("a", "failed", workflow="Lint"), check("a", "passed")], "failed"),
        ([*(check(f"job {n}", "passed") for n in range(100)), check("last", "failed")], "failed"),
    ]
    for checks, _ in cases:
        hub.open_pull("cart").checks = checks
    pulls = sorted(await client.mine(hub.repository), key=lambda pull: pull.number)
    assert [pull.ci for pull in pulls] == [ci for _, ci in cases]
    assert [len(pull.checks) for pull in pulls[-5:]] == [1, 1, 1, 2, 101]


@pytest.mark.parametrize(
    ("method", "subjects"),
    [("squash", ["Cart (#1)"]), ("merge", ["Merge pull request #1"]), ("rebase", ["Two", "One"])],
)
async def test_merging_is_pinned_to_the_head_and_keeps_the_branch(client, hub, method, subjects):
    seen = hub.push("cart", {"a": "1"}, "One")
    hub.open_pull("cart", title="Cart")
    head, before = hub.push("cart", {"a": "2"}, "Two"), hub.push("main", {"b": "1"})
    assert "Head branch was modified" in (await refusal(client.merge(hub.repository, 1, method, seen))).message
    assert "full id" in (await refusal(client.merge(hub.repository, 1, method, ""))).message
    assert hub.git("rev-parse", "main") == before

    assert (await client.merge(hub.repository, 1, method, head)).state == "merged"
    assert hub.git("log", "--first-parent", "--format=%s", f"{before}..main").split("\n") == subjects
    assert (hub.git("show", "main:a"), hub.has("cart")) == ("2", True)
    assert (await refusal(client.close(hub.repository, 1))).code == "GH_FAILED"


async def test_queued_is_not_merged(client, hub):
    hub.merge_queue = True
    pull = hub.open_pull("cart")
    assert (await client.merge(hub.repository, 1, "squash", pull.head)).state == "open"
    assert (pull.queued, hub.has("cart")) == ("squash", True)
    hub.merge(1)
    assert (await client.pull(hub.repository, 1)).state == "merged"


async def test_a_review_is_of_the_commit_that_was_read(client, hub):
    pull = hub.open_pull("cart", author="ann", reviewers=["me", "bob"])
    read, newer = pull.head, hub.push("cart", {"a": "later"})
    await client.review(hub.repository, 1, approve=False, body=ODD, commit=read)
    await client.review(hub.repository, 1, approve=True, body="", commit=newer)
    given = [(review.state, review.body, review.commit) for review in pull.reviews]
    assert given == [("CHANGES_REQUESTED", ODD, read), ("APPROVED", "", newer)]
    assert await client.awaiting_my_review(hub.repository) == []

    own = hub.open_pull("mine")
    refused = await refusal(client.review(hub.repository, 2, approve=True, body="", commit=own.head))
    assert "your own pull request" in refused.message


async def test_comments_of_all_kinds_come_oldest_first(client, hub):
    hub.open_pull("cart")
    assert await client.comments(hub.repository, 1) == []
    review = hub.review(1, "CHANGES_REQUESTED", "See below.")
    outdated = hub.comment(1, "Rename it.", path="a.py", line=3, review=review)
    outdated |= {"line": None, "id": review.id}
    hub.comment(1, "Buy \x1b[2Jnow", author=None, association="CONTRIBUTOR")["id"] = review.id
    hub.review(1, "APPROVED")
    hub.comment(1, "Unsent too", path="a.py", line=1, review=hub.review(1, "PENDING", "Unsent", author="me"))
    for n in range(101):
        hub.comment(1, f"Remark {n}")

    comments = await client.comments(hub.repository, 1)
    assert [(c.author, c.trusted, c.path, c.line) for c in comments[:3]] == [
        ("colleague", True, "", None),
        ("colleague", True, "a.py", 3),
        ("", False, "", None),
    ]
    assert [c.text for c in comments[:2] + comments[3:]] == ["See below.", "Rename it."] + [
        f"Remark {n}" for n in range(101)
    ]
    assert "\x1b" not in comments[2].text
    assert len({comment.id for comment in comments}) == 104


async def test_the_log_of_a_failed_job_ends_at_its_error(client, github, hub):
    log = "noise\n" * 50_000 + "\x1b[31mFAILED test_total\x1b[0m\n##[error]Exit code 1.\n" + "Cleaning up\n" * 300
    checks = [hub.check("a", "failed", log=log), hub.check("expired", "failed"), hub.status("legacy", "failed")]
    hub.open_pull("cart").checks = checks
    job, *without = (await client.pull(hub.repository, 1)).checks
    assert await client.failure_log(hub.repository, job) == "noise\n" * 198 + "FAILED test_total\n##[error]Exit code 1."
    assert [await client.failure_log(hub.repository, check) for check in without] == ["", ""]
    github.failing = "502"
    assert (await refusal(client.failure_log(hub.repository, job))).code == "GH_FAILED"


async def test_issues_and_what_is_not_there(client, hub):
    hub.open_pull("cart")
    hub.issue(4, "Totals are wrong", "By a cent.", ["bug"])
    url = f"{hub.url}/issues/4"
    assert await client.issue(hub.repository, 4) == Issue(hub.repository, 4, "Totals are wrong", url, "open", ["bug"])
    assert [await client.body(hub.repository, number) for number in (4, 1)] == ["By a cent.", ""]
    for ask, number in [(client.issue, 1), (client.issue, 9), (client.pull, 4), (client.comments, 9)]:
        assert (await refusal(ask(hub.repository, number))).code == "GH_NOT_FOUND"
    assert "HOST/OWNER/NAME" in (await refusal(client.issue("github.localhost/../user", 1))).remedy


@pytest.mark.parametrize(
    ("failing", "code", "quote"),
    [("401", "GH_SIGNED_OUT", "401"), ("rate limit", "GH_LIMITED", "rate limit"), ("502", "GH_FAILED", "502")],
)
async def test_a_failure_is_never_an_empty_answer(client, github, hub, failing, code, quote):
    hub.open_pull("cart")
    await client.mine(hub.repository)
    github.failing = failing
    for ask, *more in [(client.mine,), (client.pull, 1), (client.comments, 1), (client.open_for_branch, "a", "acme")]:
        error = await refusal(ask(hub.repository, *more))
        assert (error.code, quote in error.message) == (code, True)


async def test_the_login_is_asked_for_once_until_the_user_signs_out(sandbox, client, github, hub):
    assert [await client.login(name) for name in (hub.repository, "github.localhost/a/b")] == ["me", "me"]
    assert github.calls == ["GET /user"]
    (sandbox.home / ".config/gh/hosts.yml").unlink()
    assert (await refusal(client.pull(hub.repository, 1))).code == "GH_SIGNED_OUT"
    assert "gh auth login --hostname github.localhost" in (await refusal(client.login(hub.repository))).remedy


async def test_the_login_environment_is_all_that_a_core_needs(hub):
    hub.ci = "failed"
    hub.open_pull("cart")
    client = GitHub(read_environment)
    [pull] = await client.mine(hub.repository)
    assert await client.failure_log(hub.repository, *pull.checks) == hub.ci_log


async def test_a_slow_list_is_dated_from_its_start(client, github, hub):
    hub.open_pull("cart")
    hold, lists = github.hold(), []

    async def ask():
        lists.append(await client.mine(hub.repository))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(ask)
        await trio.to_thread.run_sync(hold.wait)
        held_at = datetime.now(UTC)
        closed = await client.close(hub.repository, 1)
        hold.release()
    [[stale]] = lists
    assert stale.state == "open"
    assert stale.asked_at < held_at < closed.asked_at


async def test_a_call_that_hangs_is_ended(client, github, hub, monkeypatch):
    monkeypatch.setattr(gh, "SECONDS", 0.3)
    github.hold("GET /user")
    assert "did not finish" in (await refusal(client.login(hub.repository))).message


async def test_without_gh_or_with_one_that_talks_nonsense(sandbox, client):
    repository = "github.localhost/acme/shop"
    assert not await client.installed()
    assert (await refusal(client.pull(repository, 1))).code == "GH_MISSING"
    for output in ("", "null", "{}", "[{}]", "[] <html>"):
        sandbox.script("gh", f"echo '{output}'")
        for ask, *more in [(client.pull, 1), (client.comments, 1), (client.open_for_branch, "a", "b"), (client.mine,)]:
            assert "could not be read" in (await refusal(ask(repository, *more))).message
    assert await client.installed()


async def test_remotes_on_the_hosts_that_gh_knows(sandbox, client):
    (sandbox.home / "gh").mkdir()
    (sandbox.home / "gh/hosts.yml").write_text('git.corp.test:\n    user: me\n"quoted.test":\n    user: me\n')
    sandbox.setenv(XDG_CONFIG_HOME=sandbox.home, GH_HOST="Env.test")
    expected = {
        "https://github.com/acme/shop": "github.com/acme/shop",
        "http://me:secret@GitHub.com:80/Acme/shop.js.git/": "github.com/Acme/shop.js",
        "ssh://git@ssh.github.com:443/acme/.github.git": "github.com/acme/.github",
        "git@github.com:acme/shop.git": "github.com/acme/shop",
        "git.corp.test:/acme/shop/": "git.corp.test/acme/shop",
        "https://quoted.test:8443/acme/shop": "quoted.test/acme/shop",
        "ssh://env.test/acme/shop": "env.test/acme/shop",
        "https://gitlab.test/acme/shop": None,
        "https://github.com.other.test/acme/shop": None,
        "https://github.com@other.test/acme/shop": None,
        "https://github.com/acme/shop/pull/1": None,
        "https://github.com/../shop": None,
        "user:acme/shop": None,
        "/srv/github.com/acme/shop": None,
        "": None,
    }
    assert {url: await client.repository_of(url) for url in expected} == expected
