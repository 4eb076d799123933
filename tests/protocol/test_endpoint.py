import os
import socket
import stat
from contextlib import contextmanager
from pathlib import Path

import pytest

from protocol.endpoint import Card, Endpoint
from protocol.errors import IcodeError
from protocol.profile import Profile


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@contextmanager
def refused(code):
    with pytest.raises(IcodeError) as raised:
        yield
    assert raised.value.code == code


@contextmanager
def listening(path):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        yield


@pytest.fixture(autouse=True)
def careless_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.fixture
def host(sandbox):
    sandbox.profile.run.mkdir(0o700, parents=True)
    return Endpoint.host(sandbox.profile)


def test_each_profile_has_a_private_folder_in_the_runtime_directory(sandbox, host):
    path, other = host.prepare_socket(), Endpoint.host(Profile(sandbox.root / "other")).prepare_socket()
    assert path.parent != other.parent
    assert path.parents[1] == other.parents[1] == Path(sandbox.env["XDG_RUNTIME_DIR"], "icode")
    assert mode(path.parent) == mode(path.parents[1]) == 0o700


@pytest.mark.parametrize("runtime", [None, "", "{root}/missing"])
def test_without_a_runtime_directory_the_socket_is_in_the_profile(sandbox, host, runtime):
    sandbox.setenv(XDG_RUNTIME_DIR=runtime and runtime.format(root=sandbox.root))
    assert host.prepare_socket().parent == sandbox.profile.run


def test_a_deep_profile_still_gets_a_path_that_can_be_bound(sandbox):
    sandbox.setenv(XDG_RUNTIME_DIR=None)
    path = Endpoint.core(Profile(sandbox.root / ("é" * 40))).prepare_socket()  # short in characters, long in bytes
    with listening(path):
        assert mode(path.parent) == 0o700
    path.unlink()
    path.parent.rmdir()


def test_a_chosen_path_that_is_too_long_is_refused(sandbox):
    sandbox.setenv(ICODE_HOST_SOCKET=sandbox.home / ("s" * 100))
    with refused("SOCKET_PATH_TOO_LONG"):
        Endpoint.host(sandbox.profile).prepare_socket()


def test_the_hosts_variables_move_only_the_host(sandbox):
    sandbox.setenv(ICODE_HOST_DIR="~/host", ICODE_HOST_SOCKET="~/sockets/h")
    host, core = Endpoint.host(sandbox.profile), Endpoint.core(sandbox.profile)
    assert (host.card.parent, host.prepare_socket()) == (sandbox.home / "host", sandbox.home / "sockets/h")
    assert (core.card.parent, core.prepare_socket().name) == (sandbox.profile.run, "core.sock")


def test_our_own_folder_is_made_private_again(host):
    folder = host.prepare_socket().parent
    folder.chmod(0o755)
    host.prepare_socket()
    assert mode(folder) == 0o700


def test_a_chosen_folder_that_others_can_enter_is_refused_and_left_as_it_is(sandbox):
    (shared := sandbox.root / "shared").mkdir(0o755)
    sandbox.setenv(ICODE_HOST_SOCKET=shared / "host.sock")
    with refused("INSECURE_PATH"):
        Endpoint.host(sandbox.profile).prepare_socket()
    assert mode(shared) == 0o755


def test_a_filesystem_that_ignores_modes_gets_no_socket_and_no_secret(host, monkeypatch):
    chmod = Path.chmod
    host.prepare_socket().parent.chmod(0o777)
    monkeypatch.setattr(Path, "chmod", lambda path, _: chmod(path, 0o777))
    with refused("INSECURE_PATH"):
        host.prepare_socket()
    with refused("INSECURE_PATH"):
        host.write_card(Card("socket", "secret", 1))
    assert list(host.folder.iterdir()) == []


@pytest.mark.parametrize(
    "make",
    [Path.touch, Path.mkdir, os.mkfifo, lambda path: path.symlink_to("gone")],
    ids=["file", "folder", "fifo", "link"],
)
def test_what_is_not_a_socket_is_never_deleted(host, make):
    make(path := host.prepare_socket())
    before = path.lstat()
    with refused("SOCKET_PATH_TAKEN"):
        host.prepare_socket()
    assert path.lstat() == before


def test_a_socket_is_replaced_only_once_nobody_listens_on_it(host):
    with listening(path := host.prepare_socket()), refused("SOCKET_PATH_TAKEN"):
        host.prepare_socket()
    assert path.is_socket()
    assert host.prepare_socket() == path
    assert not path.exists()


def test_the_card_is_private_even_where_an_open_one_lay(host):
    host.card.touch(0o666)
    host.write_card(card := Card("socket", "secret", 1))
    assert (host.read_card(), mode(host.card)) == (card, 0o600)


@pytest.mark.parametrize("content", [None, b"", b'{"socket":', b"\xff", b"{}", b"[]", b"null"])
def test_a_missing_or_damaged_card_is_no_card(host, content):
    if content is not None:
        host.card.write_bytes(content)
    assert host.read_card() is None
