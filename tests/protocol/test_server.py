"""The server with both clients, over a real socket."""

import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import partial
from itertools import count, islice

import pytest
import trio
import trio.testing
from attrs import frozen

from protocol import server
from protocol.address import LOOPBACK, at_port
from protocol.client import Client
from protocol.connection import open_connection, open_stream
from protocol.endpoint import Card
from protocol.errors import IcodeError, Unreachable
from protocol.framing import MAX_FRAME, Frame, FrameReader
from protocol.messages import Hello, Request, Subscription, Welcome, pack

WELCOME = Welcome(7, "1.0", datetime(2026, 1, 1, tzinfo=UTC))
HELLO = pack(Hello("secret")).encode()  # without an id, so that it gets no answer


@frozen
class Echo(Request[str]):
    text: str
    times: int = 1


@frozen
class Wait(Request[str]):
    pass


@frozen
class Fail(Request[None]):
    expected: bool


@frozen
class Chunk:
    number: int
    data: bytes


@frozen
class Stream(Subscription[Chunk]):
    size: int = 1
    limit: int | None = None


@frozen
class Unserved(Request[None]):
    pass


class Service:
    def __init__(self, card):
        self.card = card
        self.echoed, self.emitted = [], 0
        self.waiting, self.released, self.ended = trio.Event(), trio.Event(), trio.Event()
        self.scope = trio.CancelScope()

    async def run(self, task_status):
        if self.card.socket:
            listener = trio.socket.socket(trio.socket.AF_UNIX)
            await listener.bind(self.card.socket)
        else:
            listener = trio.socket.socket()
            await listener.bind((LOOPBACK, 0))
            self.card = self.card._replace(socket=at_port(listener.getsockname()[1]))
        listener.listen()
        handlers = {Echo: self.echo, Wait: self.wait, Fail: self.fail, Stream: self.stream}
        converse = partial(server.serve, welcome=WELCOME, admit={"secret": handlers}.get)
        with self.scope:
            await trio.serve_listeners(converse, [trio.SocketListener(listener)], task_status=task_status)

    async def echo(self, request):
        await trio.lowlevel.checkpoint()
        self.echoed.append(request.text)
        return request.text * request.times

    async def wait(self, _):
        self.waiting.set()
        try:
            await self.released.wait()
        finally:
            self.ended.set()
        return "released"

    async def fail(self, request):
        async with trio.open_nursery():  # wraps the error in a group, as a real handler's would
            raise IcodeError("REFUSED", "No.", "Ask again.", why=1) if request.expected else KeyError("oops")

    async def stream(self, request, emit):
        try:
            for number in islice(count(), request.limit):
                await emit(Chunk(number, bytes(request.size)))
                self.emitted += 1
        finally:
            self.ended.set()

    def connect(self, secret="secret"):
        return open_connection("host", self.card._replace(secret=secret))

    async def exchange(self, data):
        """Sends raw bytes, and returns the headers that come back until the server hangs up."""
        reader = FrameReader()
        async with await open_stream("host", self.card) as stream:
            await stream.send_all(data)
            async for received in stream:
                reader.feed(received)
        return [frame.header for frame in iter(reader.next, None)]


@pytest.fixture(params=["tcp"] if sys.platform == "win32" else ["unix", "tcp"])
async def service(request, sandbox, nursery):
    service = Service(Card(str(sandbox.root / "socket") if request.param == "unix" else "", "secret", 7))
    await nursery.start(service.run)
    return service


async def refusal(call):
    with pytest.raises(IcodeError) as raised:
        await call
    return raised.value


@asynccontextmanager
async def bystander(service):
    """A client whose request is in progress all through the block, and is answered afterwards."""

    async def wait():
        assert await connection.call(Wait()) == "released"

    async with service.connect() as connection, trio.open_nursery() as nursery:
        nursery.start_soon(wait)
        await service.waiting.wait()
        yield connection
        service.released.set()


async def test_a_slow_request_holds_up_no_other_and_each_gets_its_own_answer(service):
    async def echo(text):
        assert await connection.call(Echo(text, 10_000)) == text * 10_000

    async with bystander(service) as connection, trio.open_nursery() as nursery:
        assert connection.welcome == WELCOME
        for number in range(50):
            nursery.start_soon(echo, str(number))


@pytest.mark.parametrize(
    ("data", "code"),
    [
        pytest.param(b"GET / HTTP/1.1\r\n", "BAD_FRAME", id="not JSON"),
        pytest.param(pack(Echo("a"), 1).encode(), "FORBIDDEN", id="no hello"),
        pytest.param(pack(Hello("guess"), 1).encode() + pack(Echo("a"), 2).encode(), "FORBIDDEN", id="wrong secret"),
        pytest.param(b'{"type":"Hello","body":{"secret":null}}\n', "BAD_REQUEST", id="null secret"),
        pytest.param(HELLO + b"[]\n", "BAD_FRAME", id="not an object"),
        pytest.param(HELLO + b'{"id":[1],"type":"Echo"}\n', "BAD_FRAME", id="id is a list"),
        pytest.param(HELLO + b'{"cancel":{}}\n', "BAD_FRAME", id="cancel is an object"),
        pytest.param(HELLO + b"x" * (MAX_FRAME + 1), "FRAME_TOO_LARGE", id="endless line"),
        pytest.param(HELLO + b'{"id":1,"size":99999999}\n', "FRAME_TOO_LARGE", id="huge payload"),
        pytest.param(HELLO + pack(Wait(), 2).encode() + pack(Echo("a"), 2).encode(), "ID_IN_USE", id="id in use"),
    ],
)
async def test_a_bad_frame_ends_its_own_connection_and_no_other(service, data, code):
    async with bystander(service):
        [answer] = await service.exchange(data)
    assert answer["error"]["code"] == code
    assert service.echoed == []


