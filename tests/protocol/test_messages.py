import importlib
import pkgutil
from collections import Counter
from datetime import UTC, datetime
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin

import attrs
import pytest
from attrs import frozen
from hypothesis import given, settings
from hypothesis import strategies as st

import protocol
from protocol.errors import IcodeError
from protocol.framing import Frame, decode
from protocol.messages import Hello, Request, Subscription, answer_type, item_of, pack, result_of, to_json, unpack


def defined(base):
    names = [module.name for module in pkgutil.iter_modules(protocol.__path__, "protocol.")]
    return [
        kind
        for name in names
        for kind in vars(importlib.import_module(name)).values()
        if isinstance(kind, type) and base in kind.__bases__ and kind.__module__ == name
    ]


REQUESTS, SUBSCRIPTIONS = defined(Request), defined(Subscription)


@cache
def examples(kind):
    """Unlike `st.from_type`, it fills optional fields too, and keeps `Any` to what JSON can hold."""
    origin, arguments = get_origin(kind), get_args(kind)
    if attrs.has(kind):
        return st.builds(kind, **{field.alias: examples(field.type) for field in attrs.fields(kind)})
    if origin in (Union, UnionType):
        return st.one_of(*map(examples, arguments))
    if origin is list:
        return st.lists(examples(arguments[0]), max_size=2)
    if origin is dict:
        return st.dictionaries(*map(examples, arguments), max_size=2)
    special = {
        None: st.none(),
        Any: st.none() | st.integers() | st.text(),
        float: st.floats(allow_nan=False),
        datetime: st.datetimes(timezones=st.just(UTC)),
    }
    return special[kind] if kind in special else st.from_type(kind)


def over_the_wire(frame):
    return decode(frame.encode())


@pytest.mark.parametrize("kind", REQUESTS, ids=lambda kind: kind.__name__)
@settings(max_examples=8)
@given(st.data())
def test_a_request_and_its_result_survive_the_wire(kind, data):
    request, result = data.draw(examples(kind)), data.draw(examples(answer_type(kind)))
    assert unpack(over_the_wire(pack(request, 1)), kind) == request
    assert result_of(request, over_the_wire(Frame({"id": 1, "result": to_json(result)}))) == result


@pytest.mark.parametrize("kind", SUBSCRIPTIONS, ids=lambda kind: kind.__name__)
@settings(max_examples=20)
@given(st.data())
def test_a_subscription_and_its_items_survive_the_wire(kind, data):
    subscription, item = data.draw(examples(kind)), data.draw(examples(answer_type(kind)))
    assert unpack(over_the_wire(pack(subscription, 1)), kind) == subscription
    assert item_of(subscription, over_the_wire(pack(item, 1))) == item


def test_no_two_requests_share_the_name_that_they_travel_under():
    [(name, count)] = Counter(kind.__name__ for kind in REQUESTS + SUBSCRIPTIONS).most_common(1)
    assert count == 1, name


@frozen
class Sample(Request[int]):
    name: str
    count: int = 1
    force: bool = False
    note: str | None = None
    tags: list[str] = attrs.Factory(list)
    data: bytes = b""


@frozen
class Follow(Subscription[Sample]):
    pass


def test_bytes_travel_as_the_payload():
    frame = pack(Sample("a", data=b"\xff\n"))
    assert frame.payload == b"\xff\n"
    assert "data" not in frame.header["body"]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({}, "$.name"),
        ({"name": None}, "$.name"),
        ({"name": 7}, "$.name"),
        ({"name": "a", "count": "2"}, "$.count"),
        ({"name": "a", "count": True}, "$.count"),
        ({"name": "a", "count": 1.5}, "$.count"),
        ({"name": "a", "force": "no"}, "$.force"),
        ({"name": "a", "note": 0}, "$.note"),
        ({"name": "a", "tags": [1]}, "$.tags[0]"),
        ({"name": "a", "tags": None}, "$.tags"),
        ({"name": "a", "tags": "abc"}, "$.tags"),
        ({"name": "a", "data": "text"}, "$.data"),
        ([], "JSON object"),
        (None, "JSON object"),
    ],
)
def test_a_wrong_value_is_refused_by_name_and_never_coerced(body, named):
    with pytest.raises(IcodeError) as raised:
        unpack(Frame({"body": body}), Sample)
    assert raised.value.code == "BAD_REQUEST"
    assert named in raised.value.message


def test_an_older_peer_may_omit_fields_and_a_newer_one_may_add_fields_and_items():
    assert unpack(Frame({"body": {"name": "a", "colour": "red"}}), Sample) == Sample("a")
    assert item_of(Follow(), Frame({"id": 1, "type": "Novelty", "body": {}})) is None


def test_an_error_keeps_its_code_remedy_and_details():
    sent = IcodeError("SESSION_LIVE", "It runs.", "Stop it.", sessions=["a"])
    with pytest.raises(IcodeError, match=r"It runs\. Stop it\.") as raised:
        result_of(Sample("a"), over_the_wire(Frame({"id": 1, "error": sent.to_json()})))
    assert (raised.value.code, raised.value.details) == ("SESSION_LIVE", {"sessions": ["a"]})


def test_the_secret_stays_out_of_logs():
    assert "hunter2" not in repr(Hello("hunter2"))
