import os
import shutil

import pytest

from hostd.checkout import scanning
from protocol.attention import GetOverview
from protocol.projects import AddBase, AddProject, ListProjects, RemoveBase, RemoveProject, SetProject, ShowRegistry
from protocol.recipes import ShowRecipe
from protocol.sessions import ListSessions, NewSession, StopSession
from protocol.tasks import NewTask


@pytest.fixture
def base(sandbox):
    (folder := sandbox.root / "code").mkdir()
    return folder


@pytest.fixture
def clone(sandbox, base):
    return lambda name: sandbox.repo(f"new-{name}").rename(base / name)


def standing(workbench):
    return {each.name: (each.managed, each.available) for each in workbench.call(ListProjects(everything=True))}


def test_a_scan_lists_each_repository_once_as_adding_it_would(sandbox, base, clone, workbench):
    shop, outside = clone("shop"), sandbox.repo("outside")
    sandbox.git(shop, "worktree", "add", base / "shop-fix")
    sandbox.git(base, "clone", "--bare", shop, "bare.git")
    sandbox.git(base, "clone", "--bare", shop, "layout/.bare")
    (base / "layout/.git").write_text("gitdir: ./.bare\n")
    sandbox.git(base, "init", "--object-format=sha256", "modern")
    sandbox.git(base, "init", "plain/deeper")
    sandbox.git(base, "init")  # a plain folder in it is not taken for this repository
    for name, target in {"alias": shop, "elsewhere": outside, "loop": base / "loop", "nowhere": base / "x"}.items():
        (base / name).symlink_to(target)
    (base / "damaged/.git").mkdir(parents=True)
    (base / "file").touch()
    clone("odd").rename(base / os.fsdecode(b"caf\xe9"))

    added = workbench.call(AddBase(str(base)))
    assert sorted(each.name for each in added.projects) == ["bare", "layout", "modern", "outside", "shop"]
    assert added.warnings == ["Skipped, as unreadable: caf\\xe9, damaged."]
    ids = {workbench.call(AddProject(str(base / name))).id for name in ("bare.git", "layout", "modern", "elsewhere")}
    assert ids | {workbench.call(AddProject(str(base / "shop-fix"))).id} == {each.id for each in added.projects}
    assert {workbench.refusal(AddBase(str(base / name))).code for name in ("file", "x")} == {"PATH_NOT_FOUND"}


def test_a_scan_is_bounded_and_starts_no_process(base, clone, monkeypatch):
    for name in "abc":
        clone(name)
    monkeypatch.setattr(scanning, "MAX_REPOSITORIES", 2)
    monkeypatch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("A process was started."))
    scan = scanning.scan_folder(str(base))
    assert [each.name for each in scan.repositories] == ["a", "b"]
    assert scan.warnings == ["Only the first 2 repositories are listed."]


def test_an_unmanaged_repository_runs_nothing_until_it_is_opted_in(sandbox, base, clone, workbench):
    shop = clone("shop")
    sandbox.git(shop, "config", "core.fsmonitor", f"touch {base}/ran; false")
    [found] = sandbox.json("project", "add-base", base)["projects"]
    assert (found["managed"], found["available"], sandbox.json("project", "list")) == (False, True, [])
    assert "shop · unmanaged" in sandbox.icode("project", "list", "--all").stdout
    assert "managed true" in sandbox.icode("project", "show", "shop").stdout
    for request in (NewSession("shop", "shell"), NewTask(str(shop), "Do"), ShowRecipe(found["id"])):
        refusal = workbench.refusal(request)
        assert (refusal.code, f"icode project add {shop}" in refusal.remedy) == ("PROJECT_UNMANAGED", True)
    assert not (base / "ran").exists()

    assert sandbox.json("project", "set", "shop", "managed", "true")["id"] == found["id"]
    session = workbench.call(NewSession("shop", "shell"))
    assert workbench.refusal(SetProject("shop", "managed", "false")).code == "SESSION_LIVE"
    workbench.call(StopSession(session.id))
    assert sandbox.json("project", "set", "shop", "managed", "false")["recipe"] is None
    assert (standing(workbench), workbench.call(ListSessions())) == ({"shop": (False, True)}, [])
    workbench.call(SetProject("shop", "managed", "true"))
    assert [each.id for each in workbench.call(ListSessions())] == [session.id]


def test_bases_are_remembered_and_a_scan_overrules_no_decision(sandbox, base, clone, workbench):
    own = workbench.project("shop")
    kept, dropped, _ = clone("kept"), clone("dropped"), clone("shop")
    workbench.call(AddBase(str(base)))
    workbench.kill_core()
    clone("late")
    assert workbench.call(SetProject("late", "managed", "true")).managed
    assert workbench.call(SetProject("shop", "pinned", "true")).id == own.id  # its namesake does not get in the way
    assert workbench.refusal(SetProject("shop", "managed", "true")).code == "AMBIGUOUS"
    workbench.call(AddProject(str(kept)))
    workbench.call(RemoveProject(str(dropped)))
    assert sorted(each.name for each in workbench.call(ShowRegistry()).projects) == ["kept", "late", "shop", "shop"]

    shutil.rmtree(base)
    assert [(each["path"], each["available"]) for each in sandbox.json("project", "bases")] == [(str(base), False)]
    assert sandbox.json("project", "remove-base", base)["forgotten"] == 2
    assert standing(workbench) == {"shop": (True, True), "late": (True, False), "kept": (True, False)}
    assert workbench.refusal(RemoveBase(str(base))).code == "BASE_FOLDER_NOT_FOUND"


def test_a_missing_repository_stays_listed_and_comes_back(sandbox, base, clone, workbench):
    shop, _ = clone("shop"), clone("blog")
    workbench.call(AddBase(str(base)))
    id = workbench.call(AddProject(str(shop))).id
    away = base.rename(sandbox.root / "away")
    assert not workbench.call(GetOverview()).projects[0].project.available
    assert standing(workbench) == {"shop": (True, False), "blog": (False, False)}
    assert "shop · unavailable" in sandbox.icode("project", "list").stdout
    assert "Bring it back" in sandbox.icode("project", "show", "shop").stdout
    assert workbench.refusal(NewSession("shop", "shell")).code == "REPOSITORY_MISSING"
    away.rename(base)
    assert standing(workbench) == {"shop": (True, True), "blog": (False, True)}

    moved = shop.rename(base / "store")
    assert standing(workbench)["store"] == (False, True)
    assert workbench.call(SetProject(id, "path", str(moved))).available
    assert standing(workbench) == {"shop": (True, True), "blog": (False, True)}
