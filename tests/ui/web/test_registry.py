from playwright.sync_api import expect

from protocol.projects import ListProjects


def test_a_repository_is_found_opted_in_lost_regained_and_opted_out(sandbox, bench, room):
    (base := sandbox.root / "code").mkdir()
    for name in ("shop", "blog"):
        sandbox.repo(name).rename(base / name)
    room.open_settings("Projects")
    room.button("Add base folder").click()
    for path, outcome in ((base / "typo", room.dialog.get_by_role("alert")), (base, room.toast)):
        room.dialog.get_by_role("combobox", name="Folder").fill(str(path))
        room.dialog.get_by_role("button", name="Add base folder").click()
        expect(outcome).to_contain_text(str(path))
    expect(room.rows("Repositories")).to_contain_text(["blogUnmanaged", "shopUnmanaged"])
    room.page.get_by_label("Filter repositories").fill("SHOP")
    expect(room.rows("Repositories")).to_have_count(1)
    room.button("Opt in shop").click()
    expect(room.rows("Repositories")).to_contain_text(["shopManaged"])

    away = (base / "shop").rename(sandbox.root / "away")
    room.button("Scan again").click()
    expect(room.rows("Repositories")).to_contain_text(["Unavailable"])
    room.go("Projects")
    expect(room.project("shop")).to_contain_text("Unavailable")
    away.rename(base / "shop")
    bench.call(ListProjects())  # spares the wait for the home page's own next look
    expect(room.project("shop")).not_to_contain_text("Unavailable")

    room.open_settings("Projects")
    room.button(f"Remove the base folder {base}").click()
    expect(room.rows("Repositories")).to_contain_text(["shopManaged"])
    expect(room.rows("Repositories")).to_have_count(1)
    room.button("Opt out shop").click()
    expect(room.button("Opt in shop")).to_be_visible()
    assert bench.call(ListProjects()) == []
