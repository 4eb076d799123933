"""What the window does for the page in a browser's place. Keys and clicks are X's own, where that matters."""

from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect

from tests.support.sandbox import each_with, eventually
from ui.native.launchers import ICON


def open_shell(sandbox, window):
    window.place(0, 0, 1280, 833)
    window.room.add_project(sandbox.repo(files={"app.py": "price = 1\n"}))
    session = window.room.new_session("shell")
    window.click(window.room.terminal)
    return sandbox.json("session", "show", session)


def test_the_clipboard_is_the_desktops(sandbox, window):
    room, session = window.room, open_shell(sandbox, window)

    window.fill_clipboard("echo grüß-$((6 * 7))".encode())
    window.x("key", "ctrl+shift+v")
    room.expect_terminal("grüß-$((6")
    window.x("key", "Return")
    room.expect_terminal("grüß-42")

    room.terminal.evaluate("({ terminal }) => terminal.selectAll()")
    window.x("key", "ctrl+shift+c")
    eventually(lambda: "grüß-42" in window.clipboard())

    room.type(r"printf '\033]52;c;%s\a' $(printf from-a-program | base64)")
    eventually(lambda: window.clipboard() == "from-a-program")

    window.fill_clipboard(b"# by the menu")
    window.click(room.terminal, button=3)
    eventually(lambda: window.x("search", "--onlyvisible", "--class", "icode").count("\n") == 1)
    window.x("key", "Down", "Return")
    room.expect_terminal("# by the menu")

    window.fill_clipboard(ICON.read_bytes(), "image/png")
    window.x("key", "ctrl+shift+v")
    room.expect_terminal("/images/")
    [image] = sandbox.profile.home.glob("images/*")
    assert image.read_bytes()[:24] == ICON.read_bytes()[:24]  # the rest is encoded anew

    room.open_file("app.py")
    window.x("key", "ctrl+a", "ctrl+c")
    eventually(lambda: window.clipboard() == "price = 1\n")
    window.fill_clipboard(b"price = 2\n")
    window.x("key", "ctrl+v")
    room.expect_text("app.py", "price = 2\n")
    window.x("key", "ctrl+s")
    eventually(lambda: Path(session["worktree"], "app.py").read_text() == "price = 2\n")

    room.row_action("app.py", "Copy path")
    eventually(lambda: window.clipboard() == "app.py")


def test_only_web_links_are_opened_and_those_in_the_browser(sandbox, desktop, window):
    page, home = window.page, window.page.url
    sandbox.script("xdg-open", f'exec {sandbox.env["BROWSER"]} "$@"')  # where Qt would send another scheme
    (notes := sandbox.home / "notes.txt").write_text("private")
    follow = """([href, target]) => {
        const link = Object.assign(document.createElement("a"), { href, target });
        document.body.appendChild(link).click();
    }"""
    for url in (notes.as_uri(), "mailto:me@example.invalid", "myapp://run", "data:text/html,hello"):
        page.evaluate("(url) => { window.open(url, '_blank', 'noreferrer') }", url)
        for target in ("_blank", ""):
            page.evaluate(follow, [url, target])

    web = [f"http://localhost:9/{name}?q=a%20b" for name in ("script", "new-tab", "same-tab")]
    page.evaluate("(url) => { window.open(url, '_blank', 'noreferrer') }", web[0])
    page.evaluate(follow, [web[1], "_blank"])
    page.evaluate(follow, [web[2], ""])
    eventually(lambda: len(desktop.opened()) >= len(web))
    assert sorted(desktop.opened()) == sorted(web)
    assert (page.url, window.all()) == (home, [window.id])
    window.point(40, 120)  # Tasks, in the rail. Playwright would wait for the navigations that were refused
    window.x("click", 1)
    eventually(lambda: window.title() == "Tasks · iCode")


def test_back_forward_and_reload_work_except_in_a_terminal(sandbox, window):
    room, page = window.room, window.page
    open_shell(sandbox, window)
    page.evaluate("window.sameDocument = true")
    room.type("cat -v")
    window.x("key", "F5", "alt+Left")
    room.expect_terminal("^[[15~^[[1;3D")

    room.go("Tasks")
    window.x("key", "alt+Left")
    page.wait_for_url("**/sessions/*")
    room.go("Tasks")
    assert page.evaluate("window.sameDocument")
    with page.expect_event("load"):
        window.x("key", "F5")
    expect(page.get_by_role("heading", name="Tasks", exact=True)).to_be_visible()


def test_a_page_whose_process_dies_comes_back(window):
    window.room.go("Tasks")
    window.page.evaluate("document.title = 'Doomed · iCode'")
    eventually(lambda: window.title() == "Doomed · iCode")
    [process] = window.processes()
    for child, words in each_with("cmdline", process.children(recursive=True)):
        if "--type=renderer" in " ".join(words):
            with suppress(psutil.NoSuchProcess):
                child.kill()
    eventually(lambda: window.title() == "Tasks · iCode")
