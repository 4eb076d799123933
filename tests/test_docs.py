"""The manual hangs together."""

import re

from markdown_it import MarkdownIt

from tests.support.requirements import PROJECT

PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """To the project's own files, each as its path and its anchor."""
    inner = [child for token in tokens(page) for child in token.children or []]
    addresses = [address for each in inner if (address := each.attrs.get("href") or each.attrs.get("src"))]
    parts = [address.partition("#") for address in addresses if "://" not in address]
    return {((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts}


def anchors(page):
    found = tokens(page)
    titles = [found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere():
    known = {page: anchors(page) for page in PAGES}
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in known[path])
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = PROJECT / "README.md"
    assert {*PAGES} - {readme} - {path for path, _ in links(readme)} == set()
