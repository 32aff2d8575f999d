"""The page's games: on the server, in the browser, and in files."""

import json
import re

from playwright.sync_api import expect

from browser import advised, go_to, grid, open_page, play, press, settle, visit
from program import ROOT, Machine, wait_until

FORMATS = ROOT / "cli/tests/formats"


def on_server(machine):
    """The columns of each game in the server's library."""
    games = [json.loads(file.read_text()) for file in (machine.folder / "games").glob("*.json")]
    return sorted("".join(str(own.get("column", "")) for own in game["inputs"]) for game in games)


def kept_games(page):
    visit(page, "Games")
    return page.locator("#game-list li button:first-child")


def test_a_link_and_a_new_game_leave_the_last_game_in_the_library(browser, machine):
    page = open_page(browser, machine)
    go_to(page, "#play/hardcore/3/44")
    first = grid(page)
    go_to(page, "#play/hardcore/5/123")
    press(page, "New game")
    press(page, "Start")
    expect(kept_games(page)).to_have_text([re.compile(f" {moves} moves") for moves in (3, 2)])
    kept_games(page).last.click()
    expect(page.locator("#board")).to_have_attribute("data-grid", first)
    expect(kept_games(page)).to_have_count(2)


def test_playing_on_from_an_earlier_move_leaves_the_unhelped_game_whole(browser, machine):
    page = open_page(browser, machine)
    go_to(page, "#play/hardcore/3/")
    play(page, "1111uu23456")
    expect(kept_games(page)).to_have_text(
        [re.compile("helped.* 7 moves"), re.compile(r"^Hardcore\d.* 4 moves")]
    )


def test_a_second_tab_does_not_touch_the_game_of_the_first(browser, machine):
    first = open_page(browser, machine)
    first.keyboard.type("e" + "6c1" + "5c2" + "4c7")
    expect(first.locator("#moves li")).to_have_count(3)
    board = grid(first)
    second = first.context.new_page()
    second.goto(first.url.split("#")[0])
    assert grid(second) == board
    second.keyboard.type("uuuu" + "7c5")
    expect(second.locator("#moves li")).to_have_text(["1. 6 col 1", "2. 7 col 5"])
    first.reload()
    assert grid(first) == board
    expect(first.locator("#moves li")).to_have_count(3)
    first.keyboard.type("6c6")
    expect(first.locator("#moves li")).to_have_count(4)
    wait_until(lambda: on_server(machine) == ["1276", "15"])


def test_with_storage_blocked_games_are_unkept_only_if_the_server_cannot_keep_them(browser, machine):
    page = open_page(browser, machine)
    page.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage'])"
        " Object.defineProperty(window, name, {get() { throw new DOMException('no', 'SecurityError'); }});"
    )
    page.reload()
    settle(page)
    page.keyboard.type("6c1")
    wait_until(lambda: on_server(machine) == ["1"])
    expect(page.locator("#unkept")).to_be_hidden()
    (machine.folder / "games").rename(machine.folder / "moved")
    (machine.folder / "games").touch()
    page.keyboard.type("5")
    advised(page)
    expect(page.locator("#unkept")).to_be_visible()
    expect(page.locator("#unsent")).to_contain_text("cannot write")


def test_a_version_2_game_opens_and_its_link_keeps_its_rules(browser, machine):
    page = open_page(browser, machine)
    sample = (FORMATS / "browser-2.json").read_text()
    page.evaluate("sample => localStorage.setItem('drop7.v2.game.1-2', sample)", sample)
    page.evaluate(
        """localStorage["drop7.v1.rating.1-2"] = '{"error_rate": 0.021, "rating": null, "drops": "41"}'"""
    )
    visit(page, "Play")
    expect(page).to_have_url(re.compile(re.escape("#play/normal/3/4?opening=scattered&gray_chance=0.2")))
    expect(page.locator("#moves li")).to_have_count(2)
    wait_until(lambda: on_server(machine) == ["41"])
    stranger = browser.new_page()
    stranger.goto(page.url)
    assert grid(stranger) == grid(page)
    expect(kept_games(stranger)).to_have_text([re.compile("2 moves.*error rate 2.1%")])
    stranger.close()


def test_a_version_1_game_in_the_browser_opens(browser, machine):
    page = open_page(browser, machine)
    sample = (FORMATS / "browser.json").read_text()
    page.evaluate("sample => localStorage.setItem('drop7.v1.play', sample)", sample)
    visit(page, "Play")
    expect(page).to_have_url(re.compile("#play/hardcore/3/44$"))


def test_a_version_3_game_in_the_browser_opens(browser, machine):
    page = open_page(browser, machine)
    sample = (FORMATS / "browser-3.json").read_text()
    page.evaluate("sample => localStorage.setItem('drop7.v3.game.1-2', sample)", sample)
    visit(page, "Play")
    expect(kept_games(page)).to_have_text([re.compile("2 moves · error rate 1.2%")])


