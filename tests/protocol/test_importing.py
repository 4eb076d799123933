import sys

import pytest

from protocol.importing import as_if_absent


def test_a_module_is_absent_only_meanwhile_and_a_loaded_one_stays(tmp_path, monkeypatch):
    (tmp_path / "optional.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with as_if_absent("optional", "pytest"):
        with pytest.raises(ImportError):
            __import__("optional")
        assert __import__("pytest") is pytest
    assert __import__("optional") is sys.modules.pop("optional")


@pytest.mark.parametrize(
    ("daemon", "unwanted"),
    [("hostd.terminal", {"pytest"}), ("actors", {"pydantic", "rapidfuzz", "sqlite3", "packaging"})],
)
def test_a_daemon_starts_without_the_large_libraries_that_it_may_never_need(sandbox, daemon, unwanted):
    loaded = sandbox.run(
        sys.executable, "-P", "-c", f"import sys, {daemon}.__main__; print(*sys.modules)"
    ).stdout.split()
    assert "trio" in loaded
    assert not unwanted.intersection(loaded)
