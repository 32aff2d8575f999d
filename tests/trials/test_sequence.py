"""Following the Sequence plan on an app that deals the other public transcription."""

import functools
import json

import pytest
from playwright.sync_api import expect

from adb import Adb
from browser import grid, open_game, open_page
from program import ROOT

LEARNED = "drop 241 is a 7, drop 242 is a 1"


def deal(hidden_numbers):
    """The recorded deal, with these numbers under the grays of some drops."""
    levels = []
    for line in (ROOT / "core/data/sequence-deal.tsv").read_text().splitlines()[1:]:
        _, row, drops = line.split("\t")
        discs = [
            {"shown": 8 if "g" in disc else int(disc), "hidden": int(disc[-1])} for disc in drops.split()
        ]
        levels.append({"row": [int(number) for number in row], "drops": discs})
    discs = [disc for level in levels for disc in level["drops"]]
    for drop, number in hidden_numbers.items():
        discs[drop - 1]["hidden"] = number
    return levels


class App:
    """Deals the other transcription. The best plan first shows that after `surprise` drops."""

    def __init__(self, context, machine):
        self.game = open_game(context, "pause=0")
        self.plan = machine.ask("plan --best")["columns"]
        self.deal = deal({241: 7, 242: 1})
        boards = [
            self.game.evaluate("playSequence", {"deal": own, "columns": self.plan[:330]})
            for own in (deal({}), self.deal)
        ]
        self.surprise = next(
            at for at, (one, other) in enumerate(zip(*boards, strict=True), 1) if one != other
        )

    def skip_to(self, drops):
        self.game.evaluate("playSequence", {"deal": self.deal, "columns": self.plan[:drops]})


@pytest.fixture
def app(browser, machine):
    with browser.new_context(viewport={"width": 370, "height": 700}) as context:
        yield App(context, machine)


def test_the_phone_learns_the_true_numbers_and_plays_on(app, machine):
    app.skip_to(app.surprise - 2)
    stop_once = functools.cache(lambda process: process.child.terminate())

    def idle(process):
        if app.game.evaluate("state.moves") >= app.surprise + 12:
            stop_once(process)

    adb = Adb(app.game.screenshot, app.game.mouse.click)
    process = adb.run(machine, "phone --play --local --mode sequence --time 500ms", idle)
    said = process.child.stdout.read().decode()
    assert LEARNED in said and f"Move {app.surprise + 12}," in said
    assert len(json.loads((machine.folder / "phone.json").read_text())["corrections"]) == 2


@pytest.mark.parametrize("entered", [-1, 0], ids=["before the drop is entered", "after"])
def test_a_picture_teaches_the_page_the_true_numbers(app, browser, machine, entered):
    page, picture = open_page(browser, machine, "--local --time 500ms"), machine.folder / "app.png"
    columns = "".join(map(str, app.plan[: app.surprise + entered]))
    page.evaluate("link => location.hash = link", f"#play/sequence/real/{columns}")
    expect(page.locator("#prompt")).to_contain_text(f"drop {app.surprise + entered + 1} of")

    app.skip_to(100)
    app.game.screenshot(path=picture)
    page.locator("#picture").set_input_files(picture)
    expect(page.locator("#error")).to_contain_text("neither this Sequence game's", timeout=30_000)

    app.skip_to(app.surprise)
    app.game.screenshot(path=picture)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Picture").click()
    chooser.value.set_files(picture)
    expect(page.locator("#learned")).to_contain_text(LEARNED)
    page.reload()
    expect(page.locator("#prompt")).to_contain_text(f"drop {app.surprise + 1} of", timeout=30_000)
    assert grid(page) == app.game.evaluate("state.digits")
