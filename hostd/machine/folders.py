"""Completes the path of a folder as a person types it."""

import os

from protocol.projects import Folder

MAX_FOLDERS = 50


def complete_folder(text: str) -> list[Folder]:
    """As in a shell, hidden folders are offered only once the dot is typed."""
    parent, start = os.path.split(os.path.expanduser("~/" if text in ("", "~") else text))
    if not os.path.isabs(parent):
        return []
    try:
        names = os.listdir(parent)
    except (OSError, ValueError):
        return []
    wanted = (name for name in names if name.casefold().startswith(start.casefold()) and (start or name[0] != "."))
    paths = (os.path.join(parent, name) for name in sorted(wanted, key=str.casefold))
    folders = list(filter(os.path.isdir, paths))[:MAX_FOLDERS]
    return [Folder(path, repository=os.path.exists(os.path.join(path, ".git"))) for path in folders]
