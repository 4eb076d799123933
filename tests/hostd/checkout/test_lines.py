"""Staging, unstaging and discarding lines: the pure rule, and then real repositories."""

import random
import subprocess
from itertools import count

import pytest
from attrs import evolve
from hypothesis import assume, given
from hypothesis import strategies as st

from hostd.checkout.diffs.lines import Selection, apply, parse_hunks, split, take
from protocol.changes import STAGED, UNSTAGED, Subject
from protocol.errors import IcodeError
from protocol.steps import Hunk, OnLines, PutBack

EVERY = range(1, 500)


@pytest.mark.parametrize(
    ("before", "after", "hunk", "removed", "added", "result"),
    [
        ("a b c ", "A B C ", (1, 4, 1, 4), [2], [2], "a B c "),
        ("a b c ", "A B C ", (1, 4, 1, 4), [1, 3], [1, 3], "A b C "),
        ("a b ", "X Y Z ", (1, 3, 1, 4), [1], [1, 2, 3], "X Y Z b "),
        ("a b z ", "X Y z ", (1, 3, 1, 3), [], [1, 2], "a b X Y z "),
        ("a b c ", "X ", (1, 4, 1, 2), [1, 2], [], "c "),
        ("a b", "a b c d ", (3, 3, 3, 5), [], [3], "a b c "),
        ("a b c ", "a b", (3, 4, 3, 3), [3], [], "a b"),
        ("a b", "a b c", (2, 3, 2, 4), [], [3], "a b c"),
        ("", "x y", (1, 1, 1, 3), [], [1], "x "),
        ("a ", "a", (1, 2, 1, 2), [1], [1], "a"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_where_chosen_lines_go(before, after, hunk, removed, added, result, newline):
    if " " not in before + after:
        newline = "\n"
    before, after, result = (text.replace(" ", newline).encode() for text in (before, after, result))
    assert apply(split(before), split(after), Selection([Hunk(*hunk)], removed, added)) == result


@pytest.mark.parametrize("hunks", [[(0, 1, 1, 1)], [(1, 4, 1, 2)], [(2, 1, 1, 1)], [(1, 3, 1, 2), (2, 3, 2, 3)]])
def test_hunks_that_do_not_fit_are_refused(hunks):
    with pytest.raises(IcodeError):
        apply([b"a\n", b"b\n"], [b"c\n", b"d\n"], Selection([Hunk(*each) for each in hunks], EVERY, EVERY))


def test_an_empty_range_is_numbered_by_the_line_below_it():
    assert parse_hunks(b"@@ -0,0 +1,2 @@\n+@@ -9 +9 @@\n@@ -3 +4,0 @@ x\n") == [Hunk(1, 1, 1, 3), Hunk(3, 4, 5, 5)]


class Edit:
    """A file and its changed version, made line by line, so that what each selection must give is known beforehand.

    Every line is unique, so git finds the same hunks. Chosen lines keep their order on each side.
    """

    def __init__(self, chance, newline):
        numbers = count()

        def lines(most):
            texts = [b"plain", b"caf\xe9", "文".encode(), b"+plus", b"@@ -1 +1 @@", b"\\ No newline", b"a\x0cb", b"\t "]
            return [b"%s %d%s" % (chance.choice(texts), next(numbers), newline) for _ in range(chance.randint(0, most))]

        self.parts = [
            ([b"kept %d%s" % (next(numbers), newline)] * bool(n), lines(3), lines(3))
            for n in range(chance.randint(1, 4))
        ]
        self.before = [line for kept, old, _ in self.parts for line in kept + old]
        self.after = [line for kept, _, new in self.parts for line in kept + new]
        self.chosen = {line for _, old, new in self.parts for line in old + new if chance.random() < 0.5}

    def numbers(self, lines):
        return [number for number, line in enumerate(lines, start=1) if line in self.chosen]

    def hunks(self):
        old_at = new_at = 1
        for kept, old, new in self.parts:
            old_at, new_at = old_at + len(kept), new_at + len(kept)
            yield Hunk(old_at, old_at + len(old), new_at, new_at + len(new))
            old_at, new_at = old_at + len(old), new_at + len(new)

    def check(self, result, *, forwards=True):
        source, target = (self.before, self.after) if forwards else (self.after, self.before)
        lines = split(result)
        assert sorted(lines) == sorted(set(source) ^ self.chosen)
        for side in (source, target):
            assert [line for line in lines if line in side] == [line for line in side if line in lines]


@given(st.randoms(use_true_random=False), st.sampled_from([b"\n", b"\r\n"]))
def test_any_selection_gives_exactly_its_lines(chance, newline):
    edit = Edit(chance, newline)
    selection = Selection(list(edit.hunks()), edit.numbers(edit.before), edit.numbers(edit.after))
    edit.check(apply(edit.before, edit.after, selection))
    edit.check(apply(edit.after, edit.before, selection.inverted()), forwards=False)
    assert apply(edit.before, edit.after, Selection(selection.hunks, EVERY, EVERY)) == b"".join(edit.after)


@given(st.randoms(use_true_random=False), st.sampled_from([b"\n", b"\r\n"]), st.booleans(), st.booleans())
def test_all_lines_give_the_other_side_down_to_its_last_newline(chance, newline, cut_before, cut_after):
    edit = Edit(chance, newline)
    assume(any(edit.parts[-1][1:]))  # or else the last newline belongs to no hunk
    before = b"".join(edit.before).removesuffix(newline * cut_before)
    after = b"".join(edit.after).removesuffix(newline * cut_after)
    everything = Selection(list(edit.hunks()), EVERY, EVERY)
    assert (take(before, after, everything), take(after, before, everything.inverted())) == (after, before)


def indexed(sandbox, path, name="file"):
    shown = subprocess.run(["git", "cat-file", "blob", f":{name}"], cwd=path, env=sandbox.env, capture_output=True)
    return None if shown.returncode else shown.stdout


@pytest.mark.parametrize("autocrlf", [False, True])
async def test_staging_any_selection_gives_that_content_and_unstaging_inverts_it(sandbox, target, repo, autocrlf):
    sandbox.git(repo, "config", "core.autocrlf", str(autocrlf))
    checkout, path = await target.checkout(repo)
    file, chance = path / "file", random.Random(6)

    def on_disk(lines, ended):
        content = b"".join(lines) if ended else b"".join(lines).removesuffix(b"\n").removesuffix(b"\r")
        return content.replace(b"\n", b"\r\n") if autocrlf else content

    for _ in range(40):
        newline = b"\n" if autocrlf else chance.choice([b"\n", b"\r\n"])
        edit = Edit(chance, newline)
        if not edit.chosen:
            continue
        ends = [chance.random() < 0.7 or len(lines) < 2 for lines in (edit.before, edit.after)]
        file.write_bytes(on_disk(edit.before, ends[0]))
        sandbox.git(path, "rm", "--cached", "--force", "--ignore-unmatch", "file")
        if edit.before:
            sandbox.git(path, "add", "file")
        sandbox.git(path, "commit", "--allow-empty", "-m", "Before")
        committed = indexed(sandbox, path)
        file.write_bytes(edited := on_disk(edit.after, ends[1]))
        choice = edit.numbers(edit.before), edit.numbers(edit.after)
        # Git's own hunks take in a kept line whose newline comes or goes, so there the client's are given.
        hunks = None if all(ends) else list(edit.hunks())

        def ended(content, newline=newline):
            return content + newline if content and not content.endswith(b"\n") else content or b""

        await target.step(checkout, OnLines("stage", Subject("file", scope=UNSTAGED), *choice, hunks=hunks))
        edit.check(ended(indexed(sandbox, path)))
        assert file.read_bytes() == edited
        await target.step(checkout, OnLines("unstage", Subject("file", scope=STAGED), list(EVERY), list(EVERY)))
        assert indexed(sandbox, path) == committed

        await target.step(checkout, OnLines("discard", Subject("file", scope=UNSTAGED), *choice, hunks=hunks))
        left = file.read_bytes() if file.exists() else b""
        edit.check(ended(left.replace(b"\r\n", b"\n") if autocrlf else left), forwards=False)
        assert not autocrlf or left.count(b"\n") == left.count(b"\r\n")
        await target.step(checkout, PutBack())
        assert file.read_bytes() == edited


async def test_unstaging_some_lines_leaves_the_others_staged(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    (path / "a.txt").write_text("ONE\ntwo\nthree\nfour\n")
    sandbox.git(path, "mv", "a.txt", "b.txt")
    sandbox.git(path, "add", "b.txt")
    await target.step(checkout, OnLines("unstage", Subject("b.txt", "a.txt", STAGED), [1], [1]))
    assert indexed(sandbox, path, "b.txt") == b"one\ntwo\nthree\nfour\n"
    assert await target.areas(checkout) == {"staged": {"b.txt": "renamed"}, "unstaged": {"b.txt": "modified"}}


@pytest.mark.parametrize("verb", ["stage", "discard"])
@pytest.mark.parametrize("what", ["file", "index"])
async def test_a_selection_on_a_diff_that_has_changed_is_refused(sandbox, target, repo, state, verb, what):
    checkout, path = await target.checkout(repo)
    (path / "a.txt").write_text("one\n2\nthree\n")
    version = (await target.diff(checkout, "a.txt", scope=UNSTAGED)).version
    (path / "a.txt").write_text("one\n3\nthree\n")
    if what == "index":
        sandbox.git(path, "add", "a.txt")
        (path / "a.txt").write_text("one\n2\nthree\n")
    before = state(path)
    error = await target.refused(checkout, OnLines(verb, Subject("a.txt", scope=UNSTAGED), [2], [2], version))
    assert (error.code, state(path)) == ("DIFF_CHANGED", before)


async def test_lines_of_new_deleted_and_executable_files(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    (path / "new").write_text("1\n2\n")
    (path / "new").chmod(0o755)
    sandbox.git(path, "add", "--intent-to-add", "new")
    (path / "a.txt").unlink()
    await target.step(checkout, OnLines("stage", Subject("new", scope=UNSTAGED), [], [2]))
    await target.step(checkout, OnLines("stage", Subject("a.txt", scope=UNSTAGED), [1], []))
    assert (indexed(sandbox, path, "new"), indexed(sandbox, path, "a.txt")) == (b"2\n", b"two\nthree\n")
    assert sandbox.git(path, "ls-files", "--stage", "new").startswith("100755")
    await target.step(checkout, OnLines("discard", Subject("a.txt", scope=UNSTAGED), [2], []))
    assert (path / "a.txt").read_text() == "three\n"
    await target.step(checkout, OnLines("discard", Subject("new", scope=UNSTAGED), [], [1]))
    assert ((path / "new").read_text(), (path / "new").stat().st_mode & 0o777) == ("2\n", 0o755)


async def test_a_discard_leaves_mixed_line_ends_and_goes_through_a_working_tree_encoding(sandbox, target):
    attributes = "mixed text\nwide text working-tree-encoding=UTF-16LE\n"
    files = {".gitattributes": attributes, "mixed": "a\nb\nc\n", "wide": "é\nb\n".encode("utf-16-le")}
    checkout, path = await target.checkout(sandbox.repo(files=files))
    (path / "mixed").write_bytes(b"a\r\nb\nnew\nc\r\n")
    (path / "wide").write_bytes("é\nb\nc\nd\n".encode("utf-16-le"))
    for name in ("mixed", "wide"):
        await target.step(checkout, OnLines("discard", Subject(name, scope=UNSTAGED), [], [3]))
    assert (path / "mixed").read_bytes() == b"a\r\nb\nc\r\n"
    assert (path / "wide").read_bytes() == "é\nb\nd\n".encode("utf-16-le")


async def test_what_has_no_lines_says_so(target, repo):
    checkout, path = await target.checkout(repo)
    (path / "binary").write_bytes(b"\0\n")
    (path / "link").symlink_to("a.txt")
    for name, code in {"binary": "NO_LINES", "link": "NO_LINES", "a.txt": "NOTHING_TO_DO", "../x": "BAD_PATH"}.items():
        assert (await target.refused(checkout, OnLines("stage", Subject(name, scope=UNSTAGED), [], [1]))).code == code


async def test_a_byte_order_mark_stays_on_top(sandbox, target):
    checkout, path = await target.checkout(sandbox.repo(files={"file": "\ufeffb\n".encode()}))
    (path / "file").write_text("\ufeffa\nb\nc\n")
    first = OnLines("stage", Subject("file", scope=UNSTAGED), [], [1], hunks=[Hunk(1, 1, 1, 2)])
    await target.step(checkout, evolve(first, verb="discard"))
    assert (path / "file").read_text() == "\ufeffb\nc\n"
    await target.step(checkout, PutBack())
    await target.step(checkout, first)
    assert indexed(sandbox, path).decode() == "\ufeffa\nb\n"


async def test_no_line_is_discarded_with_what_a_filter_hides(sandbox, target):
    repo = sandbox.repo(files={".gitattributes": "book filter=strip\n", "book": "code\n"})
    sandbox.git(repo, "config", "filter.strip.clean", "grep -v output")
    checkout, path = await target.checkout(repo)
    (path / "book").write_text(content := "code\noutput\nmore\n")
    error = await target.refused(checkout, OnLines("discard", Subject("book", scope=UNSTAGED), [], [2]))
    assert (error.code, (path / "book").read_text()) == ("NO_LINES", content)