async def test_a_cancel_cannot_reach_another_clients_request(service):
    cancels = b"".join(Frame({"cancel": number}).encode() for number in range(5))
    async with bystander(service):
        await service.exchange(HELLO + cancels + b"\n")
        await trio.testing.wait_all_tasks_blocked()
        assert not service.ended.is_set()


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        (Unserved(), "UNKNOWN_REQUEST"),
        (Echo(None), "BAD_REQUEST"),
        (Fail(expected=True), "REFUSED"),
        (Fail(expected=False), "INTERNAL"),
        pytest.param(Echo("x" * MAX_FRAME), "FRAME_TOO_LARGE", id="request too large"),
        pytest.param(Echo("x", MAX_FRAME), "FRAME_TOO_LARGE", id="answer too large"),
    ],
)
async def test_a_failed_request_leaves_its_connection_in_use(service, caplog, request_, code):
    async with bystander(service) as connection:
        assert (await refusal(connection.call(request_))).code == code
    assert ("KeyError" in caplog.text) == (code == "INTERNAL")


async def test_requests_beyond_the_limit_are_refused(service, monkeypatch):
    monkeypatch.setattr(server, "MAX_REQUESTS", 1)
    async with bystander(service) as connection:
        assert (await refusal(connection.call(Echo("a")))).code == "BUSY"


async def test_a_wrong_secret_is_forbidden(service):
    assert (await refusal(service.connect("guess").__aenter__())).code == "FORBIDDEN"


async def test_a_request_without_an_id_is_done_though_its_sender_has_gone(service):
    async with await open_stream("host", service.card) as stream:
        await stream.send_all(HELLO + pack(Echo("from a hook")).encode())
    await trio.testing.wait_all_tasks_blocked()
    assert service.echoed == ["from a hook"]


async def test_cancelling_a_call_cancels_its_handler(service):
    async with service.connect() as connection:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(connection.call, Wait())
            await service.waiting.wait()
            nursery.cancel_scope.cancel()
        await service.ended.wait()
        assert await connection.call(Echo("still here")) == "still here"


async def test_hanging_up_cancels_the_handlers(service):
    async with await open_stream("host", service.card) as stream:
        await stream.send_all(HELLO + pack(Wait(), 1).encode())
        await service.waiting.wait()
    await service.ended.wait()


async def test_a_subscription_gives_its_items_in_order_and_ends(service):
    send, received = trio.open_memory_channel(100)
    async with service.connect() as connection, send:
        await connection.subscribe(Stream(limit=100), send.send)
    assert [chunk async for chunk in received] == [Chunk(number, b"\0") for number in range(100)]


async def test_a_reader_that_stalls_holds_back_its_own_sender_and_can_cancel_in_mid_frame(service):
    async with service.connect() as stalled, service.connect() as other:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(stalled.subscribe, Stream(size=1_000_000), lambda _: trio.sleep_forever())
            await trio.testing.wait_all_tasks_blocked()
            assert 0 < service.emitted < 10
            assert await other.call(Echo("unhindered")) == "unhindered"
            nursery.cancel_scope.cancel()
        await service.ended.wait()
        assert await stalled.call(Echo("in step")) == "in step"


async def test_a_server_that_goes_away_is_unreachable_for_waiting_and_later_calls(service, nursery):
    async def stop():
        await service.waiting.wait()
        service.scope.cancel()

    async with service.connect() as connection:
        nursery.start_soon(stop)
        for _ in range(2):
            error = await refusal(connection.call(Wait()))
            assert (type(error), error.code, error.details) == (Unreachable, "HOST_UNREACHABLE", {"retryable": True})
    assert "is not running" in (await refusal(service.connect().__aenter__())).message


async def test_a_client_that_never_greets_is_dropped(service, mock_clock):
    mock_clock.autojump_threshold = 0
    assert await service.exchange(b"") == []


async def test_both_clients_give_up_on_a_server_that_hangs(autojump_clock):
    with trio.socket.socket() as deaf:
        await deaf.bind((LOOPBACK, 0))
        deaf.listen()
        card = Card(at_port(deaf.getsockname()[1]), "secret", 7)
        assert (await refusal(open_connection("host", card).__aenter__())).details["hung"]
        with pytest.raises(Unreachable, match="does not answer"):
            Client("host", card.socket, card.secret, patience=0.01)


async def test_the_blocking_client_calls_subscribes_and_goes_on_after_a_refusal(service):
    def converse():
        with Client("core", service.card.socket, "secret") as client:
            with pytest.raises(IcodeError, match="Ask again"):
                client.call(Fail(expected=True))
            assert [chunk.number for chunk in client.subscribe(Stream(size=100_000, limit=3))] == [0, 1, 2]
            return client.call(Echo("é", 100_000))

    assert await trio.to_thread.run_sync(converse) == "é" * 100_000
