"""The committed bundle is what its pinned sources give."""

import hashlib

import pytest

from tests.support.requirements import PROJECT, node, npm_folder


def digests(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}


@pytest.mark.slow
def test_a_rebuild_is_identical(sandbox):
    npm_folder("bundle")
    built = sandbox.run(node(), PROJECT / "tools/bundle/build.mjs", sandbox.root / "static")
    assert built.returncode == 0, built.stderr
    assert digests(sandbox.root / "static") == digests(PROJECT / "ui/web/static")
