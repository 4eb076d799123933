"""The faults. Each returns once it is over."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.sandbox import eventually

MINUTE, HOUR, DAY = 60, 3600, 86_400
PAGE = 4096


class Faults:
    def __init__(self, scene, window, ledger, chance, projects, spared):
        self._scene, self._window, self._ledger, self._chance = scene, window, ledger, chance
        self._git_folders = [Path(project.path, ".git") for project in projects]
        self._spared = Path(spared)  # a worktree

    def kill_interface(self):
        self._window.kill()
        self._window.start()

    def kill_core(self):
        self._scene.sandbox.kill("core")

    def kill_host(self):
        self._scene.sandbox.kill("host")

    def stop_interface(self):
        self._stop(self._window.process.pid, self._a_while())

    def stop_core(self):
        self._stop(self._scene.sandbox.pid("core"), self._a_while())

    def stop_host(self):
        self._stop(self._scene.sandbox.pid("host"), self._a_while())

    def fill_disk(self, meanwhile=lambda: None):
        """A little room is left at first, so that a write in the middle of something fails."""
        scene, chance = self._scene, self._chance
        if chance.random() < 0.7:
            scene.empty_the_log()
        scene.fill_disk(leave=chance.choice([0, 2, 8, 32]) * PAGE)
        time.sleep(chance.uniform(0.3, 0.8))
        scene.fill_disk()
        meanwhile()
        time.sleep(chance.uniform(0.3, 0.8))
        scene.free_disk()

    def fill_disk_and_kill_core(self):
        self.fill_disk(self.kill_core)

    def set_clock_forwards(self):
        self._scene.move_clock(self._chance.choice([MINUTE, 2 * HOUR, DAY]))

    def set_clock_back(self):
        self._scene.move_clock(-self._chance.choice([MINUTE, 2 * HOUR, DAY]))

    def delete_worktree(self):
        def worktrees():
            links = self._scene.sandbox.profile.home.glob("worktrees/*/ses_*/.git")
            return sorted(link.parent for link in links if link.parent != self._spared)

        share = self._chance.random()
        found = eventually(worktrees)
        doomed = found[int(share * len(found))]
        self._ledger.deleted.add(str(doomed))
        eventually(lambda: shutil.rmtree(doomed, ignore_errors=True) or not doomed.exists())

    def hold_git_lock(self):
        """One kind of lock, wherever it is free."""
        pattern = self._chance.choice(["index", "worktrees/*/index", "HEAD", "worktrees/*/HEAD", "refs/heads/**/*"])
        files = [path for folder in self._git_folders for path in folder.glob(pattern) if path.is_file()]
        files += [folder / name for folder in self._git_folders for name in ("packed-refs", "config")]
        held = []
        for lock in (Path(f"{file}.lock") for file in files if file.suffix != ".lock"):
            with suppress(FileExistsError, FileNotFoundError):
                lock.touch(exist_ok=False)
                held.append(lock)
        time.sleep(self._chance.uniform(0.5, 2))
        for lock in held:
            lock.unlink(missing_ok=True)

    def _a_while(self):
        """Now and then longer than the core waits for its host."""
        return self._chance.choice([0.3, 0.6, 1, 1, 5])

    def _stop(self, pid, seconds):
        process = psutil.Process(pid)
        process.suspend()
        time.sleep(seconds)
        process.resume()


KINDS = [name for name in vars(Faults) if not name.startswith("_")]
