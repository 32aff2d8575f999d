"""Every screen is whole, uncrowded and accessible. DROP7_SCREENSHOTS names a folder for pictures of them."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browser import advised, go_to, open_page, play, press, settle, visit
from program import DIGITS

SCREENS = [(390, 844, "light"), (820, 1180, "dark"), (1366, 650, "dark")]
# The board, its columns, a row of keys and a list are each one control, and are not counted.
CONTROLS = """() => [...(document.querySelector("dialog[open]") ?? document.querySelector("main"))
  .querySelectorAll("button, a, input, select, summary")]
  .filter((own) => own.checkVisibility() && !own.disabled && !own.closest("[role=group], ol, .close")).length"""


@pytest.mark.parametrize(("width", "height", "scheme"), SCREENS)
def test_each_screen_is_whole_and_accessible_and_has_few_controls(browser, machine, width, height, scheme):
    page = open_page(browser, machine, viewport={"width": width, "height": height}, color_scheme=scheme)

    def check(scene, *in_view):
        settle(page)
        if folder := os.environ.get("DROP7_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{width}-{scene}.png")
        for part in in_view:
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
            if "board" in part:
                assert page.locator(part).bounding_box()["width"] >= 0.8 * min(width, height)
        assert page.evaluate(CONTROLS) <= 7, scene
        assert page.evaluate("document.documentElement.scrollWidth") <= width, scene
        violations = Axe().run(page).response["violations"]
        assert [(own["id"], own["nodes"][0]["html"]) for own in violations] == [], scene
        page.keyboard.press("Escape")

    check("first", "#way-picture", "#way-play")
    go_to(page, f"#advise/hardcore/{DIGITS}/4/5/1")
    advised(page)
    check("advice", "#board", "#keypads", "#tools")
    for button, part in [("Why?", "#lines"), ("Settings", "#points"), ("Help", "#help h2")]:
        press(page, button)
        check(button.strip("?"), part)
    visit(page, "Play")
    check("new", "#start", "#daily")
    go_to(page, "#play/hardcore/3/")
    check("play", "#board", "#stage .held", "#tools")
    while page.locator("#game-over").is_hidden():
        play(page, page.locator("#columns button:enabled").first.inner_text())
    expect(page.locator("#final-facts")).not_to_contain_text("…", timeout=60_000)
    check("end", "#again")
    press(page, "Review")
    press(page, "Next mistake")
    check("review", "#board", "#plot")
    visit(page, "Train")
    press(page, "Show answer")
    check("train", "#drill-board", "#next-drill", "#drill-why")
    visit(page, "Games")
    check("games", "#costs")
