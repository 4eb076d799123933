import os
import stat
import time
import zlib
from pathlib import Path

import pytest
import trio

from hostd.checkout.service import Checkouts
from hostd.machine.service import Machine
from protocol.changes import BASE, Subject
from protocol.checkout import Checkout, CreateCheckout, PlanCheckout
from protocol.checkout_review import CheckoutChanges, CheckoutDiff, CheckoutStatus, CheckoutStep, FetchForMove
from protocol.checkpoints import RewindCheckout, TakeCheckpoint
from protocol.errors import IcodeError
from protocol.framing import Frame
from protocol.messages import pack, to_json
from protocol.steps import Move
from tests.support.guests import KINDS
from tests.support.requirements import program
from wsl_relay import calls
from wsl_relay.link import open_link
from wsl_relay.mux import Mux

SAMPLE = 10
LOCAL_ONLY = {"monkeypatch", "nothing_left"}  # fixtures that patch the handlers, or would take a relay for a leftover
BIG = b"\0large\n" * 1000


class Target:
    """The handlers, with a check that each answer fits a frame."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.trash = str(sandbox.profile.home / "trash")
        self.handlers = Checkouts(Machine()).handlers

    async def ask(self, request):
        result = await self.handlers[type(request)](request)
        Frame({"id": 1, "result": to_json(result)}).encode()
        return result

    async def items(self, subscription):
        found = []

        async def take(item):
            pack(item, 1).encode()
            found.append(item)

        await self.handlers[type(subscription)](subscription, take)
        return found

    async def refusal(self, request):
        with pytest.raises(IcodeError) as caught:
            await self.ask(request)
        assert caught.value.remedy
        return caught.value

    async def plan(self, repo, name="one", base=None):
        start = await self.ask(PlanCheckout(str(repo), f"icode/{name}", base))
        path = self.sandbox.profile.home / "worktrees" / name
        return Checkout(f"chk_{name}", str(repo), str(path), f"icode/{name}", start)

    async def checkout(self, repo, name="one", base=None):
        """The new checkout and its path."""
        checkout = await self.plan(repo, name, base)
        await self.ask(CreateCheckout(checkout))
        return checkout, Path(checkout.path)

    async def take(self, checkout, prompt=None):
        return await self.ask(TakeCheckpoint(checkout, "turn", prompt))

    async def rewind(self, checkout, checkpoint, seen=()):
        return await self.ask(RewindCheckout(checkout, checkpoint.id, self.trash, list(seen)))

    async def diff(self, checkout, path, old_path=None, scope=BASE, unfold=False):
        return await self.ask(CheckoutDiff(checkout, Subject(path, old_path, scope), unfold))

    async def texts(self, checkout, path, old_path=None, scope=BASE):
        diff = await self.diff(checkout, path, old_path, scope)
        return diff.before, diff.after

    async def status(self, checkout):
        return await self.ask(CheckoutStatus(checkout))

    async def areas(self, checkout):
        """Those that hold anything, with each file's status."""
        status = await self.status(checkout)
        areas = {name: getattr(status, name) for name in ("conflicts", "staged", "unstaged", "untracked")}
        return {name: {file.path: file.status for file in files} for name, files in areas.items() if files}

    async def step(self, checkout, step, strategy="merge"):
        if isinstance(step, Move):
            await self.ask(FetchForMove(checkout, step))
        return await self.ask(CheckoutStep(checkout, step, self.trash, strategy))

    async def refused(self, checkout, step):
        with pytest.raises(IcodeError) as caught:
            await self.step(checkout, step)
        assert caught.value.remedy
        return caught.value

    async def files(self, checkout, scope=BASE):
        changes = await self.ask(CheckoutChanges(checkout, scope))
        return {file.path: (file.status, file.added, file.removed) for file in changes.files}