def test_every_device_and_review_see_the_same_games_and_none_overwrites_another(browser, machine):
    saved = {"version": 4, "mode": "hardcore", "seed": 9, "inputs": [{"column": 7}]}
    (machine.folder / "game-hardcore.json").write_text(json.dumps(saved))
    phone = open_page(browser, machine)
    go_to(phone, "#play/hardcore/3/")
    play(phone, "123")
    wait_until(lambda: on_server(machine) == ["123"])
    assert len(machine.ask("review --depth 1 --local")["moves"]) == 3

    laptop = open_page(browser, machine)
    expect(kept_games(laptop)).to_have_text([re.compile(f" {moves} move") for moves in (3, 1)])
    visit(laptop, "Play")
    play(laptop, "44")
    wait_until(lambda: on_server(machine) == ["12344"])
    phone.reload()
    expect(phone.locator("#moves li")).to_have_count(5)
    play(laptop, "7")
    wait_until(lambda: on_server(machine) == ["123447"])
    play(phone, "56")
    wait_until(lambda: on_server(machine) == ["1234456", "123447"])

    laptop.on("dialog", lambda dialog: dialog.accept())
    visit(laptop, "Games")
    laptop.locator("#game-list li", has_text=" 1 move").get_by_role("button", name="Delete").click()
    wait_until(lambda: not (machine.folder / "game-hardcore.json").exists())


def test_a_seed_that_a_browser_would_round_keeps_its_game_and_its_link(browser, machine):
    seed = 2**64 - 1
    saved = {"version": 4, "mode": "hardcore", "seed": seed, "inputs": [{"column": 7}]}
    (machine.folder / "game-hardcore.json").write_text(json.dumps(saved))
    page = open_page(browser, machine)
    visit(page, "Play")
    expect(page).to_have_url(re.compile(f"#play/hardcore/{seed}/7$"))
    visit(page, "Games")
    with page.expect_download() as download:
        press(page, "Export all")
    assert [game["seed"] for game in json.loads(download.value.path().read_text())["games"]] == [str(seed)]

    go_to(page, f"#play/hardcore/{seed - 1}/12")
    play(page, "3")
    wait_until(lambda: on_server(machine) == ["123"])
    [linked] = (machine.folder / "games").glob("*.json")
    assert json.loads(linked.read_text())["seed"] == str(seed - 1)

    page.goto(page.url.split("#")[0] + "#play/hardcore/3x/12")
    expect(page.locator("#error")).to_contain_text("a seed is a whole number")


def test_a_game_that_was_played_while_the_server_was_away_reaches_it_later(browser, machine):
    page = open_page(browser, machine)
    go_to(page, "#play/hardcore/3/")
    page.route("**/api/games", lambda route: route.abort())
    play(page, "12")
    expect(page.locator("#moves li")).to_have_count(2)
    assert on_server(machine) == []
    page.unroute("**/api/games")
    wait_until(lambda: on_server(machine) == ["12"])


def test_a_library_moves_with_its_dates_and_ratings_and_a_second_import_adds_nothing(
    browser, machine, cleanup
):
    page, file = open_page(browser, machine), machine.folder / "all.json"
    visit(page, "Games")
    page.locator("#game-file").set_input_files(FORMATS / "library.json")
    expect(page.locator("#imported")).to_have_text("Games added: 2. Already in the library: 0.")
    with page.expect_download() as download:
        press(page, "Export all")
    download.value.save_as(file)

    def facts(library):
        games = json.loads(library.read_text())["games"]
        return sorted((own["record"]["saved"], own["record"]["rating"]["error_rate"]) for own in games)

    assert facts(file) == facts(FORMATS / "library.json")
    other = open_page(browser, elsewhere := Machine(cleanup))
    visit(other, "Games")
    for added in (2, 0):
        other.locator("#game-file").set_input_files(file)
        expect(other.locator("#imported")).to_contain_text(f"Games added: {added}.")
    wait_until(lambda: on_server(elsewhere) == ["31", "442"])


def test_a_sequence_correction_outlasts_a_game_of_another_mode(browser, machine):
    corrections = [{"place": {"drop": 241}, "number": 7}]
    saved = {"version": 4, "mode": "sequence", "seed": 0, "real_deal": True, "corrections": corrections}
    (machine.folder / "phone.json").write_text(json.dumps(saved | {"inputs": [{"column": 1}]}))
    page = open_page(browser, machine, "--local --time 100ms")
    go_to(page, "#play/hardcore/3/44")
    press(page, "New game")
    page.locator("#new-mode").select_option("sequence")
    press(page, "Start")
    expect(page.locator("#learned")).to_contain_text("drop 241 is a 7")
