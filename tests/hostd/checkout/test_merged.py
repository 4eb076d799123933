import pytest

from protocol.removal import (
    DeleteKeptBranch,
    ExpireRemoved,
    FindLanded,
    InspectRemoval,
    MadeBranch,
    ReadKeptBranches,
    RemoveCheckout,
)


@pytest.fixture
async def worked(target, repo, commit_file):
    """A checkout with three commits, and its path."""
    checkout, path = await target.checkout(repo)
    commit_file(path, "a.txt", "one\ntwo\nthree\nfour\n")
    commit_file(path, "new", "new\n")
    commit_file(path, "src/b.py", "b = 2\n")
    return checkout, path


@pytest.fixture
def unmerged(target):
    async def count(checkout):
        return (await target.ask(InspectRemoval(checkout))).facts.unmerged

    return count


def land(sandbox, repo, how, branch="icode/one"):
    if how == "rebase":
        sandbox.git(
            repo, "cherry-pick", *sandbox.git(repo, "rev-list", "--reverse", "--no-merges", f"..{branch}").split()
        )
    else:
        sandbox.git(repo, "merge", "--no-commit", "--squash" if how == "squash" else "--no-ff", branch)
        sandbox.git(repo, "commit", "-m", "Land it")


async def test_unmerged_commits_are_counted_wherever_head_is(sandbox, target, worked, commit_file, unmerged):
    checkout, path = worked
    await target.take(checkout)
    error = await target.refusal(RemoveCheckout(checkout, target.trash))
    assert (error.code, error.details["commits"], "3 commits" in error.message) == ("BRANCH_UNMERGED", 3, True)
    sandbox.git(path, "switch", "--detach", "main")
    commit_file(path, "detached", "")
    assert await unmerged(checkout) == 4
    sandbox.git(path, "switch", "-c", "another")
    assert await unmerged(checkout) == 4


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
async def test_landed_work_is_merged_but_not_what_came_after(sandbox, repo, worked, commit_file, unmerged, how):
    checkout, path = worked
    commit_file(repo, "a.txt", "zero\none\ntwo\nthree\n")
    land(sandbox, repo, how)
    assert await unmerged(checkout) == 0
    commit_file(repo, "src/b.py", "b = 3\n")
    assert await unmerged(checkout) == 0
    commit_file(path, "src/b.py", "b  =  2\n")
    assert await unmerged(checkout) == 1


async def test_taking_back_part_of_a_squash_is_new_work(sandbox, repo, worked, unmerged):
    checkout, path = worked
    land(sandbox, repo, "squash")
    sandbox.git(path, "revert", "--no-edit", "HEAD")
    assert await unmerged(checkout) == 1


@pytest.mark.parametrize("how", ["squash", "rebase"])
async def test_a_branch_that_took_in_its_base_first_is_merged(sandbox, repo, worked, commit_file, unmerged, how):
    checkout, path = worked
    commit_file(repo, "other", "other\n")
    sandbox.git(path, "merge", "--no-edit", "main")
    land(sandbox, repo, how)
    commit_file(repo, "new", "changed again\n")
    assert await unmerged(checkout) == 0


async def test_a_squash_with_more_in_it_is_merged(sandbox, repo, worked, commit_file, unmerged):
    sandbox.git(repo, "merge", "--squash", "icode/one")
    commit_file(repo, "changelog", "It landed\n")
    assert await unmerged(worked[0]) == 0


async def test_other_binary_content_is_not_the_same_change(target, repo, commit_file, unmerged):
    checkout, path = await target.checkout(repo)
    commit_file(path, "image", "\0ours")
    commit_file(repo, "image", "\0theirs")
    assert await unmerged(checkout) == 1


def switches(a, b):
    return f"[a]\nenabled = {a}\n\n\n\n[b]\nenabled = {b}\n"


