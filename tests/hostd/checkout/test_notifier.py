import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest
import trio

from hostd.checkout import notifier, portable_events
from hostd.checkout.notifier import Notifier
from protocol.errors import IcodeError

linux = pytest.mark.skipif(sys.platform != "linux", reason="inotify")


async def hears(watch, path):
    with trio.fail_after(60):
        while str(path) not in await watch.events():
            pass


@pytest.mark.parametrize("listener", [notifier.Listener, portable_events.Listener], ids=["own", "portable"])
async def test_a_folder_stays_watched_while_anyone_listens(tmp_path, monkeypatch, listener):
    monkeypatch.setattr(notifier, "Listener", listener)
    first, second = (Notifier(tmp_path, [str(tmp_path)]) for _ in range(2))
    with closing(second):
        with closing(first):
            (tmp_path / "one").touch()
            await hears(first, tmp_path / "one")
            await hears(second, tmp_path / "one")
        (tmp_path / "two").touch()
        await hears(second, tmp_path / "two")


async def test_the_portable_listener_tells_only_of_the_folders_that_were_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(notifier, "Listener", portable_events.Listener)
    for folder in ("node_modules/x", "src/deep"):
        (tmp_path / folder).mkdir(parents=True)
    with closing(Notifier(tmp_path, [str(tmp_path), str(tmp_path / "src/deep")])) as watch:
        for file in ("node_modules/x/unwatched", "src/unwatched", "src/deep/watched"):
            (tmp_path / file).touch()
        heard = set()
        with trio.fail_after(60):
            while str(tmp_path / "src/deep/watched") not in heard:
                heard |= await watch.events()
    assert not [path for path in heard if path.endswith("unwatched")]


@linux
async def test_watches_share_one_instance_and_keep_to_their_share(tmp_path):
    def instances():
        found = 0
        for link in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                found += "inotify" in str(link.readlink())
        return found

    (tmp_path / "other").mkdir()
    with closing(Notifier(tmp_path, [str(tmp_path)])):
        before = instances()
        with closing(Notifier(tmp_path, [str(tmp_path)])):
            assert instances() <= before
        with pytest.raises(IcodeError, match="too few inotify watches"):
            Notifier(tmp_path, [str(tmp_path / "other")], share=0)
