"""Typed requests, and their form on the wire.

    request   {"id": 1, "type": "ShowSession", "body": {...}}      without an id it gets no answer
    item      {"id": 1, "type": "Output", "body": {...}}           any number, for a Subscription
    answer    {"id": 1, "result": ...}  or  {"id": 1, "error": {...}}
    cancel    {"cancel": 1}

A message's `data` field of bytes travels as the frame's payload. Old and new processes meet, so a message only ever
gains optional fields, and unknown fields and unknown item types are passed over.
"""

from datetime import datetime
from functools import cache, partial
from typing import Any, Generic, TypeVar, get_args, get_origin

import cattrs
from attrs import field, frozen
from cattrs.cols import list_structure_factory

from protocol import VERSION
from protocol.errors import IcodeError
from protocol.framing import Frame

T = TypeVar("T")


class Request(Generic[T]):
    """Asks for one result of type T."""

    _answer: T  # never set: it lets a Protocol speak of T


class Subscription(Generic[T]):
    """Asks for items of type T, a class or a union of classes, until either side ends it."""


@frozen
class Welcome:
    pid: int
    version: str
    started_at: datetime


@frozen
class Hello(Request[Welcome]):
    """The first frame on every connection."""

    secret: str = field(repr=False)
    version: str = VERSION


def _exactly(*kinds: type) -> Any:
    """cattrs would turn None into "None" and "no" into True."""

    def check(value: Any, _: type) -> Any:
        if type(value) not in kinds:
            raise TypeError(f"expected {kinds[0].__name__}")
        return value

    return check


def _is_list(kind: Any) -> bool:
    return get_origin(kind) is list


def _only_from_list(kind: type) -> Any:
    """cattrs would take "abc" for a list of three strings."""
    check, structure = _exactly(list), list_structure_factory(kind, converter)
    return lambda value, _: structure(check(value, kind), kind)


converter = cattrs.Converter(unstruct_collection_overrides={tuple: list})
for _kind in (str, int, bool, bytes, type(None)):
    converter.register_structure_hook(_kind, _exactly(_kind))
converter.register_structure_hook_factory(_is_list, _only_from_list)
converter.register_structure_hook(float, _exactly(float, int))
converter.register_structure_hook(datetime, lambda value, _: datetime.fromisoformat(value))
converter.register_unstructure_hook(datetime, datetime.isoformat)


def to_json(value: object) -> Any:
    return converter.unstructure(value)


def answer_type(kind: type) -> Any:
    """The T of a Request or Subscription class."""
    return get_args(kind.__orig_bases__[0])[0]  # type: ignore[attr-defined]


def pack(message: object, number: int | None = None) -> Frame:
    body = to_json(message)
    payload = body.pop("data") if isinstance(body.get("data"), bytes) else None
    header = {"type": type(message).__name__, "body": body}
    return Frame(header if number is None else {"id": number, **header}, payload)


def unpack(frame: Frame, kind: type[T]) -> T:
    body = frame.header.get("body", {})
    if not isinstance(body, dict):
        raise IcodeError("BAD_REQUEST", f"The body of {kind.__name__} must be a JSON object.")
    try:
        return converter.structure(body if frame.payload is None else {**body, "data": frame.payload}, kind)
    except cattrs.BaseValidationError as error:
        faults = "; ".join(cattrs.transform_error(error))
        raise IcodeError("BAD_REQUEST", f"{kind.__name__} is not valid: {faults}.") from None


def raise_if_error(frame: Frame) -> None:
    if "error" in frame.header:
        raise IcodeError.from_json(frame.header["error"])


def result_of(request: Request[T], frame: Frame) -> T:
    raise_if_error(frame)
    result: T = converter.structure(frame.header["result"], answer_type(type(request)))
    return result


def is_item(frame: Frame) -> bool:
    return "type" in frame.header


def item_of(subscription: Subscription[T], frame: Frame) -> T | None:
    """None for a type of item that this version does not know."""
    read = _item_readers(type(subscription)).get(frame.header["type"])  # type: ignore[arg-type]
    return read(frame) if read else None


@cache
def _item_readers(kind: type) -> dict[str, Any]:
    union = answer_type(kind)
    return {item.__name__: partial(unpack, kind=item) for item in get_args(union) or (union,)}
