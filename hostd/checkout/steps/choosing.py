"""Which files or lines a step is about, and whether they are still what the person saw."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import trio

from hostd.checkout.diffs.lines import parse_hunks
from hostd.checkout.diffs.sides import require_inside
from hostd.checkout.disk import parents
from hostd.checkout.git import MAX_LISTING, Git
from hostd.checkout.limits import named
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.steps import Hunk


def chosen(paths: list[str], among: Iterable[str]) -> list[str]:
    """Those that are named, or lie in a folder that is."""
    wanted, candidates = {path.removeprefix("./").rstrip("/") or "." for path in paths}, set(among)
    for path in wanted - {"."}:
        require_inside(path)
    folders = wanted - candidates  # a deleted file does not stand for the folder that has taken its place
    return sorted(
        path for path in candidates if "." in wanted or path in wanted or not folders.isdisjoint(parents(path))
    )


def diff_changed(paths: Iterable[str]) -> IcodeError:
    files = named(paths)
    message = f"{first_few(files)} changed after you looked, so nothing was done."
    return IcodeError("DIFF_CHANGED", message, "Look again, and choose anew.", files=files)


def in_brief(paths: list[str]) -> str:
    return paths[0] if len(paths) == 1 else f"{len(paths):,} files"


async def find_hunks(git: Git, before: bytes, after: bytes) -> list[Hunk]:
    with tempfile.TemporaryDirectory(prefix="icode-") as folder:
        await trio.Path(folder, "before").write_bytes(before)
        await trio.Path(folder, "after").write_bytes(after)
        # Outside every repository and config, so that no attribute converts them.
        plain = git.at(Path(folder)).in_own_repository()
        plain = plain.with_variables(GIT_CONFIG_GLOBAL="/dev/null", GIT_CONFIG_NOSYSTEM="1", GIT_ATTR_NOSYSTEM="1")
        compare = "diff", "--no-index", "--no-ext-diff", "--text", "--unified=0", "before", "after"
        finished = await plain.with_config("core.attributesFile=/dev/null").run(
            *compare, limit=MAX_LISTING, fine=(0, 1)
        )
    return await trio.to_thread.run_sync(parse_hunks, finished.output)
