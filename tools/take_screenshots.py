"""Runs the demo, and saves a few of its pages."""

import io
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

IMAGES = Path(__file__).parents[1] / "docs/images"
NEEDS = 6  # once the demo's agents have come to rest


@contextmanager
def demo_page() -> Iterator[Page]:
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
    command = [sys.executable, "-P", "-m", "ui.cli", "demo", "--no-open", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as demo, sync_playwright() as playwright:
        try:
            assert demo.stdout
            page = playwright.chromium.launch(executable_path=chromium).new_page(
                viewport={"width": 1280, "height": 800}
            )
            page.goto(json.loads(demo.stdout.readline())["url"])
            yield page
        finally:
            demo.terminate()


def save(page: Page, name: str) -> None:
    page.mouse.move(0, 500)
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.save(IMAGES / name, optimize=True)
    print(IMAGES / name)


def go(page: Page, view: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def main() -> None:
    expect.set_options(timeout=60_000)
    IMAGES.mkdir(exist_ok=True)
    with demo_page() as page:
        needs = page.get_by_role("list", name="Needs you").get_by_role("listitem")
        to_review = needs.filter(has_text="Retry declined charges")
        expect(needs).to_have_count(NEEDS)
        expect(to_review).to_contain_text("Conflict")
        save(page, "home.png")

        go(page, "Dashboard")
        expect(page.get_by_role("slider", name="Created and finished")).to_be_visible()
        save(page, "dashboard.png")

        go(page, "Projects")
        page.keyboard.press("Control+K")
        page.get_by_role("combobox", name="Command").fill("Theme: Dark")
        page.keyboard.press("Enter")
        to_review.get_by_role("link").click()
        page.locator("[role=treeitem][title^='billing/charges.py']").click(position={"x": 60, "y": 10})
        expect(page.get_by_text("Check passed").first).to_be_visible()
        expect(page.locator(".line-delete span").get_by_text("def", exact=True)).to_be_visible()  # it has its colour
        save(page, "workspace.png")


if __name__ == "__main__":
    main()
