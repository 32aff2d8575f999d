"""Times the page in a usual game, in one ten times as long, and with a library of 1,000 reviewed games."""

import json
import shutil
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from browser import PHONE, advised, go_to, open_page, play, press, settle, visit
from devices import WebHost
from program import DIGITS, Machine
from report_interfaces import Inputs

GAMES = 1000
COPY_THE_GAME = """async (count) => {
  const store = await import("./store.js");
  const record = store.all().find((own) => own.rating);
  for (let copy = 1; copy < count; copy++) {
    store.write({ ...record, id: `0-${copy}`, base: null, saved: record.saved - copy * 3e6 });
  }
  await store.synchronise();
}"""
TIME_A_TAP = """(selector) => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver(() => {
    if (document.body.ariaBusy === "false") requestAnimationFrame(() => resolve(performance.now() - start));
  }).observe(document.body, { attributeFilter: ["aria-busy"] });
  document.querySelector(selector).click();
})"""


def cores_used(browser: Browser, page: Page, seconds: int = 10) -> float:
    """By all of the browser's processes."""
    session = browser.new_browser_cdp_session()

    def used() -> float:
        return float(sum(own["cpuTime"] for own in session.send("SystemInfo.getProcessInfo")["processInfo"]))

    page.wait_for_timeout(4000)
    before, began = used(), time.monotonic()
    page.wait_for_timeout(1000 * seconds)
    return (used() - before) / (time.monotonic() - began)


def fill_library(page: Page) -> None:
    go_to(page, "#play/hardcore/3/")
    moves = 0
    while page.locator("#game-over").is_hidden():
        columns = page.locator("#columns button:enabled").all_inner_texts()
        play(page, columns[3 * moves % len(columns)])
        moves += 1
    expect(page.locator("#final-facts")).not_to_contain_text("…", timeout=120_000)
    page.evaluate(COPY_THE_GAME, GAMES)
    page.wait_for_timeout(15_000)
    page.reload()
    settle(page)


def time_actions(name: str, page: Page, inputs: Inputs) -> None:
    """Milliseconds. What waits for advice is timed from outside the browser, which adds up to 100."""

    def until_advice(action: Callable[[], object]) -> float:
        started = time.perf_counter()
        action()
        advised(page)
        return 1e3 * (time.perf_counter() - started)

    for session, column, picture in zip(inputs.sessions, inputs.next_columns, inputs.pictures, strict=True):
        drops = "".join(str(entry["column"]) for entry in session["inputs"])
        go_to(page, f"#play/hardcore/{session['seed']}/{drops}")
        figures = {}
        for action, selector in (("move", f"#columns button:nth-child({column})"), ("take back", "#undo")):
            page.wait_for_timeout(1000)
            figures[action] = page.evaluate(TIME_A_TAP, selector)
        figures["hint"] = until_advice(partial(page.locator("#hint").dispatch_event, "click"))
        figures["why"] = page.evaluate(TIME_A_TAP, "#explain")
        page.keyboard.press("Escape")
        page.locator("#hint").dispatch_event("click")
        visit(page, "Advise")
        figures["picture"] = until_advice(partial(page.locator("#picture").set_input_files, picture))
        figures["reload"] = until_advice(page.reload)
        print(name, len(drops), "moves:", json.dumps({key: round(own) for key, own in figures.items()}))


def measure(name: str, browser: Browser, page: Page, inputs: Inputs) -> None:
    time_actions(name, page, inputs)
    fill_library(page)
    figures = {}
    for tab in ("games", "train"):
        figures[f"{tab}, ms"] = page.evaluate(TIME_A_TAP, f"nav a[href='#{tab}']")
    figures["idle in Train, cores"] = cores_used(browser, page)
    visit(page, "Play")
    press(page, "Play again")
    taps = []
    for move in range(20):
        page.wait_for_timeout(300)
        taps.append(page.evaluate(TIME_A_TAP, f"#columns button:nth-child({3 * move % 7 + 1})"))
    figures |= {"median move, ms": statistics.median(taps), "slowest move, ms": max(taps)}
    figures["idle in Play, cores"] = cores_used(browser, page)
    go_to(page, f"#advise/hardcore/{DIGITS}/4/5/1")
    figures["idle in Advise, cores"] = cores_used(browser, page)
    visit(page, "Games")
    print(
        name,
        page.locator("#games-title").inner_text(),
        json.dumps({key: round(own, 3) for key, own in figures.items()}),
    )
    page.goto("about:blank")


def main() -> None:
    with sync_playwright() as playwright, ExitStack() as cleanup:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        machine = Machine(cleanup)
        inputs = Inputs(machine)
        site = Path(machine.folder, "www")
        machine.start(f"site {site}").output()
        page = browser.new_page(
            viewport={"width": PHONE["width"], "height": PHONE["height"]}, reduced_motion="reduce"
        )
        page.goto(WebHost(site, cleanup).link)
        measure("static:", browser, page, inputs)
        measure("served:", browser, open_page(browser, machine, "--local"), inputs)


if __name__ == "__main__":
    main()
