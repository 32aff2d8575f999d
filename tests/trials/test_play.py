"""Play: the game, its coach and its end."""

import datetime
import re

from playwright.sync_api import expect

from browser import go_to, grid, open_page, play, press, settle, visit

SPY_ON_SIGNALS = "window.buzzes = 0; void (navigator.vibrate = () => ++buzzes)"


def play_to_the_end(page):
    while page.locator("#game-over").is_hidden():
        page.locator("#columns button:enabled").first.click()
        settle(page)
    return page.locator("#big-score").inner_text()


def test_a_first_game_takes_the_chosen_rules_and_a_day_has_one_game(browser, machine):
    page = open_page(browser, machine)
    visit(page, "Play")
    page.locator("#new-mode").select_option(label="Normal (Classic)")
    press(page, "Start")
    expect(page).to_have_url(re.compile(r"#play/normal/\d+/\?opening=scattered$"))

    today = f"{datetime.date.today():%Y%m%d}"
    for columns in ("", "4"):
        press(page, "New game")
        press(page, "Today's game, the same for everyone")
        expect(page).to_have_url(re.compile(rf"#play/hardcore/{today}/{columns}\?opening=scattered$"))
        play(page, "4")


def test_a_tap_or_a_key_during_a_chain_drops_nothing_and_the_chain_shows_its_points(browser, machine):
    page = open_page(browser, machine, reduced_motion="no-preference")
    go_to(page, "#play/hardcore/3/1111")
    page.evaluate(SPY_ON_SIGNALS)
    page.evaluate("""() => new MutationObserver((_, observer) => {
      if (!document.querySelector("#board .points")) return;
      window.shown = document.querySelector("#board .points").textContent;
      document.querySelector("#columns button").click();
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "3" }));
      observer.disconnect();
    }).observe(board, { childList: true })""")
    page.locator("#columns button").nth(1).dblclick()
    settle(page)
    expect(page).to_have_url(re.compile("/11112$"))
    expect(page.locator("#big-score")).to_contain_text("17,")
    assert page.evaluate("shown").startswith("+") and page.evaluate("buzzes") > 0

    press(page, "Settings")
    press(page, "Sound and vibration")
    page.reload()
    page.evaluate(SPY_ON_SIGNALS)
    play(page, "5")
    assert page.evaluate("buzzes") == 0


def test_the_coach_offers_a_blunder_back_which_marks_the_game_and_becomes_a_drill(browser, machine):
    page = open_page(browser, machine)
    with page.expect_event("requestfinished", lambda request: "api/solve" in request.url):
        go_to(page, "#play/hardcore/3/111111111")
    before = grid(page)
    play(page, "7")
    expect(page.locator("#prompt")).to_contain_text("Take it back?")
    press(page, "Take back")
    assert grid(page) == before
    expect(page.locator("#why")).to_contain_text("Column 7, against the best")
    play(page, "2")
    expect(page.locator("#game-name")).to_have_text("Hardcore, helped")
    visit(page, "Train")
    expect(page.locator("#drill-board")).to_have_attribute("data-grid", before)


def test_the_end_shows_the_best_and_the_advisers_score_and_a_link_deals_the_game_again(browser, machine):
    page = open_page(browser, machine)
    go_to(page, "#play/hardcore/3/")
    score = play_to_the_end(page)
    adviser = machine.ask("arena --games 1 --seed 3 --budget 64 --local")["scores"][0]
    facts = re.compile(rf"Personal best{score}Longest chain×\d+(Rating|Error rate)\d.*deal{adviser:,}$")
    expect(page.locator("#final-facts")).to_have_text(facts, timeout=60_000)
    play(page, "4")
    expect(page.locator("#error")).to_be_empty()

    press(page, "Share")
    expect(page.locator("#share-text")).to_contain_text(f"I scored {score}")
    expect(page.locator("#link")).to_have_value(re.compile("#play/hardcore/3/$"))
    page.keyboard.press("Escape")
    press(page, "Play again")
    expect(page.locator("#big-score")).to_have_text("0")
    press(page, "Hints")
    press(page, "Hints")
    play_to_the_end(page)
    expect(page.locator("#game-over")).to_contain_text(
        re.compile(f"with help.*Personal best{score}", re.DOTALL)
    )


def test_taking_back_a_games_last_move_leaves_its_score_standing(browser, machine):
    page = open_page(browser, machine)
    go_to(page, "#play/hardcore/3/")
    score = play_to_the_end(page)
    press(page, "Take back")
    press(page, "Autoplay")
    expect(page.locator("#game-over")).to_contain_text(
        re.compile(f"with help.*Personal best{score}", re.DOTALL), timeout=60_000
    )
    press(page, "Play again")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "false")
