import json
from datetime import UTC, datetime
from typing import Any, get_args

import attrs
import pytest
import trio
import trio.testing
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from protocol.endpoint import Endpoint
from protocol.framing import MAX_FRAME, Frame, decode
from protocol.machine import FollowHeadless, Printed, RunHeadless
from protocol.messages import Subscription, answer_type, item_of, pack, result_of, to_json, unpack
from protocol.profile import Profile
from wsl_relay import calls
from wsl_relay.hosting import target_handlers

RUN = RunHeadless(["program"], 1)
KINDS = list(target_handlers(Endpoint.host(Profile.current())))


def values(kind):
    """Of a message's type, with the names that are not UTF-8 among its texts."""
    if kind in (str, Any):
        return st.sampled_from(["", 'é\n\0"', "a\udcffb"])
    if kind is float:
        return st.floats(allow_nan=False)
    if kind is datetime:
        return st.datetimes(timezones=st.just(UTC))
    if attrs.has(kind):
        return st.builds(kind, **{it.alias: values(it.type) for it in attrs.fields(attrs.resolve_types(kind))})
    inner = [each for each in get_args(kind) if each is not ...]
    match getattr(getattr(kind, "__origin__", type(kind)), "__name__", None):
        case "list" | "tuple" if len(inner) == 1:
            return st.lists(values(inner[0]), max_size=2).map(kind.__origin__)
        case "dict":
            return st.dictionaries(*map(values, inner), max_size=2)
        case "Union" | "UnionType":
            return st.one_of(*map(values, inner))
    return st.from_type(kind or type(None))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_whatever_a_target_is_asked_or_answers_crosses_a_link_unchanged(kind, data):
    request, answer = data.draw(values(kind)), data.draw(values(answer_type(kind)))
    assert unpack(decode(pack(request).encode()), kind) == request
    if issubclass(kind, Subscription):
        assert item_of(request, decode(pack(answer).encode())) == answer
    else:
        assert result_of(request, Frame(json.loads(json.dumps({"result": to_json(answer)})))) == answer


def serve(ends, nursery, handlers):
    async def accept():
        async for channel in ends.accepted:
            nursery.start_soon(calls.answer_call, channel, handlers)

    nursery.start_soon(accept)


async def test_a_cancelled_caller_goes_on_only_after_the_handler_has_cleaned_up(ends, nursery, autojump_clock):
    cleaned = []

    async def handler(_):
        try:
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await trio.sleep(1)
            cleaned.append(True)

    serve(ends, nursery, {RunHeadless: handler})
    with trio.move_on_after(1):
        await calls.call(ends.near, RUN)
    assert cleaned


async def test_a_lost_link_ends_a_subscription_and_lets_a_write_finish(ends, nursery, autojump_clock):
    finished = []

    async def handler(request, *_):
        await trio.sleep(2)
        finished.append(type(request))

    async def fails(ask):
        with pytest.raises(trio.BrokenResourceError):
            await ask

    serve(ends, nursery, {RunHeadless: handler, FollowHeadless: handler})
    async with trio.open_nursery() as asking:
        asking.start_soon(fails, calls.call(ends.near, RUN))
        asking.start_soon(fails, calls.subscribe(ends.near, FollowHeadless(RUN), None))
        await trio.sleep(1)
        await ends.cut()
    await trio.sleep(5)
    assert finished == [RunHeadless]


async def test_an_answer_may_be_larger_than_a_clients_frame(ends, nursery):
    large, taken = Printed(["x" * (MAX_FRAME + 1)]), []

    async def take(item):
        taken.append(item)

    serve(ends, nursery, {FollowHeadless: lambda _, emit: emit(large)})
    await calls.subscribe(ends.near, FollowHeadless(RUN), take)
    assert taken == [large]
