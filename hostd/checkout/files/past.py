"""Who last changed each line of a file, and the commits that changed it."""

import os
from collections.abc import Iterator
from contextlib import suppress

import trio

from hostd.checkout.diffs.history import FIELDS, logged
from hostd.checkout.files.reading import committed_blob, known_to_git
from hostd.checkout.refs import resolve_commit
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.files import Blame, Blamed, FileHistory, Revision
from protocol.source_control import MAX_PAGE

_LOG = "log", "--follow", "--find-renames", "--name-status", "-z", "--no-show-signature", "--encoding=UTF-8"


async def read_blame(worktree: Worktree, path: str) -> Blame:
    name, _ = await committed_blob(worktree, path)
    git = worktree.git
    # Many people name such a file in their global config, and git dies in a repository that lacks it.
    skipped = await git.ask("config", "--path", "blame.ignoreRevsFile")
    lacking = skipped and not await trio.Path(worktree.path, skipped).exists()
    options = "--incremental", "--no-textconv", "--encoding=UTF-8", *(["--no-ignore-revs-file"] if lacking else [])
    told = await git.run("blame", *options, "HEAD", "--", name)
    if told.truncated:
        raise IcodeError("TEXT_TOO_LARGE", f"The blame of {path} is too long to read.", "Run `git blame` on it.")
    return await trio.to_thread.run_sync(_blame, told.output)


def _blame(output: bytes) -> Blame:
    """Each entry is a commit and its lines, then what is not yet known of that commit, and last a file name."""
    lines: list[Blamed] = []
    facts: dict[str, dict[str, str]] = {}
    commit = None
    for line in output.decode(errors="replace").split("\n")[:-1]:
        key, _, value = line.partition(" ")
        if commit is None:
            commit = key
            _, first, count = map(int, value.split())
            lines.append(Blamed(first, count, commit))
        elif key == "filename":
            commit = None
        else:
            facts.setdefault(commit, {})[key] = value
    commits = [logged(id, "", it["author-time"], it["author"], it["summary"]) for id, it in facts.items()]
    return Blame(sorted(lines, key=lambda blamed: blamed.first), commits)


async def read_file_history(worktree: Worktree, path: str) -> FileHistory:
    name = await known_to_git(worktree, path)
    if not await resolve_commit(worktree.git, "HEAD"):
        return FileHistory([], more=False)
    git = worktree.git.with_config("log.showRoot=true")
    listed = await git.run(*_LOG, f"--max-count={MAX_PAGE + 1}", f"--format={FIELDS}", "HEAD", "--", name)
    revisions = list(_revisions(listed.output))
    return FileHistory(revisions[:MAX_PAGE], more=listed.truncated or len(revisions) > MAX_PAGE)


def _revisions(output: bytes) -> Iterator[Revision]:
    fields = output.split(b"\0")[-2::-1]
    with suppress(IndexError):  # the runner's limit has cut the last one short
        while fields:
            commit = logged(*[fields.pop().decode(errors="replace") for _ in range(5)])
            changes = []  # several if the file was once a folder
            while fields and fields[-1].lstrip(b"\n")[:1].isupper():
                moved = fields.pop().lstrip(b"\n")[:1] in b"RC"
                old_path = os.fsdecode(fields.pop()) if moved else None
                changes.append(Revision(commit, os.fsdecode(fields.pop()), old_path))
            yield from changes[:1]
