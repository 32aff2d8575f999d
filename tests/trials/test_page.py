"""The page, in real Chromium."""

import json
import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import DESKTOP, PHONE, advised, go_to, grid, open_page, play, press, settle, tap_disc, visit
from program import BOARD, DIGITS
from scripted import Phone, script_moves

COUNT_TAPS = "() => { window.taps = 0; addEventListener('pointerup', () => taps++, true); }"
PLACES = (
    "[...document.querySelectorAll('#columns button, .keypad button, #tools button')]"
    ".map(own => JSON.stringify(own.getBoundingClientRect()))"
)
MARKED_CELL = (
    "[...document.querySelectorAll('#board button')].findIndex(own => own.matches('.asked, .awaited'))"
)


def toggle_editing(page):
    page.keyboard.press("e")
    settle(page)


def answer_questions(page, digits):
    """Says what the app shows in each cell that the page marks. Nothing may need scrolling to."""
    while True:
        settle(page)
        cell = page.evaluate(MARKED_CELL)
        if cell < 0:
            return
        expect(page.locator("#board")).to_be_in_viewport(ratio=1)
        tap_disc(page, digits[cell])


def follow(page, move):
    tap_disc(page, move.disc)
    advised(page)
    page.locator("#columns button").nth(move.column).click()
    answer_questions(page, move.digits)


def paste(page, text):
    page.locator("#way-board").click()
    press(page, "Settings")
    page.get_by_text("Paste a board").click()
    page.get_by_label("Board text").fill(text)
    page.get_by_role("button", name="Use this board").click()


def rounds():
    yield pytest.param(None, id="own")
    if folder := os.environ.get("DROP7_OUTSIDE_DATA"):
        yield pytest.param(Path(folder) / "drop7/rounds/gauntlet-01.json", id="gauntlet")


@pytest.mark.parametrize("path", list(rounds()))
def test_twenty_scripted_moves_are_followed(browser, machine, path):
    page = open_page(browser, machine, reduced_motion="reduce" if path else "no-preference")
    toggle_editing(page)
    moves = script_moves(path and json.loads(path.read_text()), 20)
    for move in moves:
        follow(page, move)
        assert grid(page) == move.digits
    assert sum(len(move.opened) for move in moves) >= 3
    expect(page.locator("#score")).to_contain_text("Level 5")

    page.reload()
    assert grid(page) == moves[-1].digits
    for keys, move in [("uu", moves[-2]), ("yy", moves[-1])]:
        page.keyboard.type(keys)
        assert grid(page) == move.digits


@pytest.mark.long
def test_a_hundred_advised_moves_take_two_and_a_half_taps_each_at_most(browser, machine):
    page, phone = open_page(browser, machine), Phone()
    toggle_editing(page)
    page.evaluate(COUNT_TAPS)
    digits = phone.digits()
    for _ in range(100):
        tap_disc(page, phone.disc)
        column = advised(page)
        assert grid(page) == digits
        move = phone.play(column)
        answer_questions(page, move.digits)
        digits = move.digits
    print("taps:", page.evaluate("taps"))
    assert page.evaluate("taps") <= 250 and page.evaluate("scrollY") == 0


def tap_the_hand_and_a_disc(page, digit):
    page.locator("#hand").click()
    tap_disc(page, digit)


@pytest.mark.parametrize(
    "give", [tap_the_hand_and_a_disc, lambda page, digit: page.keyboard.press(str(digit))]
)
def test_another_disc_corrects_the_one_in_hand_and_plays_nothing(browser, machine, give):
    page = open_page(browser, machine)
    page.keyboard.type("e4")
    advised(page)
    give(page, 3)
    advised(page)
    expect(page.locator("#hand")).to_have_text("3")
    assert grid(page) == "8888888".zfill(49)


def test_a_board_of_21_discs_takes_23_taps_at_most_with_no_scrolling_and_no_error(browser, machine):
    page, digits = open_page(browser, machine), "0000000000000000000000055500019666398889998888889"
    page.locator("#way-board").click()
    page.evaluate(COUNT_TAPS)
    page.locator("#board button").nth(48).click()
    for digit in "9" + "9888999" + "0196663" + "055500":
        tap_disc(page, digit)
        expect(page.locator("#error")).to_be_empty()
    page.get_by_label("Finish, with the rise in 3").click()
    assert grid(page) == digits
    assert page.evaluate("taps") <= 23 and page.evaluate("scrollY") == 0
    expect(page.locator("#rise")).to_contain_text("Rise in 3")


def test_a_board_that_is_half_entered_outlasts_a_reload_and_has_undo(browser, machine):
    page = open_page(browser, machine)
    page.keyboard.type("567")
    assert grid(page).endswith("56700008888888")
    page.reload()
    assert grid(page).endswith("56700008888888")
    for key, row in [("u", "5600000"), ("u", "5000000"), ("y", "5600000")]:
        page.keyboard.press(key)
        assert grid(page)[35:42] == row
    page.keyboard.type("4e")
    settle(page)
    page.reload()
    assert grid(page).endswith("56400008888888")
    expect(page.locator("#edit")).to_have_attribute("aria-pressed", "false")