def pytest_generate_tests(metafunc):
    """These tests are the contract of a target. One in SAMPLE also runs over each link, or all with --every-link."""
    if "target" not in metafunc.fixturenames:
        return
    links = []
    if not (LOCAL_ONLY & {*metafunc.fixturenames} or metafunc.definition.get_closest_marker("local_only")):
        lot = zlib.crc32(metafunc.function.__name__.encode()) % SAMPLE
        links = [kind for place, kind in enumerate(KINDS) if place == lot or metafunc.config.option.every_link]
    over_links = [pytest.param(kind, marks=pytest.mark.slow) for kind in links]
    metafunc.parametrize("link", ["local", *over_links])


@pytest.fixture(scope="session")
def guests_data(tmp_path_factory):
    """So that iCode is installed only once."""
    return tmp_path_factory.mktemp("guests")


@pytest.fixture
async def target(sandbox, link, guests, guests_data, nursery):
    made, starting, muxes = Target(sandbox), trio.Lock(), []

    async def keep_link(task_status):
        guest = guests(link, XDG_DATA_HOME=str(guests_data))
        async with open_link(guest.name, guest.launcher(), "contract", print) as opened:
            task_status.started(mux := Mux(opened.pipe))
            await mux.run()

    async def over_link(request, emit=None):
        async with starting:  # as late as a local handler would read the environment
            muxes[:] = muxes or [await nursery.start(keep_link)]
        return await (calls.subscribe(muxes[0], request, emit) if emit else calls.call(muxes[0], request))

    if link != "local":
        made.handlers = dict.fromkeys(made.handlers, over_link)
    return made


@pytest.fixture
def repo(sandbox):
    return sandbox.repo(files={"a.txt": "one\ntwo\nthree\n", "src/b.py": "b = 1\n", ".gitignore": "build/\n*.log\n"})


@pytest.fixture
def hook(sandbox, repo):
    def install(name, script):
        (repo / ".git/hooks" / name).symlink_to(sandbox.script(f"hook-{name}", script))

    return install


@pytest.fixture
def commit_file(sandbox):
    def commit(folder, name, text):
        (folder / name).write_text(text)
        sandbox.git(folder, "add", name)
        sandbox.git(folder, "commit", "-m", f"Write {name}")
        return sandbox.git(folder, "rev-parse", "HEAD")

    return commit


@pytest.fixture
def write():
    def write(folder, files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def state(sandbox):
    """All that a checkpoint promises to bring back, and the ignored files too."""

    def on_disk(path):
        if path.is_symlink():
            return os.readlink(path)
        return path.read_bytes(), oct(stat.S_IMODE(path.stat().st_mode))

    def state(folder):
        paths = (path for path in folder.rglob("*") if ".git" not in path.relative_to(folder).parts)
        intents = "diff", "--cached", "--name-status", "--no-renames"  # which hides an intent to add
        return {
            "files": {
                str(path.relative_to(folder)): on_disk(path) for path in paths if path.is_symlink() or path.is_file()
            },
            "index": sandbox.git(folder, "ls-files", "--stage", "-v").splitlines(),
            "staged": sandbox.git(folder, *intents),
            "head": sandbox.git(folder, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD"),
        }

    return state


@pytest.fixture
def days_pass(monkeypatch):
    def advance(days):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + days * 86400)

    return advance


@pytest.fixture
async def with_submodule(sandbox, target, repo):
    """A checkout and its path, with the submodule `lib` checked out."""
    sandbox.git(repo, "config", "--global", "protocol.file.allow", "always")
    library = sandbox.repo("library", {"lib.py": "one\n", ".gitignore": "*.db\n"})
    sandbox.git(repo, "submodule", "add", library, "lib")
    sandbox.git(repo, "commit", "-m", "Add the library")
    checkout, path = await target.checkout(repo)
    sandbox.git(path, "submodule", "update", "--init")
    return checkout, path


@pytest.fixture
def lfs(sandbox):
    """A repository with a file in LFS."""
    (sandbox.bin / "git-lfs").symlink_to(program("git-lfs", install="git-lfs on PATH"))
    sandbox.git(sandbox.home, "lfs", "install", "--skip-repo")
    return sandbox.repo("lfs", {"art/.gitattributes": "*.bin filter=lfs -text\n", "art/big é.bin": BIG})
