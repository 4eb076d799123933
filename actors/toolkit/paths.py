"""Patterns for paths, such as "migrations" or "*.pem"."""

import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase


def _globs(pattern: str) -> set[str]:
    """The pattern's parts are a run of the path's, at any depth. So a folder stands for all that is in it."""
    wanted = plain(pattern).removeprefix("./").strip("/").removeprefix("**/").removesuffix("/**")
    return {f"*/{each}/*" for each in (wanted, wanted.replace("/**/", "/"))}


def matching_paths(patterns: Iterable[str], paths: Iterable[str]) -> list[str]:
    wanted = [glob for pattern in patterns for glob in _globs(pattern)]
    return [path for path in paths if _matches(wanted, path)]


def plain(text: str) -> str:
    """Without case, look-alike forms and invisible characters."""
    return "".join(it for it in unicodedata.normalize("NFKC", text).casefold() if unicodedata.category(it) != "Cf")


def _matches(wanted: Iterable[str], path: str) -> bool:
    parts = "/" + plain(path).replace("\\", "/") + "/"
    return any(fnmatchcase(parts, glob) for glob in wanted)
