"""Reads a repository at its base, with no checkout."""

import trio
from attrs import evolve

from hostd.checkout.access import Access
from hostd.checkout.diffs.history import log
from hostd.checkout.diffs.sides import require_inside
from hostd.checkout.diffs.versions import is_binary
from hostd.checkout.files import grep
from hostd.checkout.files.places import not_found
from hostd.checkout.git import Git, records
from hostd.checkout.refs import resolve_base
from protocol.checkout import Base
from protocol.checkout_files import Committed, ReadCommitted, SearchCommitted, Summarise, Summary
from protocol.errors import IcodeError
from protocol.files import Hit
from protocol.server import Handlers

MAX_READ = 512 * 1024
MOST_COMMITS, MOST_NAMES = 10, 200


class Repositories:
    def __init__(self, access: Access) -> None:
        self._access = access
        self.handlers: Handlers = {Summarise: self._summarise, ReadCommitted: self._read, SearchCommitted: self._search}

    async def _summarise(self, request: Summarise) -> Summary:
        git, base = await self._open(request.of)
        commits = await log(git, f"--max-count={MOST_COMMITS}", base.start_commit)
        return Summary(base.branch, commits, await _names(git, base.start_commit))

    async def _read(self, request: ReadCommitted) -> str:
        require_inside(request.path)
        git, base = await self._open(request.of)
        if not (found := await git.line("ls-tree", base.start_commit, "--", request.path)):
            raise not_found(request.path)
        _, kind, id = found.partition("\t")[0].split()
        if kind != "blob":
            return "\n".join(await _names(git, id)) if kind == "tree" else f"A submodule, at {id}."
        if is_binary(content := (await git.run("cat-file", "blob", id, limit=MAX_READ)).output):
            raise IcodeError("BINARY_FILE", f"{request.path} is a binary file.", "Choose a text.")
        return content.decode(errors="replace")

    async def _search(self, request: SearchCommitted) -> list[Hit]:
        git, base = await self._open(request.of)
        output, hits = grep.Output(), list[Hit]()
        where = "--no-recurse-submodules", base.start_commit, "--", *grep.pathspecs(request.query)

        async def take(data: bytes) -> None:
            hits.extend(output.feed(data, request.limit - len(hits)))
            if len(hits) == request.limit:
                searching.cancel()

        with trio.CancelScope() as searching:
            grep.require_success(await grep.configured(git).stream(take, *grep.arguments(request.query), *where))
        return [evolve(hit, path=hit.path.partition(":")[2]) for hit in hits]

    async def _open(self, of: Committed) -> tuple[Git, Base]:
        git, folders = await self._access.repository(of.repository)
        return git, await resolve_base(git, folders.own, of.base)


async def _names(git: Git, tree: str) -> list[str]:
    entries = [record.partition("\t") for record in records((await git.run("ls-tree", "-z", tree)).output)[:MOST_NAMES]]
    return [name + "/" * (" tree " in about) for about, _, name in entries]
