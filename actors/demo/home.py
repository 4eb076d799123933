"""The demo's folder, which is the home of a made-up user. All that its core starts lives there, and knows no other."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from attrs import frozen

from actors.harnesses.scripted import PROGRAM
from protocol.endpoint import make_private_folder
from protocol.profile import Profile

# Nothing that names a file of settings, a login, a display or a desktop's bus.
KEPT = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT"),
)
GITCONFIG = "[user]\nname = iCode demo\nemail = demo@example.invalid\n[init]\ndefaultBranch = main\n"
SETTINGS = "[tasks]\nslots = 6\napprove_plans = true\n\n[notifications]\ndesktop = false\n"


@frozen
class Home:
    path: Path

    @property
    def profile(self) -> Profile:
        return Profile(self.path / "profile")

    @property
    def _bin(self) -> Path:
        return self.path / "bin"

    def repository(self, name: str) -> Path:
        return self.path / "code" / name

    def furnish(self) -> None:
        for folder in (self._bin, self.path / "tmp"):
            make_private_folder(folder)
        self.profile.config.write_text(SETTINGS)
        (self.path / ".gitconfig").write_text(GITCONFIG)
        # /etc/profile may reset PATH.
        rc = f"export PATH={shlex.quote(str(self._bin))}:\"$PATH\" PS1='demo$ '\n"
        for name in (".profile", ".bashrc"):
            (self.path / name).write_text(rc, encoding="utf-8")
        self._install("python")
        self._install(PROGRAM, "-P", "-m", "actors.demo.agent")

    def enter(self) -> None:
        """Replaces this process's environment."""
        kept = {name: os.environ[name] for name in KEPT if name in os.environ}
        os.environ.clear()
        os.environ.update(
            kept,
            **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(self.path)),
            # Or tmux in a demo's shell could start the person's own server, which would end with the demo.
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP", "TMUX_TMPDIR"), str(self.path / "tmp")),
            PATH=os.pathsep.join([str(self._bin), *os.get_exec_path(kept)]),
            ICODE_HOME=str(self.profile.home),
            GIT_CONFIG_NOSYSTEM="1",
        )
        if sys.platform != "win32":
            os.environ["SHELL"] = shutil.which("bash") or "/bin/sh"

    def _install(self, name: str, *arguments: str) -> None:
        """A program that runs our Python. Windows needs the script too, for Git's bash."""
        script = self._bin / name
        script.write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.join([sys.executable, *arguments])} "$@"\n'))
        script.chmod(0o700)
        if sys.platform == "win32":
            script.with_suffix(".cmd").write_text(f'@"{sys.executable}" {" ".join(arguments)} %*\n', encoding="utf-8")


def enter_if_demo(profile: Profile) -> None:
    """For a process that the interface, or the person's own shell, may have started."""
    if profile.is_demo:
        Home(profile.home.parent).enter()
