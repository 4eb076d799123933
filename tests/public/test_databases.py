import json

import pytest

from tests.public import database


def losses(then, now, where):
    """What an earlier version said, and this one does not. It may say more."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [loss for key in then for loss in losses(then[key], now.get(key, "(missing)"), f"{where}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) <= len(now):
        return [loss for item in then for loss in min((losses(item, each, f"{where}[]") for each in now), key=len)]
    return [] if then == now else [f"{where} was {then!r}, and is {now!r}"]


def test_the_current_schema_has_a_database():
    assert database.CURRENT.exists(), "Run `tools/test --exec python -m tests.public.database`, and commit the result."


@pytest.mark.parametrize("dump", sorted(database.FOLDER.glob("*.sql")), ids=lambda dump: dump.stem)
def test_a_database_of_every_version_opens_whole(sandbox, dump):
    database.install(dump, sandbox)
    assert database.empty_tables(sandbox.profile.database) == []
    for line, then in json.loads(dump.with_suffix(".json").read_text(encoding="utf-8")).items():
        assert then, line
        assert losses(then, database.answer_to(line, sandbox), line) == []
    assert sandbox.json("diag")["core"]["crashes"] == []
