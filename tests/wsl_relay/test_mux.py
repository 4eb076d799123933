import random
import time

import pytest
import trio
import trio.testing

from wsl_relay import mux as module
from wsl_relay.mux import PATIENCE_SECONDS, QUIET_SECONDS, WINDOW, Mux


async def read_all(channel):
    return b"".join([data async for data in channel])


async def test_channels_keep_their_bytes_apart_and_in_order(ends):
    chance = random.Random(1)
    sent = [chance.randbytes(chance.choice([0, 1, WINDOW, 5 * WINDOW + 3])) for _ in range(12)]
    received = {}

    async def send(channel, data):
        while data:
            size = chance.randrange(1, 2 * WINDOW)
            await channel.send_all(data[:size])
            data = data[size:]
        await channel.aclose()

    async def receive(place, channel):
        received[place] = await read_all(channel)

    async with trio.open_nursery() as nursery:
        for place, data in enumerate(sent):
            near, far = await ends.channel()
            near, far = (near, far) if place % 2 else (far, near)
            nursery.start_soon(send, near, data)
            nursery.start_soon(receive, place, far)
    assert received == dict(enumerate(sent))


async def test_a_flood_that_nobody_reads_takes_one_window_and_holds_up_no_other(ends, nursery):
    (flooded, flooding), (keys, typed) = await ends.channel(), await ends.channel()
    nursery.start_soon(flooding.send_all, bytes(50 * WINDOW))
    await trio.testing.wait_all_tasks_blocked()
    await typed.send_all(b"echo")
    assert await keys.receive_some() == b"echo"
    assert len(await flooded.receive_some()) == WINDOW


async def test_a_lost_pipe_is_not_taken_for_the_peers_end(ends):
    (ended, ending), (open_one, _) = await ends.channel(), await ends.channel()
    await ending.send_all(b"last words")
    await ending.aclose()
    await trio.testing.wait_all_tasks_blocked()
    await ends.cut()
    assert await read_all(ended) == b"last words"
    for use in (open_one.receive_some, lambda: open_one.send_all(b"x"), ends.near.open("late").receive_some):
        with pytest.raises(trio.BrokenResourceError):
            await use()


async def test_silence_ends_it_and_a_quiet_peer_does_not(ends, autojump_clock):
    await trio.sleep(3600)
    assert not ends.near.lost
    began, unanswered = trio.current_time(), Mux(trio.testing.memory_stream_pair()[0])
    await unanswered.run()
    assert "silent" in unanswered.lost
    assert PATIENCE_SECONDS <= trio.current_time() - began <= PATIENCE_SECONDS + QUIET_SECONDS


async def test_anything_else_in_the_pipe_ends_it():
    chance = random.Random(2)
    for noise in [b"Last login: yesterday\n", *(chance.randbytes(200) for _ in range(50))]:
        ours, theirs = trio.testing.memory_stream_pair()
        await theirs.send_all(noise)
        await (mux := Mux(ours)).run()
        assert "not iCode's" in mux.lost


async def test_it_knows_how_far_the_guests_clock_is_ahead(nursery):
    ours, theirs = trio.testing.memory_stream_pair()
    nursery.start_soon((mux := Mux(ours)).run)
    await theirs.send_all(module._HEADER.pack(module.Kind.PING, 0, 0))
    await trio.testing.wait_all_tasks_blocked()
    for ahead, believed in ((-600, -600), (0.01, 0)):
        await theirs.send_all(module._HEADER.pack(module.Kind.PONG, 0, 8) + module._CLOCK.pack(time.time() + ahead))
        await trio.testing.wait_all_tasks_blocked()
        assert mux.ahead == pytest.approx(believed, rel=0.1)