@pytest.mark.parametrize("how", ["squash", "rebase"])
async def test_the_same_edit_in_another_place_is_not_the_same_change(sandbox, target, repo, commit_file, unmerged, how):
    commit_file(repo, "c.toml", switches("false", "false"))
    checkout, path = await target.checkout(repo)
    commit_file(path, "c.toml", switches("true", "false"))
    commit_file(repo, "c.toml", switches("false", "true"))
    assert (await unmerged(checkout), await target.ask(FindLanded([checkout]))) == (1, [])
    land(sandbox, repo, how)
    commit_file(repo, "c.toml", switches("maybe", "true"))
    (sandbox.home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n")
    assert await unmerged(checkout) == 0


async def test_a_merge_driver_that_drops_our_side_does_not_make_it_merged(sandbox, target, repo, commit_file, unmerged):
    sandbox.git(repo, "config", "merge.ours.driver", "true")
    commit_file(repo, ".gitattributes", "a.txt merge=ours\n")
    checkout, path = await target.checkout(repo)
    commit_file(path, "a.txt", "one\ntwo\nthree\nfour\n")
    commit_file(repo, "a.txt", "zero\none\ntwo\nthree\n")
    assert await unmerged(checkout) == 1
    commit_file(repo, "a.txt", "zero\none\ntwo\nthree\nfour\n")
    assert await unmerged(checkout) == 0


async def test_merged_on_the_remote_counts_and_pushed_does_not(sandbox, repo, worked, unmerged):
    sandbox.git(sandbox.root, "clone", repo, "forge")
    sandbox.git(repo, "remote", "add", "origin", sandbox.root / "forge")
    sandbox.git(repo, "push", "--set-upstream", "origin", "icode/one")
    assert await unmerged(worked[0]) == 3
    land(sandbox, sandbox.root / "forge", "squash")
    sandbox.git(repo, "fetch")
    assert await unmerged(worked[0]) == 0


@pytest.mark.parametrize("base", ["deleted", "tag"])
async def test_without_a_base_the_repositorys_own_branch_decides(sandbox, target, repo, commit_file, unmerged, base):
    sandbox.git(repo, "tag" if base == "tag" else "branch", "start")
    checkout, path = await target.checkout(repo, base="start")
    if base == "deleted":
        sandbox.git(repo, "branch", "-D", "start")
    assert await unmerged(checkout) == 0
    commit_file(path, "work", "work")
    assert await unmerged(checkout) == 1
    land(sandbox, repo, "squash")
    assert await unmerged(checkout) == 0


async def test_landed_means_clean_with_work_and_merged(sandbox, target, repo, commit_file):
    names = "merged", "squashed", "dirty", "unmerged", "unused", "caught-up", "missing"
    made = {name: await target.checkout(repo, name) for name in names}
    for name in names[:4]:
        commit_file(made[name][1], name, name)
    for name, how in (("merged", "merge"), ("squashed", "squash"), ("dirty", "merge")):
        land(sandbox, repo, how, f"icode/{name}")
    (made["dirty"][1] / "more").touch()
    sandbox.git(made["caught-up"][1], "merge", "main")
    sandbox.git(repo, "worktree", "remove", made["missing"][1])
    assert await target.ask(FindLanded([checkout for checkout, _ in made.values()])) == ["chk_merged", "chk_squashed"]


async def test_deleting_an_unmerged_branch_takes_its_name_and_can_be_undone(sandbox, target, repo, worked, days_pass):
    checkout, path = worked
    branch, tip = MadeBranch("icode/one", checkout.base), sandbox.git(path, "rev-parse", "HEAD")
    kept, absent = await target.ask(ReadKeptBranches(str(repo), [branch, MadeBranch("icode", checkout.base)]))
    assert (kept.merged, kept.unmerged, kept.tip, kept.checked_out, absent.exists) == (False, 3, tip, str(path), False)

    confirmed = DeleteKeptBranch(str(repo), branch, "icode/one")
    assert (await target.refusal(confirmed)).code == "BRANCH_CHECKED_OUT"
    sandbox.run("git", "rebase", "--exec", "false", "main", cwd=path)
    assert (await target.refusal(confirmed)).code == "BRANCH_CHECKED_OUT"
    sandbox.git(repo, "worktree", "remove", path)
    for confirm in (None, "one"):
        assert (await target.refusal(DeleteKeptBranch(str(repo), branch, confirm))).details == {"commits": 3}
    assert (await target.ask(confirmed)).tip == tip
    assert (await target.refusal(confirmed)).code == "BRANCH_NOT_FOUND"

    for days, missing in ((29, False), (2, True)):
        days_pass(days)
        await target.ask(ExpireRemoved(target.trash, [str(repo)]))
        sandbox.git(repo, "gc", "--prune=now")
        assert bool(sandbox.run("git", "cat-file", "-e", tip, cwd=repo).returncode) == missing


async def test_a_merged_branch_is_deleted_without_a_question(sandbox, target, repo, worked):
    checkout, _ = worked
    land(sandbox, repo, "squash")
    await target.ask(RemoveCheckout(checkout, target.trash))
    await target.ask(DeleteKeptBranch(str(repo), MadeBranch("icode/one", checkout.base)))
    assert sandbox.git(repo, "branch") == "* main"
