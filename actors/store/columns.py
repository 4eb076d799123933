"""A record in one column, as JSON."""

import json
from typing import TypeVar

from protocol.messages import converter, to_json

T = TypeVar("T")


def to_column(record: object) -> str:
    return json.dumps(to_json(record))


def from_column(text: str, kind: type[T]) -> T:
    return converter.structure(json.loads(text), kind)
