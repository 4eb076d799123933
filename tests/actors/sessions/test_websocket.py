import pytest
from trio_websocket import ConnectionRejected, open_websocket_url

from actors.sessions.websocket import LONGEST_JOINED, joined
from protocol.framing import decode
from protocol.messages import pack
from protocol.sessions import StopSession
from protocol.terminal import OpenViewer, Resize, WriteInput

ORIGIN = "http://localhost:4263"


def connect(url, origin=ORIGIN):
    return open_websocket_url(url, extra_headers=[("Origin", origin)] if origin else [])


async def is_refused(url, origin=ORIGIN):
    with pytest.raises(ConnectionRejected) as caught:
        async with connect(url, origin):
            pass
    return caught.value.status_code == 403


async def test_a_ticket_opens_one_terminal_once_from_its_origin(workbench):
    session = workbench.session(harness="shell")
    urls = [workbench.call(OpenViewer(session.id, ORIGIN)).url for _ in range(3)]
    assert await is_refused(urls[0].partition("?")[0])
    assert await is_refused(urls[0], "http://localhost:3000")
    assert await is_refused(urls[1], None)
    async with connect(urls[2]) as socket:
        assert decode(await socket.get_message()).header["type"] == "Snapshot"
    assert await is_refused(urls[2])


async def test_a_page_can_only_steer_the_terminal_of_its_ticket(workbench):
    own, other = (workbench.session(harness="shell") for _ in range(2))
    async with connect(workbench.call(OpenViewer(own.id, ORIGIN)).url) as socket:
        await socket.send_message(pack(WriteInput(other.id, 1, b"echo typed-$((1 + 1))\r")).encode())
        await socket.send_message(pack(StopSession(other.id)).encode())
        while "error" not in (header := decode(await socket.get_message()).header):
            pass
    assert header["error"]["code"] == "UNKNOWN_REQUEST"
    workbench.shows(own, "typed-2")
    assert "typed" not in workbench.screen(other)


def test_keys_that_have_waited_go_together_and_in_order():
    def keys(data, incarnation=1):
        return WriteInput("ses", incarnation, data)

    resize, paste = Resize("ses", 1, 80, 24), keys(b"x" * LONGEST_JOINED)
    waiting = [keys(b"a"), keys(b"b"), resize, keys(b"c"), paste, keys(b"d"), keys(b"e", 2), keys(b"f", 2)]
    assert joined(waiting) == [keys(b"ab"), resize, keys(b"c"), paste, keys(b"d"), keys(b"ef", 2)]
