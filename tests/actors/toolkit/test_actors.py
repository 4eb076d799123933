from itertools import pairwise

import pytest
import trio

from actors.toolkit.mailbox import Mailbox
from actors.toolkit.supervisor import Supervisor
from protocol.errors import IcodeError


async def test_a_crash_is_listed_and_restarted_with_back_off_beside_an_unharmed_sibling(nursery, autojump_clock):
    starts, sibling_ended = [], trio.Event()

    async def crashing():
        starts.append(trio.current_time())
        if len(starts) < 5:
            raise ValueError("oh")

    async def sibling():
        await trio.sleep(10)
        sibling_ended.set()

    supervisor = Supervisor(nursery)
    supervisor.start("sibling", sibling)
    supervisor.start("crashing", crashing)
    await sibling_ended.wait()
    assert [later - earlier for earlier, later in pairwise(starts)] == pytest.approx([0.1, 0.2, 0.4, 0.8])
    assert [crash.actor for crash in supervisor.crashes] == ["crashing"] * 4


async def test_a_mailbox_outlives_refusals_and_crashes(nursery, autojump_clock):
    mailbox = Mailbox(1)

    async def handle(message):
        if message == "refuse":
            raise IcodeError("REFUSED", "No.")
        return 1 / message

    async def actor():
        while letter := await mailbox.next_or(trio.sleep_forever):
            await letter.answer(handle)

    supervisor = Supervisor(nursery)
    supervisor.start("divider", actor)
    for message, code in (("refuse", "REFUSED"), (0, "INTERNAL")):
        with pytest.raises(IcodeError) as caught:
            await mailbox.ask(message)
        assert caught.value.code == code
    assert await mailbox.ask(4) == 0.25
    assert len(supervisor.crashes) == 1


async def test_a_posted_message_is_handled_after_its_asker_has_gone(autojump_clock):
    mailbox = Mailbox(1)
    with trio.move_on_after(1):
        await mailbox.ask("first")
    with trio.move_on_after(1):
        await mailbox.ask("never posted, since the mailbox is full")
    assert (await mailbox.next_or(trio.sleep_forever)).message == "first"
    assert await mailbox.next_or(lambda: trio.sleep(1)) is None


async def test_an_asker_that_outlives_the_actor_is_told_that_its_message_was_cut_short(nursery, autojump_clock):
    mailbox = Mailbox(1)

    async def actor():
        with trio.move_on_after(1):
            letter = await mailbox.next_or(trio.sleep_forever)
            await letter.answer(lambda _: trio.sleep_forever())

    nursery.start_soon(actor)
    with pytest.raises(IcodeError) as caught:
        await mailbox.ask("never finished")
    assert caught.value.code == "CORE_UNREACHABLE"
