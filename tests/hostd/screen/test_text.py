import pytest

from tests.hostd.screen.attaching import emulate

SIZE = (10, 3)


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("", ""),
        ("one  \r\n\r\n\x1b[1;44mtwo \x1b[K\r\n", "one\n\ntwo"),
        ("a\tb\x1b[2;4Hc", "a       b\n   c"),
        ("a line that wraps over the top of the screen", "a line that wraps over the top of the screen"),
        ("nine cell端末 e\u0301", "nine cell端末 e\u0301"),
        ("\x1b]8;;https://example.com\x07link\x1b]8;;\x07\r\n\x1b[31m2\r\n3\r\n4\r\n5", "link\n2\n3\n4\n5"),
        ("$ less\r\n\x1b[?1049h\x1b[Hpage", "$ less\npage"),
        ("$ less\r\n\x1b[?1049h\x1b[Hpage\x1b[?1049l", "$ less"),
        ("half\x1b[3", "half"),
    ],
)
def test_the_text_is_what_a_person_would_copy(output, text):
    assert emulate(SIZE, output)[0].text() == (text, False)


def test_the_newest_mebibyte_is_kept_in_whole_characters():
    lines = [f"{number} {'端' * 400}" for number in range(1000)]
    text, truncated = emulate((1000, 3), "\r\n".join(lines))[0].text()
    assert truncated
    assert "\n".join(lines).endswith(text)
    assert 2**20 - 3 < len(text.encode()) <= 2**20
