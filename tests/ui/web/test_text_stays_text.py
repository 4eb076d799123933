"""Script in the page would be a shell, so no name, path or message may ever become markup."""

import ast
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from protocol.projects import SetProject
from protocol.sessions import RenameSession
from tests.support.requirements import PROJECT

WEB = PROJECT / "ui/web"
TAKE_ONLY_LITERALS = {"props", "default_props", "add_slot", "run_javascript", "add_head_html", "add_body_html"}
MAKE_MARKUP = {"html", "markdown", "link", "icon"}
MARKUP = "<img src=x onerror=hit()>{{hit()}}${hit()}`\"'"


def faults(source):
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
        checked = [word.value for word in call.keywords if name in TAKE_ONLY_LITERALS or word.arg == "js_handler"]
        checked += call.args if name in TAKE_ONLY_LITERALS else []
        if name in MAKE_MARKUP or not all(isinstance(value, ast.Constant) for value in checked):
            yield ast.unparse(call)


@pytest.mark.parametrize(
    "source",
    [
        "e.props(f'title={t}')",
        "e.add_slot('a', template=t)",
        "run_javascript(c)",
        "e.on('a', js_handler=j)",
        "ui.html(t)",
    ],
)
def test_the_lint_finds(source):
    assert list(faults(source))


def test_only_literals_reach_what_is_evaluated():
    assert [(path.name, fault) for path in WEB.rglob("*.py") for fault in faults(path.read_text())] == []
    assert [path.name for path in WEB.glob("components/*.js") if "html" in path.read_text().lower()] == []


def test_markup_in_names_is_shown_as_typed(bench, room):
    project = bench.project()
    session = bench.session(project)
    bench.call(SetProject(project.id, "name", MARKUP))
    bench.call(RenameSession(session.id, f"</script>{MARKUP}"))
    bench.write(session, MARKUP, MARKUP)
    bench.run(session, 'report blocked question "$(cat ./\\<*)"')
    room.page.add_init_script("window.hits = 0; window.hit = () => hits++")

    room.visit()
    expect(room.needs).to_contain_text(f"</script>{MARKUP}{MARKUP}{MARKUP}")
    room.row_menu(MARKUP, "Bypass permission prompts")
    expect(room.dialog).to_contain_text(MARKUP)
    room.button("Cancel").click()
    room.open_session(session.id)
    expect(room.open_diff(MARKUP)).to_contain_text(MARKUP)
    room.add_note(MARKUP)
    expect(room.page.locator(".line-note")).to_contain_text(MARKUP)
    room.send_message(MARKUP)
    room.commit(MARKUP)
    expect(room.page.get_by_role("status").filter(has_text="Committed ")).to_contain_text(MARKUP)
    room.page.keyboard.press("Control+k")
    room.page.get_by_role("combobox", name="Command").fill("Pin")
    expect(room.dialog).to_contain_text(f"Pin {MARKUP}")

    assert room.page.evaluate("[hits, document.images.length]") == [0, 0]


def test_markup_in_commands_prompts_and_output_is_shown_as_typed(workbench, room):
    recipe = f"run = {json.dumps(MARKUP)}\nteardown = 'sh down.sh'\n{json.dumps(MARKUP)} = 1\n"
    script = f"cat <<'END'\n{MARKUP}\nEND\nexit 1\n"
    project = workbench.project(files={".icode.toml": recipe, "down.sh": script})
    session = workbench.wait(workbench.session(MARKUP), activity="done")
    Path(session.worktree, MARKUP).touch()
    room.page.add_init_script("window.hits = 0; window.hit = () => hits++")

    room.visit(f"/projects/{project.id}/settings")
    expect(room.setting("Run").get_by_role("textbox")).to_have_value(MARKUP)
    room.button("Review").click()
    expect(room.dialog.locator("pre")).to_have_text(["sh down.sh", MARKUP, script])
    room.answer("Approve")
    room.open_session(session.id)
    room.open_tab("Checkpoints")
    expect(room.page.get_by_role("blockquote")).to_have_text(MARKUP)
    room.session_menu("Remove")
    expect(room.dialog.locator("pre")).to_have_text(MARKUP)
    room.answer("Stop and discard")
    expect(room.dialog.get_by_role("alert")).to_contain_text(MARKUP)
    room.answer("Remove without teardown")
    expect(room.page.get_by_text(f"“{MARKUP}” was removed")).to_be_visible()
    room.go("Projects")
    room.row_menu("repo", "Removed sessions and branches")
    expect(room.page.get_by_role("list", name="Removed sessions")).to_contain_text(MARKUP)

    assert room.page.evaluate("[hits, document.images.length]") == [0, 0]
