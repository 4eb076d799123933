import http.server
import threading

import pytest
import trio

from hostd.checkout import fetching
from protocol.checkout import Base, FetchBase


@pytest.fixture
def clone(sandbox, repo):
    sandbox.git(sandbox.root, "clone", repo, "clone")
    return sandbox.root / "clone"


def refs(sandbox, repo):
    return dict(line.split()[::-2] for line in sandbox.git(repo, "for-each-ref").splitlines())


@pytest.mark.parametrize("base", ["origin/main", "refs/remotes/origin/main", "origin", "origin/HEAD", "@{upstream}"])
async def test_only_the_base_is_fetched(sandbox, target, repo, clone, commit_file, base):
    before, newest = refs(sandbox, clone), commit_file(repo, "c", "c")
    sandbox.git(repo, "branch", "other")
    sandbox.git(repo, "tag", "v1")
    assert await target.ask(FetchBase(str(clone), base)) is None
    assert (await target.plan(clone, base=base)).base == Base(newest, "refs/remotes/origin/main")
    assert refs(sandbox, clone) == before | {"refs/remotes/origin/main": newest, "refs/remotes/origin/HEAD": newest}
    assert not (clone / ".git/FETCH_HEAD").exists()


async def test_a_branch_that_is_new_mapped_or_rewritten_is_fetched(sandbox, target, repo, clone, commit_file):
    sandbox.git(repo, "commit", "--amend", "-m", "Rewritten")
    for ref in ("refs/heads/fix/new", "refs/pull/7/head"):
        sandbox.git(repo, "update-ref", ref, "HEAD")
    sandbox.git(clone, "remote", "set-branches", "origin", "main")
    sandbox.git(clone, "config", "--add", "remote.origin.fetch", "+refs/pull/*/head:refs/remotes/origin/pr/*")
    for base in ("origin/main", "origin/fix/new", "origin/pr/7"):
        assert await target.ask(FetchBase(str(clone), base)) is None
        assert sandbox.git(clone, "log", "--format=%s", base) == "Rewritten"


async def test_other_bases_fetch_nothing(sandbox, target, repo, clone, commit_file):
    sandbox.git(clone, "branch", "origin/local")
    sandbox.git(clone, "tag", "v1")
    commit_file(repo, "c", "c")
    before = refs(sandbox, clone)
    for base in ("main", "origin/local", "v1", "HEAD", "origin/main~0", "origin/*", "origin/a:b", "--all", "no/such"):
        assert await target.ask(FetchBase(str(clone), base)) is None, base
    assert refs(sandbox, clone) == before


async def test_a_failed_fetch_leaves_the_last_known_commit(sandbox, target, repo, clone):
    error = await target.refusal(FetchBase(str(clone), "origin/none"))
    assert (error.code, "couldn't find remote ref" in error.message) == ("BASE_NOT_FOUND", True)
    repo.rename(sandbox.root / "moved")
    notice = await target.ask(FetchBase(str(clone), "origin/main"))
    assert f"last known commit, {sandbox.git(clone, 'rev-parse', 'origin/main')[:10]}" in notice
    assert "does not appear to be a git repository" in notice


async def test_a_remote_that_hangs_is_given_up_once_for_all_who_wait(sandbox, target, clone, monkeypatch):
    sandbox.git(clone, "config", "remote.origin.uploadpack", str(sandbox.script("hang", "echo >> ~/tries; sleep 600")))
    monkeypatch.setattr(fetching, "FETCH_SECONDS", 2)
    notices = []

    async def fetch():
        notices.append(await target.ask(FetchBase(str(clone), "origin/main")))

    async with trio.open_nursery() as nursery:
        for _ in range(3):
            nursery.start_soon(fetch)
    assert ["did not finish in 2 s" in notice for notice in notices] == [True] * 3
    assert (sandbox.home / "tries").read_text() == "\n"
    assert sandbox.processes() == []


async def test_nobody_is_asked_for_a_password(sandbox, target, clone):
    class WantsPassword(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    dialog = sandbox.script("dialog", "touch ~/asked")
    sandbox.setenv(GIT_ASKPASS=dialog, SSH_ASKPASS=dialog)
    sandbox.git(clone, "config", "core.askPass", dialog)
    with http.server.HTTPServer(("127.0.0.1", 0), WantsPassword) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sandbox.git(clone, "remote", "set-url", "origin", f"http://127.0.0.1:{server.server_port}/repo")
        notice = await target.ask(FetchBase(str(clone), "origin/main"))
        server.shutdown()
    assert "could not read Username" in notice
    assert not (sandbox.home / "asked").exists()


async def test_eight_at_once_from_a_remote_branch(sandbox, target, repo, clone, commit_file):
    newest = commit_file(repo, "c", "c")

    async def start(name):
        assert await target.ask(FetchBase(str(clone), "origin/main")) is None
        await target.checkout(clone, name, "origin/main")

    async with trio.open_nursery() as nursery:
        for number in range(8):
            nursery.start_soon(start, str(number))
    branches = sandbox.git(clone, "branch", "--list", "icode/*", "--format=%(objectname) %(worktreepath)")
    assert branches.splitlines() == [f"{newest} {sandbox.profile.home}/worktrees/{number}" for number in range(8)]