def test_an_earlier_move_is_corrected_and_the_rest_is_replayed(browser, machine):
    page = open_page(browser, machine)
    page.keyboard.type("e" + "6c1" + "5c2" + "4c7" + "6c6")
    expect(page.locator("#moves li")).to_have_count(4)
    press(page, "Review")
    page.locator("#moves button").nth(1).click()
    page.set_viewport_size({"width": 360, "height": 560})
    press(page, "Correct this move")
    expect(page.locator("#prompt")).to_contain_text("Enter move 2 again")
    expect(page.locator("#prompt")).to_be_in_viewport(ratio=1)
    page.keyboard.type("4c4")
    expect(page.locator("#moves li")).to_have_text(["1. 6 col 1", "2. 4 col 4", "3. 4 col 7", "4. 6 col 6"])
    assert grid(page).endswith("60040648888888")


def test_the_score_and_the_level_are_set_without_touching_the_drops_left(browser, machine):
    page = open_page(browser, machine)
    go_to(page, f"#advise/hardcore/{DIGITS}/4/2/1")
    expect(page.locator("#score")).to_be_empty()
    press(page, "Settings")
    # The level's reply, which redraws the fields, comes only after the score is entered.
    held = []
    page.route("**/api/step", lambda route: held.append(route), times=1)
    for label, value in [("Level", "7"), ("Score", "123456")]:
        page.get_by_label(label, exact=True).fill(value)
        page.keyboard.press("Enter")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.locator("#table .clock")).to_have_text(re.compile("Rise in 2Level 7 · 123,456 points"))


def test_a_column_is_previewed_and_the_advice_is_explained_as_solve_does(browser, machine):
    page = open_page(browser, machine, viewport=DESKTOP)
    go_to(page, f"#advise/hardcore/{DIGITS}/4/5/1")
    answer = machine.ask(f"solve {BOARD} --disc 4 --depth 2")
    assert advised(page) + 1 == answer["best_column"]
    expect(page.locator("#why")).to_have_text(answer["why"])
    expect(page.locator("#verdict")).to_contain_text("levels left")
    page.locator("#columns button").nth(4).hover()
    expect(page.locator("#preview")).to_contain_text("+")
    assert page.locator("#board .bursting").count() > 0 and grid(page) == DIGITS


def test_every_disc_is_thought_about_in_advance_and_thinking_longer_waits_to_be_asked(browser, machine):
    page, asked = open_page(browser, machine, "--local"), []
    toggle_editing(page)
    expect(page.locator("#thinking")).to_have_text("Advice is ready for every disc.", timeout=60_000)
    page.on("request", lambda request: "api/solve" in request.url and asked.append(request.url))
    tap_disc(page, 3)
    expect(page.locator("#think-longer")).to_be_enabled()
    page.wait_for_timeout(300)
    assert not asked
    press(page, "Think longer")
    expect(page.locator("#thinking")).to_contain_text("Thinking on for up to 20 s")
    with page.expect_event("requestfailed"):
        page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#thinking")).to_be_empty()


def test_with_workers_an_unsettled_move_is_thought_on_and_a_new_leader_moves_no_key(browser, machine):
    worker = machine.worker("--listen 127.0.0.1:0")
    page = open_page(browser, machine, f"--worker {worker.wait_for('listening')['address']}")
    advice = machine.ask(f"solve {BOARD} --disc 4 --depth 2 --local") | {"settled": False, "verdict": "open"}
    later = advice | {"best_column": advice["rival"], "rival": advice["best_column"], "rollouts": 9}
    first = {"advice": advice, "done": True, "can_think_longer": True, "why": "Of the first two."}
    longer = []
    page.route("**/api/solve", lambda route: route.fulfill(body=json.dumps(first)))
    page.route("**/api/solve?longer=true", lambda route: longer.append(route))
    expect(page.locator("#cluster-status")).to_have_text("2", timeout=20_000)
    go_to(page, f"#advise/hardcore/{DIGITS}/4/5/1")
    expect(page.locator("#thinking")).to_contain_text("Thinking on")
    expect(page.locator("#prompt")).to_contain_text(f"leads, but column {advice['rival']} is close")
    places = page.evaluate(PLACES)

    longer[0].fulfill(body=json.dumps({"advice": later, "done": False}))
    expect(page.locator("#disc-title")).to_contain_text("The advice has changed")
    expect(page.locator(".keypad button:enabled:visible")).to_have_count(0)
    expect(page.locator("#columns .rival")).to_contain_text(f"{later['rival']} ☆")
    expect(page.locator("#why")).to_be_empty()
    assert page.evaluate(PLACES) == places


def test_a_wrong_column_is_met_with_those_that_explain_the_board(browser, machine):
    page = open_page(browser, machine)
    go_to(page, f"#advise/hardcore/{'*X*XXX*'.translate(str.maketrans('*X', '98')).zfill(49)}/2/5/1")
    page.keyboard.type("c1")
    expect(page.locator("#board .asked")).to_have_count(1)
    tap_disc(page, 9)
    expect(page.locator("#prompt")).to_contain_text("Column 1 cannot leave that there")
    expect(page.locator("#columns button:enabled")).to_have_text(list("234567"))
    page.locator("#columns button").nth(6).click()
    tap_disc(page, 5)
    assert grid(page).endswith("9898885")
    expect(page.locator("#moves li")).to_have_text(["1. 2 col 7"])


