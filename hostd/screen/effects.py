"""What a stream causes outside the screen."""

from attrs import frozen


@frozen
class Reply:
    """The answer to a query, to write to the PTY."""

    data: bytes


@frozen
class Status:
    """What followed "7501;" in a program's report of its own state."""

    body: str
