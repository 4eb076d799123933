"""Holds an answer in JSON against the shape that is declared for it."""

from datetime import datetime
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from tests.public import surface


def misfits(value, kind, where):
    origin, inner = get_origin(kind), get_args(kind)
    if len(surface.members(kind)) > 1:
        return min((misfits(value, each, where) for each in inner), key=len)
    if origin in (list, tuple) and isinstance(value, list):
        return [fault for item in value for fault in misfits(item, inner[0], f"{where}[]")]
    if origin is dict and isinstance(value, dict):
        return [fault for key, item in value.items() for fault in misfits(item, inner[1], f"{where}.{key}")]
    if not origin and kind not in surface.PLAIN and isinstance(value, dict):
        fields = get_type_hints(kind)
        odd = [f"{where}.{name} is missing, or not declared" for name in value.keys() ^ fields.keys()]
        shared = value.keys() & fields.keys()
        return odd + [fault for name in shared for fault in misfits(value[name], fields[name], f"{where}.{name}")]
    if kind is datetime and isinstance(value, str):
        fits = datetime.fromisoformat(value).tzinfo is not None
    elif origin is Literal:
        fits = value in inner
    else:
        types = {float: (float, int), bytes: (str,), None: (NoneType,)}.get(kind, (kind,))
        fits = kind is Any or type(value) in types
    return [] if fits else [f"{where} is {value!r}, not {surface.named(kind)}"]
