import pytest
import trio.testing

from wsl_relay.mux import Mux


class Ends:
    """Two muxes on a pipe in memory."""

    def __init__(self, nursery):
        self.pipe, self.far_pipe = trio.testing.memory_stream_pair()
        self._arrivals, self.accepted = trio.open_memory_channel(100)
        self.near = Mux(self.pipe)
        self.far = Mux(self.far_pipe, lambda _, channel: self._arrivals.send_nowait(channel))
        for mux in (self.near, self.far):
            nursery.start_soon(mux.run)

    async def channel(self):
        return self.near.open("test"), await self.accepted.receive()

    async def cut(self):
        await self.pipe.aclose()


@pytest.fixture
async def ends(nursery):
    return Ends(nursery)
