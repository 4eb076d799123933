"""CommonMark with tables, as a tree of harmless elements. Raw HTML, images and links but http(s) stay text."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

MAX_DEPTH = 40

Node = str | tuple[str, dict[str, Any], list["Node"]]  # a text, or a tag with its attributes and children


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # `_opened` decides, and keeps the text of one that it refuses


_PLAIN = _Parser("commonmark", {"html": False}).enable("strikethrough")
_WITH_TABLES = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])


def parse(text: str, folder: str | None = None) -> list[Node]:
    """Given the `folder` of a file in a checkout, its links to files and images of that checkout have a `path`."""
    room, lines = max(len(text), 10_000), text.split("\n")
    # Tables fill up their short rows, and a reference repeats its address: a little text could become a huge page.
    cells = max(line.count("|") for line in lines) * len(lines)
    tokens = (_WITH_TABLES if cells <= room else _PLAIN).parse(text)
    addresses = (value for token in tokens for child in token.children or () for value in child.attrs.values())
    return _tree(tokens, folder) if sum(len(str(it)) for it in addresses) <= 10 * room else [("pre", {}, [text])]


def pictures_in(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if not isinstance(node, str):
            yield from [node[1]["path"]] if node[0] == "img" else pictures_in(node[2])


def _tree(tokens: Sequence[Token], folder: str | None) -> list[Node]:
    levels: list[tuple[Token | None, list[Node]]] = [(None, [])]
    for token in tokens:
        if token.nesting > 0:
            levels.append((token, []))
        elif token.nesting < 0:
            opener, children = levels.pop()
            levels[-1][1].extend(_opened(opener or token, children, folder) if len(levels) < MAX_DEPTH else children)
        else:
            levels[-1][1].extend(_whole(token, folder))
    return levels[0][1]


def _opened(token: Token, children: list[Node], folder: str | None) -> list[Node]:
    if token.hidden:  # the paragraph of an item in a tight list
        return children
    if token.tag != "a":
        return [(token.tag, {name: token.attrs[name] for name in ("start", "style") if name in token.attrs}, children)]
    href = str(token.attrs["href"])
    if href.lower().startswith(("http://", "https://")):
        return [("a", {"href": href}, children)]
    if path := _path_of(href, folder):
        return [("a", {"path": path}, children)]
    return children if href.startswith("#") or token.markup == "autolink" else ["[", *children, f"]({unquote(href)})"]


def _whole(token: Token, folder: str | None) -> list[Node]:
    match token.type:
        case "inline":
            return _tree(token.children or [], folder)
        case "fence" | "code_block":
            return [("pre", {"tabindex": 0}, [token.content.removesuffix("\n")])]
        case "code_inline":
            return [("code", {}, [token.content])]
        case "hr" | "hardbreak":
            return [(token.tag, {}, [])]
        case "softbreak":
            return ["\n"]
        case "image":
            source = str(token.attrs["src"])
            path = _path_of(source, folder)
            return [("img", {"path": path, "alt": token.content}, []) if path else f"![{token.content}]({source})"]
    return [token.content]


def _path_of(href: str, folder: str | None) -> str | None:
    named = unquote(href.partition("#")[0].partition("?")[0])
    if folder is None or not named or ":" in named or named.startswith("//"):
        return None
    path = posixpath.normpath(posixpath.join(folder, named)).lstrip("/")
    return None if ".." in path.split("/") else path
