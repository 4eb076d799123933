import os
import time

import pytest

from hostd.machine.images import KEPT_BYTES, KEPT_SECONDS, store
from protocol.errors import IcodeError
from protocol.images import MAX_IMAGE, StoreImage

GIF = b"GIF89a"


@pytest.fixture
def folder(sandbox):
    return sandbox.root / "images"


@pytest.mark.parametrize(
    ("start", "suffix"),
    [(b"\x89PNG\r\n\x1a\n", ".png"), (b"\xff\xd8\xff\xe0", ".jpg"), (GIF, ".gif"), (b"RIFF\n\0\0\0WEBP", ".webp")],
)
def test_an_image_is_named_by_its_content_and_private(folder, start, suffix):
    path = store(folder, StoreImage(start))
    assert store(folder, StoreImage(b"rest", str(path))) == path
    assert (path.parent, path.suffix, path.read_bytes()) == (folder, suffix, start + b"rest")
    assert (folder.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)


@pytest.mark.parametrize("content", [b"", b"<svg/>", b"RIFF\0\0\0\0WAVE"])
def test_anything_else_is_refused(folder, content):
    with pytest.raises(IcodeError, match="only PNG"):
        store(folder, StoreImage(content))
    assert not folder.exists()


def test_a_part_cannot_be_added_to_a_file_elsewhere(sandbox, folder):
    (other := sandbox.root / "notes").write_text("mine")
    with pytest.raises(IcodeError, match="could not be stored"):
        store(folder, StoreImage(b"more", str(other)))
    assert other.read_text() == "mine"


def test_an_image_that_grows_past_the_limit_is_removed(folder):
    path = store(folder, StoreImage(GIF))
    os.truncate(path, MAX_IMAGE)
    with pytest.raises(IcodeError, match="at most 20 MiB"):
        store(folder, StoreImage(b"x", str(path)))
    assert not path.exists()


def stored(folder, age, size):
    path = store(folder, StoreImage(GIF))
    os.truncate(path, size)
    os.utime(path, (time.time() - age,) * 2)
    return path


def test_a_new_image_removes_those_older_than_a_week(folder):
    recent, _ = stored(folder, KEPT_SECONDS - 60, 10), stored(folder, KEPT_SECONDS + 60, 10)
    assert {store(folder, StoreImage(GIF)), recent} == set(folder.iterdir())


def test_the_oldest_images_make_room(folder):
    paths = [stored(folder, age, MAX_IMAGE) for age in range(15, 0, -1)]
    assert set(folder.iterdir()) == set(paths[-(KEPT_BYTES // MAX_IMAGE) :])
