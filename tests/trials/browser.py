"""Opens drop7's page, and the game that stands in for the app."""

import re
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Page, expect

from program import ROOT, Machine

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1200, "height": 800}
GAME = (ROOT / "tests/trials/game/index.html").as_uri()
SHARE_THE_GAME = "--auto-select-tab-capture-source-by-title=A game of Drop7"


def open_page(browser: Browser, machine: Machine, flags: str = "--local --depth 2", **options: Any) -> Page:
    """A script error, or a request to any other server, fails the test when it ends."""
    serve = machine.start(f"serve --listen 127.0.0.1:0 --grpc-listen 127.0.0.1:0 {flags}")
    url = f"http://{serve.wait_for('serving')['page']}/"
    defaults: dict[str, Any] = {"viewport": PHONE, "reduced_motion": "reduce"}
    page = browser.new_context(**(defaults | options)).new_page()
    problems: list[object] = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: None if url in request.url else problems.append(request.url))

    def close() -> None:
        page.context.close()
        if problems:
            raise AssertionError(problems)

    machine.cleanup.callback(close)
    page.goto(url)
    settle(page)
    return page


def open_game(context: BrowserContext, query: str) -> Page:
    game = context.new_page()
    game.goto(f"{GAME}?{query}")
    return game


def settle(page: Page) -> None:
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def grid(page: Page) -> str | None:
    settle(page)
    return page.locator("#board").get_attribute("data-grid")


def tap_disc(page: Page, digit: int | str) -> None:
    """Taps it on whichever row of keys is asked for."""
    settle(page)
    page.locator(f".keypad button[value='{digit}']:enabled").click()


def advised(page: Page) -> int:
    """Waits for finished advice. Columns count from 0."""
    settle(page)
    expect(page.locator("#columns:not(.tentative) .best")).to_have_count(1)
    return int(page.locator("#prompt").inner_text().split()[1]) - 1


def press(page: Page, name: str) -> None:
    """A button that is not on screen is looked for under More."""
    settle(page)
    button = page.get_by_role("button", name=re.compile(f"^(✓ )?{re.escape(name)}$"))
    if not button.count():
        page.get_by_role("button", name="More", exact=True).click()
    button.last.click()
    settle(page)


def visit(page: Page, tab: str) -> None:
    page.get_by_role("link", name=tab, exact=True).click()
    expect(page.locator("body")).to_have_attribute("data-tab", tab.lower())
    settle(page)


def play(page: Page, columns: str) -> None:
    """A key that comes during a move is dropped, so each waits its turn."""
    for column in columns:
        settle(page)
        page.keyboard.press(column)
    settle(page)


def go_to(page: Page, link: str) -> None:
    page.goto(page.url.split("#")[0] + link)
    expect(page).to_have_url(re.compile(re.escape(link)))
    settle(page)
