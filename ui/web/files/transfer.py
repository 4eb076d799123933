"""The routes by which an editor's text travels. They answer with JSON, so no file is ever served as itself."""

import json
from collections.abc import Awaitable
from typing import Any, cast, get_args
from urllib.parse import parse_qsl, quote, unquote

from attrs import frozen
from cattrs import BaseValidationError
from fastapi import APIRouter, Request, Response

from protocol.editor import MAX_TEXT, KeepText, Origin, ReadText, Source, Text
from protocol.errors import IcodeError
from protocol.files import ReadBlame
from protocol.messages import converter, to_json
from ui.web.core_link import CoreLink


@frozen
class About:
    writer: str
    origin: Origin
    follows: str
    revision: int


def key_of(path: str) -> str:
    """For the browser, through which a name that is not UTF-8 would not come back as it was."""
    return quote(path, errors="surrogateescape")


def path_of(key: str) -> str:
    return unquote(key, errors="surrogateescape")


def address_of(session: str, path: str) -> str:
    return f"text/{session}?path={key_of(path)}"


async def read_text(core: CoreLink, request: ReadText) -> Text:
    found: list[Text] = []
    await core.subscribe(request, found.append)
    return found[0]


def text_routes(core: CoreLink) -> APIRouter:
    router = APIRouter(prefix="/_icode/text")

    @router.get("/{session}")
    async def get(session: str, request: Request) -> Response:
        return await _answer(_get(core, session, _query(request)))

    @router.put("/{session}")
    async def put(session: str, request: Request) -> Response:
        return await _answer(_put(core, session, request))

    return router


async def _get(core: CoreLink, session: str, query: dict[str, str]) -> Any:
    path, source = query.get("path", ""), query.get("source", "editor")
    if source not in get_args(Source):
        return to_json(await core.call(ReadBlame(session, path)))
    text = await read_text(core, ReadText(session, path, cast(Source, source)))
    return {"text": text.data.decode(), "origin": to_json(text.origin), "follows": text.follows}


async def _put(core: CoreLink, session: str, request: Request) -> Any:
    query = _query(request)
    if int(request.headers.get("content-length", MAX_TEXT + 1)) > MAX_TEXT:
        message = f"This text is larger than {MAX_TEXT // 2**20} MiB, so it can be neither kept nor saved."
        raise IcodeError("TEXT_TOO_LARGE", message, "Undo, or shorten it.")
    try:
        about = converter.structure(json.loads(query["about"]), About)
        keep = KeepText(
            session, query["path"], about.writer, about.origin, await request.body(), about.follows, about.revision
        )
    except (KeyError, ValueError, BaseValidationError):
        raise IcodeError("BAD_REQUEST", "A text needs its path, its writer and its origin.") from None
    await core.call(keep)
    return {}


def _query(request: Request) -> dict[str, str]:
    return dict(parse_qsl(request.scope["query_string"].decode("latin-1"), errors="surrogateescape"))


async def _answer(result: Awaitable[Any]) -> Response:
    """A refusal is an answer like any other: the browser would log an error status to its console."""
    try:
        body = await result
    except IcodeError as error:
        body = {"error": error.to_json()}
    return Response(json.dumps(body), media_type="application/json", headers={"cache-control": "no-store"})
