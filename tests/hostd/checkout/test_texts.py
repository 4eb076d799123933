"""Reading and saving a file, and where a path may lead."""

import os
import stat

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from hostd.checkout.files import texts, writing
from protocol import checkout_files as asked
from protocol.editor import ENCODINGS, MAX_TEXT, Origin
from protocol.errors import IcodeError
from protocol.files import Change
from protocol.steps import Hunk
from tests.support.odd_files import ODD_FILES


@pytest.fixture
async def at(sandbox, target):
    made = await target.checkout(sandbox.repo())

    class At:
        checkout, top = made

        async def read(self, path, encoding="utf-8", at_head=False):
            [text] = await target.items(asked.CheckoutText(self.checkout, path, encoding, at_head))
            return text

        async def write(self, path, origin, data):
            return await target.ask(asked.WriteText(self.checkout, path, origin, data))

        async def edit(self, path, old, new, encoding="utf-8"):
            text = await self.read(path, encoding)
            return await self.write(path, text.origin, text.data.replace(old.encode(), new.encode()))

    return At()


async def code_of(attempt):
    with pytest.raises(IcodeError) as caught:
        await attempt
    return caught.value.code


async def test_odd_files_are_the_same_after_a_save_and_after_an_edit_and_its_reverse(at):
    others = {
        "utf-16-le": "\ufeffé\r\n".encode("utf-16-le"),
        "cp932": "日本\r\n語".encode("cp932"),
        "cp1252": b"\x80\n",
    }
    for name, content in (ODD_FILES | others).items():
        (file := at.top / name).write_bytes(content)
        text = await at.read(name, name if name in ENCODINGS else "utf-8")
        assert (await at.write(name, text.origin, text.data), file.read_bytes()) == (text.origin, content), name
        edited = await at.write(name, text.origin, b"new\n" + text.data + b"end")
        assert file.read_bytes() != content
        await at.write(name, edited, text.data)
        assert file.read_bytes() == content, name
    assert not list(at.top.glob(".icode-*"))


async def test_each_line_keeps_its_own_end_and_a_new_one_gets_the_most_common(at):
    (at.top / "a").write_bytes(b"a\r\nb\nc\r\nd\re\r\nf")
    await at.edit("a", "b\nc\nd\n", "B\nc\nnew\nd\n")
    assert (at.top / "a").read_bytes() == b"a\r\nB\nc\r\nnew\r\nd\re\r\nf"


LINES = st.lists(st.sampled_from(["", "a", "b"]), min_size=1, max_size=6)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("a\r\n", max_size=12), LINES, st.data())
def test_whatever_the_line_ends_the_saved_file_reads_back_as_typed(old, replacement, data):
    lines = texts.for_editor("a", old.encode(), "utf-8").data.decode().split("\n")
    start = data.draw(st.integers(0, len(lines)))
    end = data.draw(st.integers(start, len(lines)))
    new = "\n".join([*lines[:start], *replacement, *lines[end:]])
    hunk = Hunk(start + 1, end + 1, start + 1, start + 1 + len(replacement))
    saved = texts.with_ends_of(old, new, [hunk], data.draw(st.sampled_from(["\n", "\r", "\r\n"])))
    assert texts.for_editor("a", saved.encode(), "utf-8").data.decode() == new


async def test_the_mode_and_links_stay_and_a_reader_of_the_old_file_is_undisturbed(at):
    (real := at.top / "bin/run").parent.mkdir()
    real.write_text("old\n")
    real.chmod(0o750)
    (at.top / "folder").symlink_to("bin")
    (at.top / "link").symlink_to("folder/run")
    with real.open() as reader:
        await at.edit("link", "old", "new")
        assert reader.read() == "old\n"
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new\n", 0o750)
    assert os.readlink(at.top / "link") == "folder/run"


@pytest.mark.parametrize("moment", ["before", "while it is written"])
async def test_a_newer_write_is_never_overwritten(at, monkeypatch, moment):
    text, file = await at.read("README.md"), at.top / "README.md"

    def agent_writes(*_):
        facts = file.stat()
        file.write_bytes(text.data.swapcase())  # the same size and time
        os.utime(file, ns=(facts.st_atime_ns, facts.st_mtime_ns))

    agent_writes() if moment == "before" else monkeypatch.setattr(writing.os, "fsync", agent_writes)
    assert await code_of(at.write("README.md", text.origin, b"mine")) == "CHANGED_ON_DISK"
    assert (file.read_bytes(), list(at.top.glob(".icode-*"))) == (text.data.swapcase(), [])


