"""The page, in real Chromium."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from program import BOARD, ROOT, Machine
from scripted import script_moves

DIGITS = "0000000000000000000000055000019266098889998888888"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def machine(cleanup):
    return Machine(cleanup)


def open_page(browser, machine, flags="--local", **options):
    serve = machine.start(f"serve --listen 127.0.0.1:0 --grpc-listen 127.0.0.1:0 --depth 2 {flags}")
    url = f"http://{serve.wait_for('serving')['page']}/"
    page = browser.new_page(
        **{"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce", **options}
    )
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith(url) or problems.append(request.url))
    machine.cleanup.callback(lambda: page.close() or (problems and pytest.fail(str(problems))))
    page.goto(url)
    settle(page)
    return page


def settle(page):
    expect(page.locator("#table")).to_have_attribute("aria-busy", "false")


def grid(page):
    settle(page)
    return page.locator("#board").get_attribute("data-grid")


def tap_disc(page, number):
    page.locator(f"#keypad button[value='{number}']").click()


def paste(page, text):
    page.get_by_text("Paste a board").click()
    page.get_by_label("Board text").fill(text)
    page.get_by_role("button", name="Use this board").click()


def rounds():
    yield pytest.param(None, id="own")
    if folder := os.environ.get("DROP7_OUTSIDE_DATA"):
        yield pytest.param(Path(folder) / "drop7/rounds/gauntlet-01.json", id="gauntlet")


@pytest.mark.parametrize("path", list(rounds()))
def test_twenty_scripted_moves_are_followed_at_two_taps_each(browser, machine, path):
    page = open_page(browser, machine, reduced_motion="no-preference")
    page.get_by_role("button", name="Edit board").click()
    moves = script_moves(path and json.loads(path.read_text()), 20)
    for move in moves:
        tap_disc(page, move.disc)
        expect(page.locator("#columns .best")).to_have_count(1)
        page.locator("#columns button").nth(move.column).click()
        for cell, number in move.opened:
            expect(page.locator("#board button").nth(cell)).to_have_class(re.compile("asked"))
            tap_disc(page, number)
            settle(page)
        assert grid(page) == move.digits
    assert sum(len(move.opened) for move in moves) >= 3
    expect(page.locator("#score")).to_have_text(f"Level 5 · {sum(move.points for move in moves):,} points")

    page.reload()
    assert grid(page) == moves[-1].digits
    for _ in range(2 + len(moves[-1].opened)):
        page.get_by_role("button", name="Undo").click()
    assert grid(page) == moves[-2].digits


def test_a_board_is_typed_by_keyboard_alone_and_has_a_link(browser, machine):
    page = open_page(browser, machine)
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    page.keyboard.type(BOARD.replace("/", "") + "e4")
    assert grid(page) == DIGITS
    best = machine.ask(f"solve {BOARD} --disc 4 --depth 2")["best_column"]
    expect(page.locator("#prompt")).to_contain_text(f"Column {best} is best")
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
    assert grid(page) == DIGITS
    expect(page.locator("#board .slip")).to_have_count(0)


def test_pasted_text_and_worker_names_stay_text(browser, machine):
    worker = machine.worker("--listen 127.0.0.1:0 --name <img/src=x>")
    page = open_page(browser, machine, f"--threads 0 --worker {worker.wait_for('listening')['address']}")
    paste(page, "0,0,&lt;,0,0,0,0")
    expect(page.locator("#error")).to_contain_text("row 1")
    page.get_by_role("button", name="Edit board").click()
    tap_disc(page, 3)
    expect(page.locator("#prompt")).to_contain_text("is best")
    page.get_by_role("link", name="Cluster").click()
    expect(page.locator("#machines li").nth(1)).to_contain_text("<img/src=x>")
    expect(page.locator("#machines li").nth(1)).to_contain_text("100% of the work")
    expect(page.locator("#log")).to_contain_text("Solved")
    assert page.locator("#cluster img").count() == 0


def test_autoplay_scores_what_the_arena_does_with_that_seed(browser, machine):
    page = open_page(browser, machine)
    page.goto(page.url.split("#")[0] + "#play/hardcore/11/")
    page.get_by_role("button", name="Autoplay").click()
    expect(page.locator("#prompt")).to_have_text("Game over.", timeout=120_000)
    score = machine.ask("arena --games 1 --seed 11 --depth 2")["scores"][0]
    expect(page.locator("#score")).to_contain_text(f"{score:,} points")


def test_a_review_jumps_to_the_worst_move_and_back(browser, machine):
    page = open_page(browser, machine)
    page.goto(page.url.split("#")[0] + "#play/hardcore/3/")
    expect(page.locator("#seed")).to_have_value("3")
    page.keyboard.type("11112222")
    last = grid(page)
    page.get_by_role("button", name="Review").click()
    expect(page.locator("#plot rect")).to_have_count(8)
    page.locator("#worst button").first.click()
    expect(page.locator("#prompt")).to_contain_text("you played")
    assert grid(page) != last
    page.get_by_role("button", name="Back to the game").click()
    assert grid(page) == last


@pytest.mark.parametrize("agrees", [False, True])
def test_a_link_replaces_a_game_in_progress_only_by_agreement(browser, machine, agrees):
    page = open_page(browser, machine)
    page.on("dialog", lambda dialog: dialog.accept() if agrees else dialog.dismiss())
    page.goto(page.url.split("#")[0] + "#play/hardcore/3/44")
    expect(page.locator("#seed")).to_have_value("3")
    page.goto(page.url.split("#")[0] + "#play/hardcore/5/")
    expect(page).to_have_url(re.compile("/5/$" if agrees else "/3/44$"))
    settle(page)
    expect(page.locator("#seed")).to_have_value("5" if agrees else "3")


def test_a_version_1_game_in_the_browser_opens(browser, machine):
    page = open_page(browser, machine)
    sample = (ROOT / "cli/tests/formats/browser.json").read_text()
    page.evaluate("sample => localStorage.setItem('drop7.v1.play', sample)", sample)
    page.get_by_role("link", name="Play").click()
    expect(page).to_have_url(re.compile("#play/hardcore/3/44$"))
