"""Reading a game from its screen: pictures, Watch and the phone, against the game in `game/`."""

import base64
import functools
import io
import json
import random
import re
import time

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from adb import Adb
from browser import DESKTOP, GAME, advised, grid, open_game, open_page, press, settle, tap_disc, visit
from devtools import Chromium, Tab
from program import DIGITS, ROOT

POSITIONS = [line.split() for line in (ROOT / "core/tests/data/positions.tsv").read_text().splitlines()[1:]]
TERMINATED = 143
SCREEN = {"width": 370, "height": 700}


@pytest.fixture
def screen(browser):
    with browser.new_context(viewport=SCREEN) as context:
        yield context


def picture(game, digits=DIGITS, disc=4, left=2, drops=5):
    scene = {"digits": digits, "disc": int(disc), "left": int(left), "drops": drops, "score": 123_456}
    game.evaluate("draw", scene)
    return Image.open(io.BytesIO(game.screenshot())).convert("RGB")


def saved(machine, image, name="picture.png", **options):
    image.save(machine.folder / name, **options)
    return machine.folder / name


def covered(image):
    """Hides the bottom left disc."""
    ImageDraw.Draw(image).rectangle((14, 556, 56, 596), "white")
    ImageDraw.Draw(image).text((18, 560), "NEW\nBEST", "black", font_size=14)
    return image


