"""Which ignored files a tool makes again. In doubt they go to the trash: `build/` and `dist/` can hold anything."""

import os
from pathlib import Path

from hostd.checkout.disk import is_folder

_FOLDERS = {
    *("node_modules", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".gradle", ".dart_tool"),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox", ".nox"),
}
_MARKERS = ("CACHEDIR.TAG", "pyvenv.cfg")  # by which Cargo's target/, many caches and virtual environments own up
_SUFFIXES = (".pyc", ".o", ".class", ".tsbuildinfo", ".DS_Store")


def is_rebuildable(top: Path, path: str) -> bool:
    if not is_folder(top / path):
        return path.endswith(_SUFFIXES)
    known = (top / path).name in _FOLDERS or any(os.path.lexists(top / path / marker) for marker in _MARKERS)
    # An editable install from git is a repository, and may hold work.
    return known and not any(".git" in folders or ".git" in files for _, folders, files in os.walk(top / path))
