import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import trio

from hostd.checkout.checkpoints import retention
from protocol.changes import Scope, Subject
from protocol.checkout_review import CheckoutChanges, CheckoutDiff, CheckoutPatch
from protocol.checkpoints import ReadCheckpoints, TakeCheckpoint


async def turn(target, checkout, checkpoint):
    changes = await target.ask(CheckoutChanges(checkout, Scope("turn", checkpoint.id)))
    return {file.path: (file.status, file.added, file.removed) for file in changes.files}


async def test_a_checkpoint_touches_nothing_of_the_persons_and_needs_no_lock(sandbox, target, repo, hook, write, state):
    checkout, path = await target.checkout(repo)
    write(path, {"a.txt": "edited\n", "new": "new\n"})
    own = repo / ".git/worktrees/one"
    before, index, log = state(path), (own / "index").read_bytes(), sandbox.git(repo, "log", "--all")
    for name in ("reference-transaction", "post-index-change"):
        hook(name, f"touch {sandbox.root}/hooked")
    (own / "index.lock").touch()
    (sandbox.home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")

    checkpoint = await target.take(checkout, "Fix it\n\nnow, café")
    assert (checkpoint.prompt, checkpoint.branch) == ("Fix it\n\nnow, café", "icode/one")
    assert await target.ask(ReadCheckpoints(checkout)) == [checkpoint]
    assert not (sandbox.root / "hooked").exists()
    assert (state(path), (own / "index").read_bytes(), sandbox.git(repo, "log", "--all")) == (before, index, log)
    assert sandbox.git(repo, "stash", "list") == ""
    sandbox.git(repo, "fsck", "--strict")


async def test_checkpoints_survive_gc_with_the_commits_that_were_left_behind(
    sandbox, target, repo, write, state, commit_file
):
    checkout, path = await target.checkout(repo)
    start = await target.take(checkout)
    commit_file(path, "done", "committed\n")
    write(path, {"a.txt": "staged\n"})
    sandbox.git(path, "add", "a.txt")
    write(path, {"a.txt": "unstaged\n"})
    before, checkpoint = state(path), await target.take(checkout)
    await target.rewind(checkout, start)
    sandbox.git(repo, "reflog", "expire", "--expire=now", "--all")
    sandbox.git(repo, "gc", "--prune=now")
    await target.rewind(checkout, checkpoint)
    assert state(path) == before
    assert sandbox.git(path, "show", ":a.txt") == "staged"


async def test_a_turn_is_shown_against_the_state_that_it_began_in(target, repo, write, commit_file):
    checkout, path = await target.checkout(repo)
    start = await target.take(checkout)
    commit_file(path, "a.txt", "one\n2\nthree\n")
    first = await target.take(checkout)
    write(path, {"文档/é x.md": "hello\n", "x.log": "ignored\n"})
    (path / "src/b.py").rename(path / "c.py")
    second = await target.take(checkout)

    assert await turn(target, checkout, start) == {}
    assert await turn(target, checkout, first) == {"a.txt": ("modified", 1, 1)}
    assert (await target.ask(CheckoutChanges(checkout, Scope("turn", first.id[:8])))).commits == 1
    assert await turn(target, checkout, second) == {"c.py": ("renamed", 0, 0), "文档/é x.md": ("added", 1, 0)}
    assert "-two\n+2\n" in (await target.ask(CheckoutPatch(checkout, Scope("turn", first.id)))).text
    diff = await target.ask(CheckoutDiff(checkout, Subject("a.txt", scope=Scope("turn", first.id))))
    assert (diff.before, diff.after) == ("one\ntwo\nthree\n", "one\n2\nthree\n")
    assert (
        await target.refusal(CheckoutDiff(checkout, Subject("../x", scope=Scope("turn", first.id))))
    ).code == "BAD_PATH"

    await target.rewind(checkout, start)
    write(path, {"again": "1\n"})
    assert await turn(target, checkout, await target.take(checkout)) == {"again": ("added", 1, 0)}


async def test_a_manual_checkpoint_hides_nothing_of_a_turn(target, repo, write):
    checkout, path = await target.checkout(repo)

    async def edit(name, reason):
        write(path, {name: "x\n"})
        return await target.ask(TakeCheckpoint(checkout, reason))

    await target.take(checkout)
    first, second, end = await edit("a", "manual"), await edit("b", "manual"), await edit("c", "turn")
    assert [list(await turn(target, checkout, each)) for each in (second, end)] == [["b"], ["a", "b", "c"]]
    await target.rewind(checkout, first)
    await edit("d", "manual")
    assert list(await turn(target, checkout, await edit("e", "turn"))) == ["d", "e"]


async def test_a_turn_shows_the_files_of_submodules(target, with_submodule, write):
    checkout, path = with_submodule
    await target.take(checkout)
    write(path, {"lib/lib.py": "two\n"})
    checkpoint = await target.take(checkout)
    assert await turn(target, checkout, checkpoint) == {"lib/lib.py": ("modified", 1, 1)}
    assert "+++ b/lib/lib.py" in (await target.ask(CheckoutPatch(checkout, Scope("turn", checkpoint.id)))).text
    assert (
        await target.ask(CheckoutDiff(checkout, Subject("lib/lib.py", scope=Scope("turn", checkpoint.id))))
    ).after == "two\n"


async def test_an_id_must_name_one_checkpoint(target, repo):
    checkout, _ = await target.checkout(repo)
    starts = []
    while len(set(starts)) == len(starts):
        starts.append((await target.take(checkout)).id[0])
    assert (await target.refusal(CheckoutChanges(checkout, Scope("turn", starts[-1])))).code == "CHECKPOINT_AMBIGUOUS"
    for wrong in ("", "nothing"):
        assert (await target.refusal(CheckoutChanges(checkout, Scope("turn", wrong)))).code == "CHECKPOINT_NOT_FOUND"


@pytest.mark.parametrize(
    ("ages_and_sizes", "dropped"),
    [
        ([(0, 0)] * 100, 0),
        ([(0, 0)] * 300, 200),
        ([(31, 0), (29, 0), (0, 0)], 1),
        ([(3, 2**29), (2, 2**29), (1, 2**29), (0, 0)], 1),
        ([(1, 0), (0, 2**40)], 1),
    ],
)
def test_retention_is_bounded_by_count_age_and_size(ages_and_sizes, dropped):
    today = datetime.now(UTC)
    assert retention.past_retention([(today - timedelta(age), size) for age, size in ages_and_sizes]) == dropped


def test_the_largest_files_are_left_out_until_the_rest_fits():
    assert retention.too_large({"small": 1, "huge": 51 * 2**20}) == {"huge"}
    assert retention.too_large({str(number): 48 * 2**20 + number for number in range(12)}) == {"10", "11"}


async def test_old_checkpoints_go_with_their_refs_but_not_one_being_rewound_to(
    sandbox, target, repo, monkeypatch, commit_file, days_pass
):
    monkeypatch.setattr(retention, "MAX_CHECKPOINTS", 2)
    checkout, path = await target.checkout(repo)
    taken = []
    for number in range(3):
        commit_file(path, "count", str(number))
        taken.append(await target.take(checkout))
    assert await target.ask(ReadCheckpoints(checkout)) == taken[1:]
    undo = (await target.rewind(checkout, taken[1])).undo
    assert await target.ask(ReadCheckpoints(checkout)) == [*taken[1:], undo]
    days_pass(31)
    last = await target.take(checkout)
    assert await target.ask(ReadCheckpoints(checkout)) == [last]
    assert len(sandbox.git(repo, "for-each-ref", "refs/icode").splitlines()) == 2


async def test_a_flood_of_untracked_files_is_refused(target, repo, write, monkeypatch):
    monkeypatch.setattr(retention, "MAX_UNTRACKED", 3)
    checkout, path = await target.checkout(repo)
    write(path, dict.fromkeys("wxyz", ""))
    assert (await target.refusal(TakeCheckpoint(checkout, "manual"))).code == "TOO_MANY_FILES"


@pytest.mark.parametrize("damaged", ["index", "memory.json", "HEAD"])
async def test_a_damaged_cache_is_made_anew(target, repo, write, damaged):
    checkout, path = await target.checkout(repo)
    await target.take(checkout)
    write(repo / ".git/worktrees/one/icode-chk_one", {damaged: "garbage"})
    write(path, {"new": "1\n"})
    assert await turn(target, checkout, await target.take(checkout)) == {"new": ("added", 1, 0)}


async def test_an_edit_that_keeps_size_and_mtime_is_seen(target, repo, write):
    checkout, path = await target.checkout(repo)
    for text in ("1\n", "2\n"):
        write(path, {"a.txt": text})
        os.utime(path / "a.txt", (1000, 1000))
        checkpoint = await target.take(checkout)
    assert (
        await target.ask(CheckoutDiff(checkout, Subject("a.txt", scope=Scope("turn", checkpoint.id))))
    ).after == "2\n"


async def test_checkpoints_never_get_in_a_committing_agents_way(sandbox, target, repo):
    checkout, path = await target.checkout(repo)
    script = "for n in $(seq 15); do echo $n > f$n && git add -A && git commit -qm $n || exit 1; done"
    async with trio.open_nursery() as nursery:
        agent = await nursery.start(
            lambda task_status: trio.run_process(["sh", "-c", script], cwd=path, task_status=task_status)
        )
        while agent.poll() is None:
            await target.take(checkout)
    assert sandbox.git(path, "rev-list", "--count", "HEAD") == "16"


async def test_checkpoints_are_listed_when_the_folder_is_gone(target, repo):
    checkout, _ = await target.checkout(repo)
    checkpoint = await target.take(checkout)
    shutil.rmtree(Path(checkout.path))
    assert await target.ask(ReadCheckpoints(checkout)) == [checkpoint]
    assert (await target.refusal(TakeCheckpoint(checkout, "turn"))).code == "WORKTREE_MISSING"
