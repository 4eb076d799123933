"""Finds the repository around a path."""

import os
from contextlib import suppress
from pathlib import Path

import trio
from attrs import evolve
from dulwich.errors import NotGitRepository
from dulwich.repo import Repo

from hostd.checkout.filesystem import WINDOWS, real_path
from hostd.checkout.git import Git
from protocol.checkout import Repository
from protocol.errors import IcodeError


def absolute_path(text: str) -> Path:
    path = os.path.expanduser(text)
    if not os.path.isabs(path) or "\0" in path:
        remedy = f"Begin it with {'a drive' if WINDOWS else '/'} or ~."
        raise IcodeError("PATH_NOT_FOUND", f"{text!r} is not an absolute path.", remedy)
    return real_path(path)


async def find_repository(git: Git, text: str) -> Repository:
    path = await trio.to_thread.run_sync(absolute_path, text)
    if not await trio.Path(path).exists():
        raise IcodeError(
            "PATH_NOT_FOUND", f"{path} does not exist.", "Check the path, or start a new repository there with --init."
        )
    if primary := await find_primary(git, path if await trio.Path(path).is_dir() else path.parent):
        return describe(primary)
    raise IcodeError(
        "NOT_A_REPOSITORY",
        f"{path} is not inside a git repository.",
        "Choose another folder, or make this one a repository with --init.",
    )


async def find_primary(git: Git, folder: Path) -> Path | None:
    """The primary checkout of the repository around `folder`, or its git folder if it has none.

    One that holds the whole home folder, as for dotfiles, counts only when it is named itself.
    """
    try:
        primary = await trio.to_thread.run_sync(primary_by_dulwich, folder)
    except NotGitRepository:
        return None
    except Exception:  # dulwich has no one error for a repository that it cannot read
        primary = await _with_git(evolve(git, folder=folder))
    home = await trio.to_thread.run_sync(absolute_path, "~")
    return None if home.is_relative_to(primary) and folder != primary else primary


def describe(primary: Path) -> Repository:
    hidden_git_folder = primary.name in (".git", ".bare")
    name = primary.parent.name if hidden_git_folder else primary.name.removesuffix(".git")
    return Repository(str(primary), name or str(primary))


def primary_by_dulwich(folder: Path) -> Path:
    with Repo.discover(folder) as found:
        common = Path(found.commondir()).resolve()
        if found.get_config().get_boolean("core", "bare", False):
            return common
        if not found.bare and Path(found.controldir()).resolve() == common:
            return Path(found.path).resolve()
    # From a linked worktree, or from inside the git folder. A submodule's config names its checkout.
    with Repo(common) as shared:
        return common.parent if shared.bare and common.name == ".git" else Path(shared.path).resolve()


async def _with_git(git: Git) -> Path:
    common = Path(await git.line("rev-parse", "--path-format=absolute", "--git-common-dir"))
    if Path(await git.line("rev-parse", "--absolute-git-dir")) != common:
        git = git.at(common)
    with suppress(IcodeError):  # in a git folder there is a top folder only if its config names one
        return Path(await git.line("rev-parse", "--show-toplevel"))
    bare = await git.line("rev-parse", "--is-bare-repository") == "true"
    return common.parent if common.name == ".git" and not bare else common
