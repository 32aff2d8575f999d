"""Grades, reasons, recordings and speech, in real Chromium."""

import json
import os
import urllib.request

from playwright.sync_api import expect

from browser import DESKTOP, advised, go_to, grid, open_game, open_page, play, press, visit
from program import DIGITS
from recording import record_game, record_still

SLOPPY_GAME = "111122226"


def review(page, columns=SLOPPY_GAME):
    go_to(page, "#play/hardcore/3/")
    play(page, columns)
    expect(page.locator("#moves li")).to_have_count(len(columns))
    press(page, "Review")
    expect(page.locator("#rating")).to_contain_text("Error rate")


def test_neither_a_links_moves_nor_autoplays_count_as_the_players(browser, machine):
    page = open_page(browser, machine)
    go_to(page, f"#play/hardcore/3/{SLOPPY_GAME}")
    press(page, "Autoplay")
    expect(page.locator("#rise")).not_to_contain_text("Rise in 1")
    press(page, "Review")
    expect(page.locator("#rating")).to_have_text("There is no graded move of your own to rate.")


def test_the_page_and_the_command_give_the_same_grades_and_rating(browser, machine):
    page, file = open_page(browser, machine), machine.folder / "game.json"
    review(page, "1122334455667711223344556")
    press(page, "Close the review")
    press(page, "Share")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export game").click()
    download.value.save_as(file)
    answer = machine.ask(f"review {file} --depth 2 --local")
    grades = page.locator("#moves button").evaluate_all("all => all.map(own => own.dataset.grade)")
    assert grades == [move["grade"] or "" for move in answer["moves"]]
    expect(page.locator("#rating")).to_contain_text(f"Rating {round(answer['rating'], -3):,.0f}")
    page.keyboard.press("Escape")
    visit(page, "Games")
    expect(page.locator("#game-list")).to_contain_text(f"error rate {answer['error_rate']:.1%}")


def test_a_tap_on_the_plot_and_the_arrow_keys_step_through_a_review(browser, machine):
    page = open_page(browser, machine)
    review(page)
    page.locator("#plot").click()
    expect(page.locator("#prompt")).to_contain_text("Move 5:")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#prompt")).to_contain_text("Move 4:")
    expect(page.locator("#why")).to_contain_text("olumn")


def test_a_mistakes_discs_are_marked_and_its_two_moves_play_side_by_side(browser, machine):
    page = open_page(browser, machine)
    review(page)
    page.locator("#moves [data-grade=mistake], #moves [data-grade=blunder]").first.click()
    expect(page.locator("#why .disc").first).to_be_visible()
    letters = set(page.locator("#why .letter").all_inner_texts()) - {"↓"}
    assert (
        set(page.locator("#board [data-letter]").evaluate_all("all => all.map(own => own.dataset.letter)"))
        == letters
    )
    before = grid(page)
    press(page, "Why?")
    boards = page.locator("#lines .board")
    assert [board.get_attribute("data-grid") for board in boards.all()] == [before] * 2
    press(page, "Play")
    expect(page.locator("#lines p").first).to_contain_text("Drop 1 ")
    assert len({before, *(board.get_attribute("data-grid") for board in boards.all())}) == 3


def test_each_column_is_spoken_once(browser, machine):
    page = open_page(browser, machine)
    page.evaluate("window.said = []; void (speechSynthesis.speak = (words) => said.push(words.text))")
    page.keyboard.type("e")
    press(page, "Settings")
    press(page, "Speak the advice")
    page.keyboard.press("Escape")
    page.keyboard.type("4")
    column = advised(page) + 1
    assert page.evaluate("said") == ["Ready", f"Column {column}"]


# As in Safari, a video draws nothing until a moment after it has sought.
BLACK_AFTER_A_SEEK = """() => {
  const pen = CanvasRenderingContext2D.prototype, { drawImage } = pen;
  let presented = null;
  HTMLVideoElement.prototype.requestVideoFrameCallback = function (then) {
    setTimeout(() => then(presented = this.currentTime));
  };
  pen.drawImage = function (source, ...box) {
    if (source.currentTime === presented) drawImage.call(this, source, ...box);
  };
}"""


def moves_in(page, file):
    page.locator("#picture").set_input_files(file)
    expect(page.locator("#watching")).to_contain_text("The recording shows", timeout=600_000)
    return page.evaluate("""async () => {
      const [{ game }, { call }] = await Promise.all([import("./game.js"), import("./api.js")]);
      return call("moves", game.session);
    }""")


def test_a_recording_becomes_a_game_with_its_gap_and_a_damaged_one_a_message(browser, machine):
    moves = int(os.environ.get("DROP7_RECORDED_MOVES", "14"))
    page, file = open_page(browser, machine, viewport=DESKTOP), machine.folder / "game.mp4"
    shown = record_game(open_game(page.context, "seed=12345&pause=0"), machine, moves, file, cut_move=7)
    page.evaluate(BLACK_AFTER_A_SEEK)
    found = moves_in(page, file)
    sure = [(own["grid"], own["disc"], own["played"]) for own in found if not own["uncertain"]]
    print(f"of {len(shown)} moves shown, {len(found)} were found and {len(sure)} are sure")
    assert set(sure) <= set(shown) and len(found) == len(shown)
    expect(page.locator("#moves .gap")).to_have_count(1)

    file.write_bytes(file.read_bytes()[5000:9000])
    page.locator("#picture").set_input_files(file)
    expect(page.locator("#error")).to_contain_text("cannot play that video")
    expect(page.locator("#moves li")).to_have_count(len(found))


def test_a_recording_with_no_disc_in_hand_is_refused_for_that(browser, machine):
    page, file = open_page(browser, machine), machine.folder / "game.mp4"
    game = open_game(page.context, "")
    game.evaluate("draw", {"digits": DIGITS, "disc": 0, "left": 2, "drops": 5, "score": 0})
    record_still(game, file)
    page.locator("#picture").set_input_files(file)
    expect(page.locator("#error")).to_contain_text("no disc in hand", timeout=30_000)


def test_a_posted_screenshot_is_answered_in_words(browser, machine):
    page, file = open_page(browser, machine), machine.folder / "shot.png"
    open_game(page.context, "seed=7").screenshot(path=file)
    column = machine.ask(f"solve {file} --depth 2 --local")["best_column"]

    def post(headers):
        request = urllib.request.Request(page.url.split("#")[0] + "api/advise", file.read_bytes(), headers)
        return urllib.request.urlopen(request).read().decode()

    assert post({}) == f"Column {column}"
    assert json.loads(post({"Accept": "application/json"}))["advice"]["best_column"] == column
