"""Train and Games: drills, puzzles and progress."""

import json
import re

from playwright.sync_api import expect

from browser import go_to, open_page, play, press, settle, visit
from program import ROOT

SLOPPY_GAME = {
    "version": 4,
    "mode": "hardcore",
    "seed": 3,
    "inputs": [{"column": int(own)} for own in "111122226"],
}


def board(page):
    settle(page)
    return page.locator("#drill-board").get_attribute("data-grid")


def test_a_wrong_try_keeps_the_answer_hidden_and_the_puzzle_comes_back(browser, machine):
    page = open_page(browser, machine)
    visit(page, "Train")
    lines = (ROOT / "app/session/data/puzzles.jsonl").read_text().splitlines()
    first = board(page)
    [puzzle] = [own for own in map(json.loads, lines) if own["grid"] == first]
    [best], wrong = puzzle["answers"], puzzle["played"]

    play(page, str(wrong))
    expect(page.locator("#drill-stage")).to_have_attribute("data-look", "wrong")
    expect(page.locator("#drill-why")).to_contain_text(f"Column {wrong}")
    expect(page.locator("#train")).not_to_contain_text(
        re.compile(f"column {best}", re.IGNORECASE), use_inner_text=True
    )
    expect(page.locator("#train .best, #train .landing")).to_have_count(0)
    play(page, str(best))
    expect(page.locator("#drill-stage")).to_have_attribute("data-look", "right")
    expect(page.locator("#tally")).to_have_text("✓ 0 right · ✕ 1 missed")

    press(page, "Next")
    assert board(page) != first
    expect(page.locator("#deck")).to_contain_text("1 to come back, the first in 10 minutes")
    page.add_init_script("const { now } = Date; Date.now = () => now() + 11 * 60_000")
    page.reload()
    assert board(page) == first


def test_a_terminal_games_mistakes_become_drills_worst_first_and_show_under_games(browser, machine):
    (machine.folder / "game-hardcore.json").write_text(json.dumps(SLOPPY_GAME))
    worst = max(machine.ask("review --depth 2 --local")["moves"], key=lambda move: move["loss"])
    page = open_page(browser, machine)
    visit(page, "Train")
    press(page, "Find the mistakes in 1 more game")
    expect(page.locator("#drill-board")).to_have_attribute("data-grid", worst["grid"])
    play(page, str(worst["advice"]["best_column"]))
    expect(page.locator("#tally")).to_contain_text("1 right")
    expect(page.locator("#drill-why")).to_contain_text(f"Your game's column {worst['played']}")

    visit(page, "Games")
    page.get_by_role("link", name="Train on it").click()
    expect(page.locator("#deck")).to_contain_text(re.compile("(Your mistakes|Puzzles, easy), a "))


def test_normal_is_plotted_by_error_rate_until_half_of_its_games_have_a_rating(browser, machine):
    page = open_page(browser, machine)
    sample = json.loads((ROOT / "cli/tests/formats/browser-training.json").read_text())
    game = sample["drop7.v3.game.1-1"]
    game["session"] |= {"mode": "normal", "gray_chance": 0.31}
    for seed, rating, title in [
        (1, None, "Your error rate in Normal"),
        (2, 300_000, "Your rating in Normal"),
    ]:
        game["id"], game["session"]["seed"], game["rating"]["rating"] = f"1-{seed}", seed, rating
        page.evaluate("game => localStorage[`drop7.v3.game.${game.id}`] = JSON.stringify(game)", game)
        page.reload()
        visit(page, "Games")
        expect(page.locator("#trend-title")).to_have_text(title)
        expect(page.locator("#trend-plot circle")).to_have_count(1)


def test_stored_drills_and_choices_open_and_a_better_rating_is_higher(browser, machine):
    page = open_page(browser, machine)
    sample = json.loads((ROOT / "cli/tests/formats/browser-training.json").read_text())
    page.evaluate(
        "sample => Object.entries(sample).forEach(([key, own]) => localStorage[key] = JSON.stringify(own))",
        sample,
    )
    visit(page, "Train")
    expect(page.locator("#deck")).to_have_text("Your mistakes: 1 to do · 1 solved.")
    visit(page, "Games")
    expect(page.locator("#costs li")).to_have_text([re.compile("A missed burst100%")])
    expect(page.locator("#game-list li").first).to_contain_text("helped")
    expect(page.locator("#trend-plot text").first).to_have_text("0")
    earlier, later = (float(dot.get_attribute("cy")) for dot in page.locator("#trend-plot circle").all())
    assert later < earlier
    go_to(page, "#play/hardcore/3/")
    press(page, "New game")
    expect(page.locator("#new-mode")).to_have_value("normal")