async def test_a_deleted_file_comes_back_only_by_choice_and_in_its_old_form(at):
    (at.top / "a").write_bytes(b"\xef\xbb\xbfa\r\n")
    origin = (await at.read("a")).origin
    (at.top / "a").unlink()
    assert await code_of(at.write("a", origin, b"b\n")) == "CHANGED_ON_DISK"
    await at.write("a", evolve(origin, version=""), b"b\n")
    assert (at.top / "a").read_bytes() == b"\xef\xbb\xbfb\r\n"


async def test_what_cannot_be_edited_says_why(at):
    os.mkfifo(at.top / "pipe")
    (at.top / "folder").mkdir()
    with (at.top / "huge").open("wb") as huge:
        huge.truncate(2**40)
    for name, content in {"latin": b"\xe9", "wide": "a".encode("utf-16"), "nul": b"a" * 9000 + b"\0"}.items():
        (at.top / name).write_bytes(content)
    (at.top / "grows").write_bytes(b"\xe9" * MAX_TEXT)
    (at.top / "twin").write_bytes(b"\x87\x90")  # Shift JIS has two codes for this character, and writes the other
    assert {
        name: await code_of(at.read(name)) for name in ("pipe", "folder", "huge", "latin", "wide", "nul", "no")
    } == {
        "pipe": "NOT_A_FILE",
        "folder": "NOT_A_FILE",
        "huge": "TEXT_TOO_LARGE",
        "latin": "WRONG_ENCODING",
        "wide": "WRONG_ENCODING",
        "nul": "BINARY_FILE",
        "no": "FILE_NOT_FOUND",
    }
    assert await code_of(at.read("grows", "cp1252")) == "TEXT_TOO_LARGE"
    assert await code_of(at.read("twin", "cp932")) == "WRONG_ENCODING"


@pytest.mark.parametrize(("encoding", "character"), [("cp1252", "日"), ("euc-jp", "¥"), ("cp932", "−")])
async def test_a_character_that_the_encoding_lacks_or_would_swap_is_refused(at, encoding, character):
    (at.top / "a").write_bytes(b"a\n")
    assert await code_of(at.edit("a", "a", character, encoding)) == "UNENCODABLE"
    assert (at.top / "a").read_bytes() == b"a\n"


async def test_the_committed_text_is_as_a_checkout_would_have_it(sandbox, at):
    (at.top / ".gitattributes").write_text("*.txt text eol=crlf working-tree-encoding=UTF-16LE\n")
    (at.top / "a.txt").write_bytes("é\r\n".encode("utf-16-le"))
    assert await code_of(at.read("a.txt", at_head=True)) == "NOT_COMMITTED"
    sandbox.git(at.top, "add", ".")
    sandbox.git(at.top, "commit", "-m", "Add")
    assert await at.read("a.txt", "utf-16-le", at_head=True) == await at.read("a.txt", "utf-16-le")


async def test_no_request_leaves_the_checkout_or_enters_git(sandbox, target, at):
    (outside := sandbox.root / "outside").mkdir()
    (outside / "a.png").write_text("secret")
    (at.top / "out").symlink_to(outside)
    (at.top / "hop").symlink_to("out")
    (at.top / "file.png").symlink_to(outside / "a.png")
    (at.top / "dangling.png").symlink_to(outside / "new")
    sandbox.git(at.top, "init", "nested")
    (at.top / "inner").symlink_to("nested/.git")
    through = ["out/a.png", "hop/a.png", "inner/a.png", "../a.png", "out/../a.png", f"{outside}/a.png", "a\0.png"]
    through += [".git/a.png", ".GIT/a.png", "nested/.git/a.png", "x" * 5000 + ".png"]
    checkout, nothing = at.checkout, Origin("", "")
    for path in [*through, "file.png", "dangling.png"]:
        for request in (
            asked.CheckoutText(checkout, path, "utf-8"),
            asked.CheckoutText(checkout, path, "utf-8", at_head=True),
            asked.CheckoutPicture(checkout, path),
        ):
            assert await code_of(target.items(request)) == "BAD_PATH", request
        for request in (
            asked.WriteText(checkout, path, nothing, b"x"),
            asked.CheckoutFolder(checkout, path),
            asked.CheckoutBlame(checkout, path),
            asked.CheckoutFileHistory(checkout, path),
        ):
            assert await code_of(target.ask(request)) == "BAD_PATH", request
    for path in [*through, ".git", ""]:
        changes = [Change(verb, path) for verb in ("create", "create_folder", "delete", "copy")]
        for change in [*changes, Change("move", path, "b"), Change("move", "README.md", path)]:
            assert await code_of(target.ask(asked.ChangeCheckout(checkout, change, target.trash))) == "BAD_PATH", change
    assert [(file.name, file.read_text()) for file in outside.iterdir()] == [("a.png", "secret")]
