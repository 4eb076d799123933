"""Makes text from people and agents safe to store, show and type."""

import re

# Control characters but tab and newline, those that would show a text in another order than an agent reads it, and
# the lone surrogates that stand for bytes which were not UTF-8.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def one_line(text: str, limit: int) -> str:
    return shorten(" ".join(printable(text).split()), limit)


def last_lines(screen: str, count: int = 15, limit: int = 1500) -> str:
    lines = [line.strip() for line in printable(screen).split("\n") if any(map(str.isalnum, line))]
    return "\n".join(lines[-count:])[-limit:]


def parts_by_file(patch: str) -> list[str]:
    return re.split(r"^(?=diff --git )", patch, flags=re.MULTILINE)[1:]
