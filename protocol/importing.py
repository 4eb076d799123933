"""Keeps down what imports cost a long-lived process."""

import gc
import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def as_if_absent(*modules: str) -> Iterator[None]:
    """Some libraries import others just because they are installed. Meanwhile that fails, unless one is loaded."""
    hidden = [name for name in modules if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


def settle_imports() -> None:
    """For when the imports are done."""
    linecache.clearcache()  # attrs leaves there the source of every method that it generates, some megabytes in all
    gc.freeze()  # a collection that walked all that is imported would hold up everything
