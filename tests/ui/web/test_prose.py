import json

import pytest

from ui.web.prose import MAX_DEPTH, parse


def inline(text, folder=None):
    [(_, _, children)] = parse(text, folder)
    return children


@pytest.mark.parametrize(
    "text",
    [
        "<script>hit()</script> <b onclick=hit()>",
        "![a](https://example.com/a.png)",
        "[a](javascript:hit)",
        "[a](data:text/html,x)",
        "[a](//example.com)",
        "[a](mailto:a@example.com)",
        "[a](/settings)",
        "my_var_name",
    ],
)
def test_what_stays_text(text):
    assert "".join(inline(text)) == text


def test_links_and_tables():
    assert inline("[a](HTTPS://example.com)") == [("a", {"href": "HTTPS://example.com"}, ["a"])]
    assert inline("[a](../b%20c.md#top)", "docs") == [("a", {"path": "b c.md"}, ["a"])]
    assert "".join(inline("[a](../../b.md)", "docs")) == "[a](../../b.md)"
    [(tag, _, [(_, _, [(_, _, [cell])]), _])] = parse("| a |\n|--:|\n| b |")
    assert (tag, cell) == ("table", ("th", {"style": "text-align:right"}, ["a"]))


def test_deep_nesting_is_flattened():
    assert json.dumps(parse("*" * 3000 + "a" + "*" * 3000)).count("strong") < MAX_DEPTH


@pytest.mark.parametrize(
    "text",
    [f"[a]: https://example.com/{'x' * 15_000}\n\n" + "[a] " * 3700, "|a" * 250 + "\n" + "|-" * 250 + "\na" * 250],
    ids=["references", "sparse table"],
)
def test_a_little_text_is_no_huge_page(text):
    assert len(json.dumps(parse(text))) < 10 * len(text)
