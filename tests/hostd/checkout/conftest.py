from pathlib import Path

import pytest

from hostd.checkout.service import Checkouts
from hostd.machine.service import Machine
from protocol.checkout import Checkout, CheckoutChanges, CreateCheckout, PlanCheckout
from protocol.errors import IcodeError
from protocol.framing import Frame
from protocol.messages import to_json


class Target:
    """The handlers, with a check that each answer fits a frame."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.handlers = Checkouts(Machine()).handlers

    async def ask(self, request):
        result = await self.handlers[type(request)](request)
        Frame({"id": 1, "result": to_json(result)}).encode()
        return result

    async def refusal(self, request):
        with pytest.raises(IcodeError) as caught:
            await self.ask(request)
        assert caught.value.remedy
        return caught.value

    async def plan(self, repo, name="one", base=None):
        start = await self.ask(PlanCheckout(str(repo), f"icode/{name}", base))
        path = self.sandbox.profile.worktrees / name
        return Checkout(f"chk_{name}", str(repo), str(path), f"icode/{name}", start)

    async def checkout(self, repo, name="one", base=None):
        """The new checkout and its path."""
        checkout = await self.plan(repo, name, base)
        await self.ask(CreateCheckout(checkout))
        return checkout, Path(checkout.path)

    async def files(self, checkout):
        changes = await self.ask(CheckoutChanges(checkout))
        return {file.path: (file.status, file.added, file.removed) for file in changes.files}


@pytest.fixture
def target(sandbox):
    return Target(sandbox)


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
