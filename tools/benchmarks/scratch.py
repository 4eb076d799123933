"""A throwaway user, so that a benchmark neither reads nor touches the person's profile and settings."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from protocol.endpoint import Endpoint
from protocol.profile import Profile

GITCONFIG = "[user]\nname = Benchmark\nemail = benchmark@example.invalid\n[init]\ndefaultBranch = main\n"


@contextmanager
def scratch_profile() -> Iterator[Profile]:
    """Replaces this process's environment. The profile's parent folder is HOME, and goes at the end."""
    with tempfile.TemporaryDirectory(prefix="icode-bench-") as folder:
        home = Path(folder).resolve()
        (home / ".gitconfig").write_text(GITCONFIG)
        profile = Profile(home / "profile")
        kept = {"PATH": os.environ["PATH"], "SHELL": shutil.which("bash") or "/bin/sh"}
        os.environ.clear()
        os.environ.update(kept, HOME=str(home), ICODE_HOME=str(profile.home), LANG="C.UTF-8", GIT_CONFIG_NOSYSTEM="1")
        try:
            yield profile
        finally:
            for endpoint in (Endpoint.core(profile), Endpoint.host(profile)):
                _end(endpoint)


def _end(endpoint: Endpoint) -> None:
    if (card := endpoint.read_card()) and endpoint.is_held_by(card.pid):
        with suppress(psutil.Error):
            daemon = psutil.Process(card.pid)
            daemon.resume()
            daemon.terminate()
            daemon.wait(15)