def test_the_real_sequence_follows_the_plan_and_plans_again_after_a_slip(browser, machine):
    page = open_page(browser, machine, "--local --time 300ms")
    first = machine.ask("plan --best")["columns"][0]
    go_to(page, "#play/sequence/real/")
    expect(page.locator("#prompt")).to_contain_text(f"The plan plays column {first}: drop 1 of ")
    page.keyboard.type(str((first + 1) % 7 + 1))
    expect(page.locator("#rise")).to_contain_text("Rise in 29")
    expect(page.locator("#prompt")).to_contain_text("The plan plays", timeout=30_000)
    expected = page.locator("#expected .small-board").get_attribute("data-grid")
    page.locator("#columns .best").click()
    assert grid(page) == expected


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP])
def test_an_exported_game_is_reviewed_by_the_command_and_imported_again(browser, machine, viewport):
    page, file = open_page(browser, machine, viewport=viewport), machine.folder / "game.json"
    go_to(page, "#play/hardcore/3/11112222")
    last = grid(page)
    press(page, "Share")
    with page.expect_download() as download:
        press(page, "Export game")
    download.value.save_as(file)
    assert [move["played"] for move in machine.ask(f"review {file} --depth 2")["moves"]] == [1] * 4 + [2] * 4
    page.keyboard.press("Escape")
    press(page, "New game")
    press(page, "Start")
    visit(page, "Games")
    page.locator("#game-file").set_input_files(file)
    expect(page.locator("#board")).to_have_attribute("data-grid", last)
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def test_a_board_is_typed_by_keyboard_alone_and_has_a_link(browser, machine):
    page = open_page(browser, machine)
    page.locator("#way-board").press("Enter")
    for _ in range(2):
        page.keyboard.press("ArrowUp")
    page.keyboard.type(BOARD.replace("/", "") + "e4")
    assert grid(page) == DIGITS
    best = machine.ask(f"solve {BOARD} --disc 4 --depth 2")["best_column"]
    assert advised(page) + 1 == best
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    stranger = browser.new_page()
    stranger.goto(page.url)
    assert grid(stranger) == DIGITS
    expect(stranger.locator("#hand")).to_have_text("4")
    stranger.close()


def test_a_slip_is_marked_on_its_cell_until_it_is_corrected(browser, machine):
    page = open_page(browser, machine)
    paste(page, "6....../..55.../.1*266./*XXX***/XXXXXXX")
    expect(page.locator("#board .slip")).to_have_attribute("aria-label", "Row 3, column 1: 6")
    page.locator("#board .slip").click()
    tap_disc(page, 0)
    toggle_editing(page)
    assert grid(page) == DIGITS
    expect(page.locator("#board .slip")).to_have_count(0)


def test_pasted_text_and_worker_names_stay_text(browser, machine):
    worker = machine.worker("--listen 127.0.0.1:0 --name <img/src=x>")
    page = open_page(
        browser, machine, f"--depth 2 --threads 0 --worker {worker.wait_for('listening')['address']}"
    )
    paste(page, "0,0,&lt;,0,0,0,0")
    expect(page.locator("#error")).to_contain_text("row 1")
    toggle_editing(page)
    tap_disc(page, 3)
    advised(page)
    page.get_by_role("button", name="Cluster").click()
    expect(page.locator("#machines li").nth(1)).to_contain_text("<img/src=x>")
    expect(page.locator("#machines li").nth(1)).to_contain_text("% of the work")
    expect(page.locator("#log")).to_contain_text("Solved")
    assert page.locator("#cluster img").count() == 0


def test_autoplay_scores_what_the_arena_does_with_that_seed(browser, machine):
    page = open_page(browser, machine)
    go_to(page, "#play/hardcore/11/")
    press(page, "Autoplay")
    expect(page.locator("#prompt")).to_have_text("Game over.", timeout=120_000)
    score = machine.ask("arena --games 1 --seed 11 --depth 2")["scores"][0]
    expect(page.locator("#big-score")).to_have_text(f"{score:,}")


def test_a_review_jumps_from_mistake_to_mistake_and_back(browser, machine):
    page = open_page(browser, machine)
    go_to(page, "#play/hardcore/3/")
    play(page, "11112222")
    last = grid(page)
    press(page, "Review")
    expect(page.locator("#plot")).to_have_attribute("data-moves", "8")
    expect(page.locator("#review-total")).to_contain_text("Luck: the discs")
    page.locator("#moves button").nth(1).click()
    expect(page.locator("#rise")).to_contain_text("Rise in 4")
    page.keyboard.type("n")
    expect(page.locator("#prompt")).to_contain_text(re.compile(r"you played column \d, .* gains"))
    assert grid(page) != last
    press(page, "Close the review")
    assert grid(page) == last
