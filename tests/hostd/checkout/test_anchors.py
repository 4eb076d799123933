import pytest
from hypothesis import given
from hypothesis import strategies as st

from hostd.checkout.diffs.anchors import anchor, find, hashed
from protocol.errors import IcodeError


def text(words):
    return "".join(f"{word}\n" for word in words.split())


@pytest.mark.parametrize(
    ("then", "lines", "now", "found"),
    [
        ("a b c", (2, 2), "x y a b c", 4),
        ("a b c d", (2, 3), "d b c", 2),
        ("a b c", (2, 2), "x b y", 2),
        ("a b c", (2, 2), "a B c", None),
        ("a b c d", (2, 3), "a b x c d", None),
        ("a r b r c", (4, 4), "x a r b r c", 5),
        ("a r b r c", (4, 4), "a r b R c", None),
        ("a r b r c", (2, 2), "b r c a r", 5),
        ("a } b", (2, 2), "x } y", None),
        ("a } b", (2, 2), "x a } y", 3),
        ("r " * 40, (20, 20), "r " * 39, None),
        ("a b c", (2, 2), "", None),
    ],
)
def test_a_note_follows_its_lines_and_no_others(then, lines, now, found):
    assert find(anchor("file", "after", text(then), *lines), hashed(text(now))) == found


@given(st.lists(st.sampled_from(["a", "b", "}", "\r"]), min_size=1, max_size=40), st.data())
def test_in_the_same_file_it_is_where_it_was(lines, data):
    first = data.draw(st.integers(1, len(lines)))
    last = data.draw(st.integers(first, len(lines)))
    content = "".join(f"{line}\n" for line in lines)
    assert find(anchor("file", "after", content, first, last), hashed(content)) == first


@pytest.mark.parametrize("lines", [(0, 1), (2, 1), (1, 4)])
def test_lines_that_are_not_there_are_refused(lines):
    with pytest.raises(IcodeError):
        anchor("file", "after", text("a b c"), *lines)
