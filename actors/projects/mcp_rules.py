"""What a project's MCP server may be, and how a file of them is read. Pure rules."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import cattrs
from attrs import Factory, evolve, field, frozen

from actors.toolkit import slips
from actors.toolkit.text import one_line
from protocol.errors import IcodeError
from protocol.mcp_servers import MAX_IMPORT_BYTES, McpServer, Skipped
from protocol.messages import converter, to_json

MAX_SERVERS = 32
MAX_BYTES = 16_000  # of one, so that all of them fit a process's environment
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
HEADER = re.compile(r"[A-Za-z0-9_-]+")
REFERENCE = re.compile(rf"\$\{{(?:env:)?({VARIABLE.pattern})(?::-((?:(?!\$\{{)[^}}])*+))?\}}")
_TEXT = r'("(?:[^"\\\n]|\\.)*+"?)'
# VS Code and Cursor allow comments, and so a comma before a closing bracket.
_LENIENCIES = re.compile(rf"{_TEXT}|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"), re.compile(rf"{_TEXT}|,(?=\s*+[}}\]])")
UNSUPPORTED = ("cwd", "envFile", "headersHelper", "oauth")  # without them, such a server would not do what was meant


@frozen
class Definition:
    command: list[str] = field(factory=list, repr=False)
    url: str | None = field(default=None, repr=False)
    env: dict[str, str] = field(factory=dict, repr=False)
    headers: dict[str, str] = field(factory=dict, repr=False)


@frozen
class _Entry:
    """As `mcpServers` files have it."""

    command: str = ""
    args: list[str] = Factory(list)
    url: str | None = None
    env: dict[str, Any] = Factory(dict)
    headers: dict[str, str] = Factory(dict)


def checked(name: str, server: Definition) -> Definition:
    texts = [*server.command, server.url or "", *server.env.values(), *server.headers.values()]
    faults = {
        "A server's name has up to 40 letters, digits, hyphens and underscores.": not NAME.fullmatch(name),
        "The name icode is that of iCode's own server.": name.lower() == "icode",
        "A server has either a command or a URL.": any(server.command[:1]) == bool(server.url),
        "A server's URL begins with http:// or https://.": server.url and not _is_url(server.url),
        "Variables go with a command, and headers with a URL.": server.env if server.url else server.headers,
        "A variable's name has letters, digits and underscores.": not all(map(VARIABLE.fullmatch, server.env)),
        "A header is a name and one line of text.": not all(
            HEADER.fullmatch(header) and value.isprintable() for header, value in server.headers.items()
        ),
        f"A path in it has lost a backslash. {slips.BACKSLASHES}": slips.has_spoilt_path(texts),
        "iCode cannot ask for an ${input:…}. Name a variable, as in ${NAME}.": any("${input:" in it for it in texts),
        "A server's text is UTF-8 without NUL.": any(re.search("[\0\ud800-\udfff]", text) for text in texts),
        f"A server's definition has at most {MAX_BYTES:,} bytes.": len(json.dumps(to_json(server))) > MAX_BYTES,
    }
    if fault := next((sentence for sentence, found in faults.items() if found), None):
        raise IcodeError("BAD_VALUE", fault)
    return server


def listed(name: str, server: Definition) -> McpServer:
    command = [_without_secrets(word) if "://" in word else word for word in server.command]
    url = server.url and _without_secrets(server.url)
    return McpServer(name, "http" if url else "stdio", command, url, list(server.env), list(server.headers))


def filled_in(server: Definition, environment: Mapping[str, str]) -> Definition:
    """Raises KeyError with the name of a variable that is not set and has no default."""

    def value(found: re.Match[str]) -> str:
        return environment[found[1]] if found[2] is None else environment.get(found[1]) or found[2]

    def fill(text: str) -> str:
        return REFERENCE.sub(value, text)

    return evolve(
        server,
        command=[fill(word) for word in server.command],
        url=server.url and fill(server.url),
        env={name: fill(text) for name, text in server.env.items()},
        headers={name: fill(text) for name, text in server.headers.items()},
    )


def read_file(text: str) -> tuple[dict[str, Definition], list[Skipped]]:
    if len(text.encode(errors="replace")) > MAX_IMPORT_BYTES:
        raise IcodeError("BAD_VALUE", f"The file is over {MAX_IMPORT_BYTES:,} bytes.")
    if not text.strip():
        raise IcodeError("BAD_VALUE", "The file is empty.")
    try:
        document = json.loads(text := _strict(text.lstrip("\ufeff")))
    except (ValueError, RecursionError) as error:
        remedy = slips.hint(text, getattr(error, "lineno", 1), slips.IN_JSON)
        raise IcodeError("BAD_VALUE", f"The file is not JSON: {error}.", remedy) from None
    entries = document.get("mcpServers", document.get("servers")) if isinstance(document, dict) else None
    if not isinstance(entries, dict):
        raise IcodeError("BAD_VALUE", 'The file has no "mcpServers" object.')
    found, skipped = {}, []
    for name, entry in entries.items():
        try:
            found[name] = checked(name, _defined_by(entry))
        except IcodeError as fault:
            skipped.append(Skipped(one_line(name, 100), fault.message))
    return found, skipped


def _strict(text: str) -> str:
    """All else keeps its line and column."""
    for leniency in _LENIENCIES:
        text = leniency.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    return text


def _defined_by(entry: object) -> Definition:
    if not isinstance(entry, dict):
        raise IcodeError("BAD_VALUE", "It is not a JSON object.")
    if entry.get("disabled") is True or entry.get("enabled") is False:
        raise IcodeError("BAD_VALUE", "It is disabled.")
    if entry.get("type") in ("sse", "ws"):
        raise IcodeError("BAD_VALUE", f"Not every agent speaks {entry['type']}. Use its http address.")
    if key := next((key for key in UNSUPPORTED if entry.get(key)), None):
        raise IcodeError("BAD_VALUE", f"iCode cannot pass on its {key}.")
    try:
        read = converter.structure({key: value for key, value in entry.items() if value is not None}, _Entry)
    except cattrs.BaseValidationError as error:
        raise IcodeError("BAD_VALUE", f"It is not valid: {one_line(cattrs.transform_error(error)[0], 200)}.") from None
    env = {name: value if isinstance(value, str) else json.dumps(value) for name, value in read.env.items()}
    return Definition([read.command, *read.args] if read.command else [], read.url, env, read.headers)


def _is_url(text: str) -> bool:
    try:
        whole = REFERENCE.match(text) or urlsplit(REFERENCE.sub("x", text)).scheme in ("http", "https")
    except ValueError:
        return False
    return bool(whole) and text.isprintable()


def _without_secrets(url: str) -> str:
    return re.sub(r"([?&][^=&?]+=)[^&]*", r"\1…", re.sub(r"(?<=://)[^/]*@", "…@", url))
