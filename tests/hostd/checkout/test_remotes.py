"""Pull, push and sync against a repository in a folder."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trio

from protocol.source_control import Upstream
from protocol.steps import Fetch, Pull, Push, Update
from tests.support.sandbox import eventually


@pytest.fixture
def remote(sandbox, repo):
    folder = sandbox.root / "remote.git"
    sandbox.git(repo, "clone", "--bare", repo, folder)
    sandbox.git(repo, "remote", "add", "origin", folder)
    sandbox.git(repo, "fetch")
    return folder


@pytest.fixture
def colleague(sandbox, remote, commit_file):
    def pushes(branch, name):
        folder = sandbox.root / f"clone-{name}"
        sandbox.git(sandbox.root, "clone", "--branch", branch, remote, folder)
        commit = commit_file(folder, name, "theirs\n")
        sandbox.git(folder, "push")
        return commit

    return pushes


@pytest.fixture
async def published(target, repo, remote, commit_file):
    checkout, path = await target.checkout(repo)
    commit_file(path, "first", "x\n")
    assert (await target.step(checkout, Push())).summary == "Published origin/icode/one."
    return checkout, path


async def test_a_push_takes_only_this_branch_whatever_the_config_says(sandbox, target, repo, remote, commit_file):
    checkout, path = await target.checkout(repo, base="origin/main")
    sandbox.git(path, "branch", "--set-upstream-to", "origin/main")
    sandbox.git(repo, "config", "push.default", "upstream")
    sandbox.git(repo, "config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
    main, mine = sandbox.git(remote, "rev-parse", "main"), commit_file(path, "mine", "x\n")
    commit_file(repo, "local", "x\n")
    await target.step(checkout, Push())
    assert sandbox.git(remote, "rev-parse", "main", checkout.branch).split() == [main, mine]
    assert (await target.status(checkout)).upstream == Upstream("origin/icode/one", 0, 0)


async def test_hooks_run_and_their_words_are_shown(target, published, hook, commit_file):
    checkout, path = published
    commit_file(path, "second", "x\n")
    hook("pre-push", 'echo "checked"; test -e allowed')
    error = await target.refused(checkout, Push())
    assert (error.code, "checked" in error.message) == ("PUSH_FAILED", True)
    (path / "allowed").touch()
    assert "checked" in (await target.step(checkout, Push())).output


async def test_a_forced_push_takes_a_lease_on_what_was_shown(sandbox, target, published, remote, colleague):
    checkout, path = published
    theirs = colleague(checkout.branch, "one")
    sandbox.git(path, "commit", "--amend", "-m", "Reworded")
    rejection = await target.refused(checkout, Push())
    assert (rejection.details["theirs"], len(rejection.details["commits"])) == (theirs, 2)
    newer = colleague(checkout.branch, "two")
    sandbox.git(path, "fetch")  # which would renew a lease that names no commit
    assert (await target.refused(checkout, Push(lease=theirs))).details["theirs"] == newer
    assert sandbox.git(remote, "rev-parse", checkout.branch) == newer
    assert "Forced" in (await target.step(checkout, Push(lease=newer))).summary
    assert sandbox.git(remote, "log", "-1", "--format=%s", checkout.branch) == "Reworded"


@pytest.mark.parametrize(
    ("config", "setting", "parents"),
    [(None, "merge", 2), (None, "rebase", 1), ("true", "merge", 1), ("false", "rebase", 2)],
)
async def test_sync_pulls_as_configured_and_pushes(
    sandbox, target, published, remote, colleague, commit_file, config, setting, parents
):
    checkout, path = published
    if config:
        sandbox.git(path, "config", "pull.rebase", config)
    colleague(checkout.branch, "theirs")
    commit_file(path, "mine", "x\n")
    await target.step(checkout, Fetch())
    assert (await target.status(checkout)).upstream == Upstream("origin/icode/one", 1, 1)
    await target.step(checkout, Pull(sync=True), setting)
    status = await target.status(checkout)
    assert (len(status.commits[0].parents), status.head) == (parents, sandbox.git(remote, "rev-parse", checkout.branch))


async def test_a_sync_that_meets_conflicts_pushes_nothing(sandbox, target, published, remote, colleague, commit_file):
    checkout, path = published
    theirs = colleague(checkout.branch, "same")
    commit_file(path, "same", "mine\n")
    assert (await target.step(checkout, Pull(sync=True))).conflicts == ["same"]
    assert sandbox.git(remote, "rev-parse", checkout.branch) == theirs


async def test_an_update_fetches_a_remote_base(target, repo, colleague):
    checkout, path = await target.checkout(repo, base="origin/main")
    colleague("main", "landed")
    await target.step(checkout, Update())
    assert (path / "landed").exists()


async def test_a_missing_or_unclear_remote_is_explained(sandbox, target, repo):
    checkout, _ = await target.checkout(repo)
    assert [(await target.refused(checkout, step)).code for step in (Push(), Pull())] == ["NO_REMOTE", "NO_UPSTREAM"]
    for name in ("a", "b"):
        sandbox.git(repo, "remote", "add", name, sandbox.root / name)
    assert (await target.refused(checkout, Push())).details["remotes"] == ["a", "b"]
    assert (await target.refused(checkout, Push("--mirror"))).code == "NO_REMOTE"


class WantsPassword(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header("WWW-Authenticate", "Basic")
        self.end_headers()

    def log_message(self, *_):
        pass


async def test_a_password_is_never_waited_for(sandbox, target, published):
    checkout, path = published
    sandbox.git(path, "config", "core.askPass", sandbox.script("dialog", "sleep 600"))
    with HTTPServer(("127.0.0.1", 0), WantsPassword) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        sandbox.git(path, "remote", "set-url", "origin", f"http://127.0.0.1:{server.server_port}/repo.git")
        errors = [await target.refused(checkout, step) for step in (Push(), Pull())]
        server.shutdown()
    assert all("could not read Username" in error.message and "no prompt" in error.remedy for error in errors)


async def test_a_push_that_hangs_can_be_cancelled_and_holds_up_no_read(sandbox, target, published):
    checkout, path = published
    sandbox.git(path, "config", "core.sshCommand", sandbox.script("stuck", "exec sleep 612"))
    sandbox.git(path, "remote", "set-url", "origin", "stand-in:repo.git")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(target.step, checkout, Push())
        await trio.to_thread.run_sync(eventually, lambda: sandbox.processes(argument="612"))
        assert (await target.status(checkout)).ahead_of_base == 1
        nursery.cancel_scope.cancel()
    assert not sandbox.processes(argument="612")


async def test_a_single_branch_clone_publishes_and_pulls(sandbox, target, remote, colleague, commit_file):
    sandbox.git(sandbox.root, "clone", "--single-branch", remote, "narrow")
    checkout, path = await target.checkout(sandbox.root / "narrow")
    for name in ("first", "second"):
        commit_file(path, name, "x\n")
        await target.step(checkout, Push())
        assert (await target.status(checkout)).upstream == Upstream("origin/icode/one", 0, 0)
    colleague(checkout.branch, "theirs")
    await target.step(checkout, Pull())
    assert (path / "theirs").exists()


async def test_a_branch_that_was_deleted_on_the_remote_is_no_longer_published(sandbox, target, repo, remote, colleague):
    checkout, _ = await target.checkout(repo, base="origin/main")
    await target.step(checkout, Push())
    sandbox.git(remote, "branch", "-D", checkout.branch)
    colleague("main", "landed")
    assert "was deleted" in (await target.step(checkout, Fetch())).summary
    status = await target.status(checkout)
    assert (status.upstream, status.behind_base) == (None, 1)
    assert (await target.refused(checkout, Pull())).code == "REMOTE_BRANCH_GONE"