@pytest.mark.parametrize("look", ["day", "night", "paper"])
def test_pictures_of_any_size_and_quality_are_read(browser, machine, look):
    draw = random.Random(look)
    with browser.new_context(viewport=SCREEN, device_scale_factor=2) as context:
        game = open_game(context, f"look={look}")
        for (digits, disc, left), width in zip(draw.sample(POSITIONS, 8), [360, 720, 1080, 1440] * 2):
            image = picture(game, digits, disc, left).resize((width, width * 700 // 370))
            answer = machine.ask(f"solve {saved(machine, image, 'a.jpg', quality=50)} --depth 1 --local")
            assert (answer["board"], answer["disc"], answer["drops_left"]) == (digits, disc, int(left))


def test_a_normal_game_in_a_desktop_window_is_read_and_flags_overrule_it(screen, machine):
    desktop = Image.effect_noise((40, 25), 50).convert("RGB").resize((1600, 1000))
    desktop.paste(picture(open_game(screen, ""), disc=8, left=11, drops=27), (900, 120))
    line = f"solve {saved(machine, desktop)} --depth 1 --local"
    shown = [machine.ask(line), machine.ask(f"{line} --disc 2 --drops-left 3 --mode hardcore")]
    assert [(own["mode"], own["level"], own["disc"], own["drops_left"]) for own in shown] == [
        ("normal", 4, "gray", 11),
        ("hardcore", 1, "2", 3),
    ]


def filtered(image, gains):
    bands = [
        band.point(lambda level, gain=gain: int(level * gain)) for band, gain in zip(image.split(), gains)
    ]
    return Image.merge("RGB", bands)


def beside(image, other):
    both = Image.new("RGB", (image.width + other.width, image.height), "white")
    both.paste(image)
    both.paste(other, (image.width, 0))
    return both


def with_empty_cells(image, draw_cell):
    """Draws over each empty cell of DIGITS, given its box."""
    pen = ImageDraw.Draw(image)
    for at in (at for at, digit in enumerate(DIGITS) if digit == "0"):
        left, top = 10 + 50 * (at % 7), 250 + 50 * (at // 7)
        draw_cell(pen, (left + 5, top + 5, left + 45, top + 45))
    return image


def test_a_board_is_read_through_filters_tilts_and_clutter(screen, machine):
    game = open_game(screen, "")
    plain = picture(game)
    table = Image.new("RGB", (800, 700), "white")
    for at in range(0, 800, 45):
        ImageDraw.Draw(table).line((at, 0, at, 700), "black", 2)
        ImageDraw.Draw(table).line((0, at, 800, at), "black", 2)
    desktop = Image.new("RGB", (3840, 2160), "steelblue")
    desktop.paste(plain.resize((260, 492), Image.Resampling.LANCZOS), (2200, 700))
    for name, image in {
        "night.png": filtered(plain, (1, 0.6, 0.3)),
        "dim.png": filtered(plain, (0.3, 0.3, 0.3)),
        "left.png": plain.rotate(2, Image.Resampling.BICUBIC, expand=True),
        "right.png": plain.rotate(-2, Image.Resampling.BICUBIC, expand=True),
        "table.png": beside(plain, table),
        "twice.png": beside(plain, plain),
        "desktop.jpg": desktop,
        "rings.png": with_empty_cells(picture(game), lambda pen, box: pen.ellipse(box, None, "#ccc", 2)),
        "lossy.webp": plain,
    }.items():
        answer = machine.ask(f"solve {saved(machine, image, name)} --depth 1 --local")
        assert (answer["board"], answer["disc"]) == (DIGITS, "4"), name


def test_pips_that_are_missing_or_partly_covered_give_no_clock(screen, machine):
    game = open_game(screen, "")
    images = [picture(game, drops=0)]
    for box, colour in [((150, 150, 370, 190), "white"), ((100, 160, 150, 180), "#dfe8f2")]:
        images.append(picture(game, left=20, drops=27))
        ImageDraw.Draw(images[-1]).rectangle(box, colour)
    for image in images:
        assert machine.ask(f"solve {saved(machine, image)} --depth 1 --local")["drops_left_assumed"]


def test_what_cannot_be_read_is_refused_with_its_cause(screen, machine):
    game = open_game(screen, "")
    squares = Image.new("1", (8, 8))
    squares.putdata([(at + at // 8) % 2 for at in range(64)])
    two_shades = picture(game, DIGITS.replace("9", "8"))
    two_shades.paste(filtered(two_shades.crop((10, 550, 110, 600)), (0.7, 0.7, 0.7)), (10, 550))
    for image, cause in [
        (two_shades, "cannot tell what is at"),
        (beside(picture(game), picture(game, POSITIONS[0][0])), "two boards"),
        (covered(picture(game)), "row 7, column 1"),
        (picture(game, DIGITS[:14] + "6" + DIGITS[15:]), "row 3, column 1"),
        (picture(game, disc=0), "--disc"),
        (picture(game).crop((0, 0, 370, 540)), "no Drop7 board"),
        (squares.resize((480, 480)), "no Drop7 board"),
        (Image.effect_noise((400, 700), 60), "no Drop7 board"),
    ]:
        assert cause in machine.start(f"solve {saved(machine, image)} --local").failure()


def test_the_page_asks_about_a_doubtful_cell_once_and_remembers(browser, screen, machine):
    page, game = open_page(browser, machine), open_game(screen, "")
    page.locator("#picture").set_input_files(saved(machine, covered(picture(game))))
    expect(page.locator("#board .asked")).to_have_count(1)
    tap_disc(page, 8)
    advised(page)
    assert grid(page) == DIGITS

    page.reload()
    settle(page)
    other = DIGITS[:23] + "0" + DIGITS[24:]
    page.locator("#picture").set_input_files(saved(machine, covered(picture(game, other, 6))))
    expect(page.locator("#hand")).to_have_text("6")
    assert grid(page) == other


def test_five_pips_name_the_mode_until_a_picture_or_the_player_tells_it(browser, screen, machine):
    page, game = open_page(browser, machine), open_game(screen, "")

    def show(digits, **scene):
        page.locator("#picture").set_input_files(saved(machine, picture(game, digits, **scene)))
        expect(page.locator("#board")).to_have_attribute("data-grid", digits)

    show(DIGITS, disc=7, left=4)
    normal = machine.ask(f"solve {machine.folder / 'picture.png'} --depth 2 --local --mode normal")
    expect(page.locator("#prompt")).to_contain_text(" in Hardcore")
    expect(page.locator("#other-column")).to_have_text(f"In Normal, column {normal['best_column']}.")

    after_a_drop = DIGITS[:16] + "7" + DIGITS[17:]
    show(after_a_drop, disc=8, left=3)
    expect(page).to_have_url(re.compile("#advise/normal/.*/26$"))
    expect(page.locator("#score")).to_be_empty()
    expect(page.locator("#assumed")).to_be_hidden()

    show("8888888".zfill(49), disc=2, left=5)
    expect(page.locator("#score")).to_contain_text("Level 1 ")
    page.keyboard.type("c1")
    show(POSITIONS[0][0], disc=2, left=3)
    page.get_by_role("button", name="It is Normal").click()
    expect(page).to_have_url(re.compile("#advise/normal/.*/26$"))
    expect(page.locator("#score")).to_be_empty()
    expect(page.locator("#assumed")).to_be_hidden()


def test_watch_follows_moves_while_its_tab_is_hidden(machine):
    serve = machine.start("serve --listen 127.0.0.1:0 --grpc-listen 127.0.0.1:0 --local --depth 1")
    chromium = Chromium(machine)
    game = Tab(chromium, f"{GAME}?seed=5&pause=60")
    page = Tab(chromium, f"http://{serve.wait_for('serving')['page']}/")
    page.wait_for("document.body?.ariaBusy == 'false'")
    game.wait_for("globalThis.state?.disc")
    page.evaluate("document.querySelector('#watch').click()")
    page.wait_for("/^Column \\d/.test(document.querySelector('#prompt').textContent)")
    game.bring_to_front()
    page.wait_for("document.hidden")
    for move in range(1, 13):
        game.evaluate(f"""{{
            const canvas = document.querySelector("canvas"), box = canvas.getBoundingClientRect();
            const clientX = box.left + box.width * {0.1 + 0.135 * (move % 7)};
            canvas.dispatchEvent(new MouseEvent("click", {{clientX, bubbles: true}}));
        }}""")
        digits = game.wait_for(f"state.disc && state.moves == {move} && state.digits")
        page.wait_for(f"document.querySelectorAll('#moves li').length == {move}")
        page.wait_for(f"document.querySelector('#board').dataset.grid == '{digits}'")
    assert page.evaluate("document.hidden")


@pytest.mark.long
def test_watch_follows_a_whole_game_with_no_input(browser, machine):
    page = open_page(browser, machine, "--local --objective average --depth 1", viewport=DESKTOP)
    game = open_game(page.context, "seed=5&pause=60")
    page.bring_to_front()
    page.get_by_role("button", name="Watch").click()
    while not (state := game.wait_for_function("(state.disc || state.isOver) && state").json_value())[
        "isOver"
    ]:
        expect(page.locator("#board")).to_have_attribute("data-grid", state["digits"], timeout=20_000)
        expect(page.locator("#moves li")).to_have_count(state["moves"])
        game.locator("canvas").click(position={"x": 40 + 57 * advised(page), "y": 500})
    page.get_by_role("button", name="My last drop ended the game").click()
    expect(page.locator("#prompt")).to_have_text("Game over.")
    expect(page.locator("#moves li")).to_have_count(state["moves"])
    press(page, "Review")
    expect(page.locator("#plot")).to_have_attribute("data-moves", str(state["moves"]), timeout=30_000)

    game.evaluate(f"draw({{...state, digits: '{'8888888'.zfill(49)}', disc: 3, left: 5}})")
    expect(page.locator("#watching")).to_contain_text("a new game", timeout=20_000)
    expect(page.locator("#moves li")).to_have_count(0)
    visit(page, "Games")
    expect(page.locator("#game-list")).to_contain_text(f"{state['moves']} moves")


def test_watch_records_no_move_while_the_game_is_out_of_view(browser, machine):
    page = open_page(browser, machine, viewport=DESKTOP)
    game, tall = open_game(page.context, ""), "8000000" * 6 + "8888888"
    picture(game, tall, disc=3, left=1)
    page.bring_to_front()
    page.get_by_role("button", name="Watch").click()
    expect(page.locator("#board")).to_have_attribute("data-grid", tall, timeout=20_000)
    game.evaluate("draw(null)")
    expect(page.locator("#ended")).to_be_visible(timeout=20_000)
    expect(page.locator("#moves li")).to_have_count(0)
    picture(game, tall, disc=3, left=1)
    expect(page.locator("#ended")).to_be_hidden(timeout=20_000)
    advised(page)
    assert grid(page) == tall


@pytest.mark.long
def test_the_phone_plays_a_whole_game_and_taps_only_the_board(screen, machine):
    game = open_game(screen, "seed=5&look=night&pause=10")
    adb = Adb(game.screenshot, game.mouse.click)
    said = adb.run(machine, "phone --play --local --objective average --depth 1").output()
    state = game.evaluate("state")
    assert state["isOver"] and f"points in {state['moves']} moves" in said and "Game over" in said
    assert len(adb.taps) == state["moves"] >= 15
    assert all(10 < x < 360 and 250 < y < 600 for x, y in adb.taps)
    review = machine.ask(f"review {machine.folder / 'phone.json'} --local --depth 1")
    assert len(review["moves"]) == state["moves"]


def test_without_play_the_phone_advises_and_never_taps(screen, machine):
    game = open_game(screen, "pause=0")
    adb, save = Adb(game.screenshot), machine.folder / "phone.json"

    # A second signal would end it before it reports.
    stop_once = functools.cache(lambda process: process.child.terminate())

    def play_what_was_seen(process):
        inputs = json.loads(save.read_text())["inputs"] if save.exists() else []
        seen = sum("disc" in entry for entry in inputs)
        if seen == 4:
            stop_once(process)
        elif seen > game.evaluate("state.moves"):
            game.mouse.click(35 + 50 * seen, 400)

    said = adb.run(machine, "phone --local --depth 1", play_what_was_seen).child.stdout.read().decode()
    assert "Move 3" in said and "in 3 moves" in said and not adb.taps


def saved_moves(path):
    inputs = json.loads(path.read_text())["inputs"] if path.exists() else []
    return sum("column" in entry or "likely_column" in entry for entry in inputs)


def play_until(adb, machine, moves):
    """Runs `phone --play` until its record has that many moves."""
    stop_once = functools.cache(lambda process: process.child.terminate())
    save = machine.folder / "phone.json"
    first = saved_moves(save)

    def idle(process):
        if saved_moves(save) != first and saved_moves(save) >= moves:
            stop_once(process)

    return adb.run(machine, "phone --play --local --depth 1", idle).output(TERMINATED)


def test_the_phone_resumes_its_game_and_keeps_it_when_the_next_begins(screen, machine):
    game = open_game(screen, "seed=5&pause=0")
    adb = Adb(game.screenshot, game.mouse.click, devices={"ghost": "offline", "real": "device"})
    play_until(adb, machine, 3)
    assert "Resuming" in play_until(adb, machine, 8)
    played = saved_moves(machine.folder / "phone.json")
    assert 8 <= played <= game.evaluate("state.moves") and not (machine.folder / "games").exists()

    game.reload()
    assert "Resuming" not in play_until(adb, machine, 1)
    assert [saved_moves(kept) for kept in (machine.folder / "games").iterdir()] == [played]
    assert saved_moves(machine.folder / "phone.json") <= game.evaluate("state.moves")


@pytest.mark.long
def test_a_pause_is_no_move_and_the_next_game_gets_its_own_record(screen, machine):
    game, save = open_game(screen, ""), machine.folder / "phone.json"
    tall = "0000000" + "8000000" * 5 + "8888888"
    taller = tall[:36] + "6" + tall[37:]
    opening = "8888888".zfill(49)
    pause = "draw(null)"

    def scenes(process):
        picture(game, tall, disc=6, left=2)
        yield save.exists
        picture(game, taller, disc=3, left=1)
        yield lambda: saved_moves(save) == 1
        game.evaluate(pause)
        yield lambda: process.logs("out of view")
        picture(game, taller, disc=3, left=1)
        back = time.monotonic()
        yield lambda: time.monotonic() > back + 5
        assert saved_moves(save) == 1
        picture(game, opening, disc=4, left=5)
        yield lambda: (machine.folder / "games").exists() and saved_moves(save) == 0
        process.child.terminate()
        yield lambda: False

    script = functools.cache(scenes)
    is_ready = [lambda: True]

    def idle(process):
        if is_ready[0]():
            is_ready[0] = next(script(process))

    picture(game, tall, disc=6, left=2)
    assert "Another game has begun" in Adb(game.screenshot).run(machine, "phone --local", idle).output(
        TERMINATED
    )
    assert [saved_moves(kept) for kept in (machine.folder / "games").iterdir()] == [1]


@pytest.mark.long
def test_a_pause_that_swallows_a_tap_is_no_fatal_move(screen, machine):
    game, tall = open_game(screen, ""), "8000000" * 6 + "8888888"
    board = io.BytesIO()
    picture(game, tall, disc=3, left=1).save(board, "PNG")
    game.evaluate("draw(null)")
    paused, tapped = game.screenshot(), []
    adb = Adb(
        lambda: paused if tapped and time.monotonic() < tapped[0] + 6 else board.getvalue(),
        lambda x, y: tapped.append(time.monotonic()),
    )
    assert "changed nothing" in adb.run(machine, "phone --play --local --depth 1").failure()
    assert len(tapped) == 2 and saved_moves(machine.folder / "phone.json") == 0


def test_failed_looks_are_tried_again_and_a_foldables_lit_display_is_used(screen, machine):
    game, dark = open_game(screen, "seed=5&pause=0"), io.BytesIO()
    Image.new("RGB", (370, 700)).save(dark, "PNG")
    troubles = [(False, b"error: closed"), (True, b""), (True, game.screenshot()[:999])]
    warning = b"[Warning] Multiple displays were found, but no display id was specified!\n"
    displays = b'Display 11 (HWC display 0): port=0 displayName="in"\nDisplay 22 (HWC display 3): port=1\n'
    adb = Adb(bytes, game.mouse.click)
    adb.replies = {
        "shell dumpsys SurfaceFlinger --display-id": lambda: (True, displays),
        "exec-out screencap -p -d 11": lambda: (True, dark.getvalue()),
        "exec-out screencap -p -d 22": lambda: (True, game.screenshot()),
        "exec-out screencap -p": lambda: troubles.pop() if troubles else (True, warning + dark.getvalue()),
    }
    assert "Move 2" in play_until(adb, machine, 2)


def test_a_phone_that_forbids_taps_is_told_which_setting_allows_them(screen, machine):
    refusal = b"java.lang.SecurityException: Injecting to another application requires INJECT_EVENTS"
    adb = Adb(open_game(screen, "").screenshot, replies={"shell input": lambda: (True, refusal)})
    assert "Security settings" in adb.run(machine, "phone --play --local --depth 1").failure()


@pytest.mark.parametrize(
    ("after_tap", "cause"),
    [
        ("draw(null)", "does not show a game"),
        (f"draw({{...state, digits: '{DIGITS}'}})", "not what the rules allow"),
        ("0", "changed nothing"),
    ],
)
def test_the_phone_stops_when_a_tap_has_the_wrong_effect(screen, machine, after_tap, cause):
    game = open_game(screen, "")
    adb = Adb(game.screenshot, lambda x, y: game.evaluate(after_tap))
    assert cause in adb.run(machine, "phone --play --local --depth 1").failure()
    assert len(adb.taps) == 1


@pytest.mark.parametrize(
    ("devices", "flags", "cause"),
    [
        ({}, "", "sees no device"),
        ({"a1": "device", "b2": "device"}, "", "several devices: a1, b2"),
        ({"a1": "device", "b2": "unauthorized"}, "--serial b2", "b2 is unauthorised"),
        ({"a1": "offline"}, "", "offline"),
        ({"a1": "no permissions (missing udev rules? user is in the plugdev group)"}, "", "add a udev rule"),
        ({"a1": "device"}, "--serial b2", "no device b2"),
    ],
)
def test_a_device_that_is_not_ready_gets_a_clear_message(machine, devices, flags, cause):
    assert cause in Adb(bytes, devices=devices).run(machine, f"phone --local {flags}").failure()


def test_a_missing_adb_gets_a_clear_message(machine):
    assert "adb is not installed" in machine.start("phone --local", PATH=str(machine.folder)).failure()


class BrickPop:
    """A game of Brick Pop that draws its screen and takes taps."""

    def __init__(self):
        draw = random.Random(3)
        self.stacks = [[draw.choice(["#e74c3c", "#3498db", "#f1c40f"]) for _ in range(10)] for _ in range(10)]

    def screenshot(self):
        image, file = Image.new("RGB", (720, 1280), "#f7efe4"), io.BytesIO()
        for x, stack in enumerate(self.stacks):
            for y, colour in enumerate(stack):
                box = (24 + 68 * x, 940 - 68 * y, 84 + 68 * x, 1000 - 68 * y)
                ImageDraw.Draw(image).rounded_rectangle(box, 8, colour)
        image.save(file, "PNG")
        return file.getvalue()

    def tap(self, x, y):
        self.pop((x - 20) // 68, (1004 - y) // 68)

    def pop(self, column, floor):
        stacks = self.stacks
        colour, group = stacks[column][floor], [(column, floor)]
        for x, y in group:
            near = {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} - set(group)
            inside = [(x, y) for x, y in near if 0 <= x < len(stacks) and 0 <= y < len(stacks[x])]
            group += [(x, y) for x, y in inside if stacks[x][y] == colour]
        assert len(group) > 1
        left = [[own for y, own in enumerate(stack) if (x, y) not in group] for x, stack in enumerate(stacks)]
        self.stacks = list(filter(None, left))


def test_brick_pop_is_played_to_an_empty_board(machine):
    game = BrickPop()
    Adb(game.screenshot, game.tap).run(machine, "brickpop phone --time 1s").output()
    assert not game.stacks


def test_tapping_the_rings_that_the_page_draws_clears_a_brick_pop_board(browser, machine):
    page, game, file = open_page(browser, machine), BrickPop(), machine.folder / "bricks.png"
    file.write_bytes(game.screenshot())
    page.locator("#picture").set_input_files(file)
    expect(page.locator("#brick-verdict")).to_contain_text("clear the board", timeout=30_000)
    while page.locator("#next-brick").is_enabled():
        encoded = page.evaluate("bricks.toDataURL()").split(",")[1]
        drawn = Image.open(io.BytesIO(base64.b64decode(encoded)))
        on_white = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("L")
        left, top, right, bottom = on_white.point(lambda level: level < 10).getbbox()
        # The board has a margin of 0.4 of a brick.
        x, y = (int(middle / drawn.width * 10.8 - 0.4) for middle in ((left + right) / 2, (top + bottom) / 2))
        game.pop(x, 9 - y)
        page.locator("#next-brick").click()
    assert not game.stacks

    page.keyboard.press("Escape")
    page.locator("#picture").set_input_files(saved(machine, Image.effect_noise((400, 700), 60)))
    expect(page.locator("#error")).to_contain_text("no Drop7 board")
