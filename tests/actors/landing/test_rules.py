from functools import partial

import pytest
import trio
from hypothesis import given
from hypothesis import strategies as st

from actors.landing.flags import flags
from actors.landing.sorting import Trial, sort_out
from protocol.changes import ChangedFile, Changes, Patch
from protocol.checkout_landing import Coupled
from protocol.landing import Car

NAMES = "abcdefg"
pairs = st.lists(st.frozensets(st.sampled_from(NAMES), min_size=1, max_size=2), max_size=3)


@given(conflicting=pairs, breaking=pairs)
def test_a_train_lands_what_trying_its_cars_one_by_one_would(conflicting, breaking):
    """A commit is the names of the cars in it."""
    checks = []

    def any_in(sets, commit):
        return any(each <= set(commit) for each in sets)

    async def attempt(commit, cars):
        coupled = []
        for car in cars:
            fits = not any_in(conflicting, commit + car.id)
            commit += car.id * fits
            coupled.append(Coupled(commit) if fits else Coupled(None, ["file"]))
        checks.append(commit)
        return Trial(coupled, "Check failed." if any_in(breaking, commit) else None)

    expected = "_"
    for name in NAMES:
        expected += name * (not any_in([*conflicting, *breaking], expected + name))
    cars = [Car(name, name, name, "project", name, name, "main", 0) for name in NAMES]
    result = trio.run(partial(sort_out, "_", cars, attempt))
    assert result.commit == expected == "_" + "".join(car.id for car in result.through)
    assert set(result.returned) == set(NAMES) - set(expected)
    assert expected == "_" or expected in checks
    assert breaking or len(checks) == 1


def flagged(path, lines="", status="modified", old_path=None):
    patch = f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n{lines}\n"
    changes = Changes("", None, 0, 0, [ChangedFile(path, status, 1, 1, False, old_path)], False)
    return [each.kind for each in flags(changes, Patch(patch, False), "./scripts/verify --all", ["migrations"])]


@pytest.mark.parametrize(
    ("change", "kinds"),
    [
        (("tests/test_cart.py", "-def test_total():", "deleted"), ["deleted_test"]),
        (("src/cart.test.ts", "", "deleted"), ["deleted_test"]),
        (("tests/cart.py", "", "renamed", "tests/test_cart.py"), ["deleted_test"]),
        (("tests/test_cart.py", "-def test_total():\n-    assert total()"), ["deleted_test"]),
        (("src/lib.rs", "-    #[test]\n-    fn total() {}"), ["deleted_test"]),
        (("tests/test_cart.py", "-def test_total():\n+def test_the_total():"), []),
        (("tests/test_cart.py", "+@pytest.mark.skip\n def test_total():"), ["skipped_test"]),
        (("a.spec.js", "-it('adds', f)\n+it.skip('adds', f)"), ["skipped_test"]),
        (("cart_test.go", "+\tt.Skip()"), ["skipped_test"]),
        (("tests/test_cart.py", "-@pytest.mark.skip('a')\n+@pytest.mark.skip('b')"), []),
        ((".github/workflows/ci.yml",), ["ci"]),
        ((".icode.toml",), ["check"]),
        (("scripts/verify",), ["check"]),
        (("package.json", '-  "test": "jest"\n+  "test": "true"'), ["check"]),
        (("package.json", '+  "left-pad": "1"'), []),
        (("db/migrations/1.sql",), ["protected"]),
        (("src/latest.py", "-x = 1", "deleted"), []),
    ],
)
def test_what_deserves_a_second_look(change, kinds):
    assert flagged(*change) == kinds
