"""The terminal games, through a pty."""

import json
import os
import re
import signal
import termios

import pexpect
import pyte
import pytest

from program import BOARD, ROOT, wait_until
from scripted import fits, script_moves

LEFT, RIGHT = "\x1b[D", "\x1b[C"


class Screen:
    def __init__(self, machine, line, **environment):
        command = [*machine.command, *line.split()]
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.child = pexpect.spawn(
            command[0],
            command[1:],
            env={**inherited, **environment},
            encoding="utf-8",
            codec_errors="replace",
        )
        machine.cleanup.callback(self.child.close, force=True)
        self.screen, self.raw = pyte.Screen(80, 24), ""
        self.stream = pyte.Stream(self.screen)

    def text(self):
        try:
            fresh = self.child.read_nonblocking(1 << 16, timeout=0.02)
            self.raw += fresh
            self.stream.feed(fresh)
        except (pexpect.TIMEOUT, pexpect.EOF):
            pass
        return "\n".join(self.screen.display)

    def digits(self):
        rows = re.findall(r"^ \|(.{21})\|", self.text(), re.MULTILINE)
        return "".join(row[1::3] for row in rows).translate(str.maketrans(".X*", "089"))

    def press(self, keys, until):
        self.child.send(keys)
        wait_until(lambda: until in self.text())

    def offered(self):
        rows = [
            line.split() for line in self.text().splitlines() if re.fullmatch(r"( +[.X*?1-7]{7})+ *", line)
        ]
        return ["".join(board).translate(str.maketrans(".X*", "089")) for board in zip(*rows)]

    def tell_ending(self, digits):
        """Chooses the board if several are offered, and types each number that is asked for."""
        while "Which disc" not in (before := self.text()):
            if asked := re.search(r"row (\d), column (\d)\?", before):
                self.child.send(digits[7 * int(asked[1]) + int(asked[2]) - 8])
            elif "Which board" in before:
                fitting = [at for at, board in enumerate(self.offered()) if fits(board, digits)]
                self.child.send(str(fitting[0] + 1) if fitting else "\t")
            wait_until(lambda before=before: self.text() != before)


def test_a_game_takes_arrows_and_digits_hints_undoes_and_resumes(machine):
    game = Screen(machine, "play --seed 7 --depth 2")
    game.press("", "Rise in 5")
    game.press(LEFT + LEFT + "\r", "Rise in 4")
    after_one = game.digits()
    game.press("6", "Rise in 3")
    game.press("h", "is best")
    assert "<- best" in game.text() and " ± " in game.text()
    game.press("u", "Rise in 4")
    game.press("q", "Saved in")
    assert json.loads((machine.folder / "game-hardcore.json").read_text())["inputs"] == [{"column": 2}]
    resumed = Screen(machine, "play")
    resumed.press("", "Choose a column")
    assert "seed 7" in resumed.text() and resumed.digits() == after_one


def test_a_game_that_is_replaced_goes_to_the_library(machine):
    game = Screen(machine, "play --seed 7 --depth 1")
    game.press("", "Rise in 5")
    game.press("2", "Rise in 4")
    game.press("nn", "Rise in 5")
    game.press("3", "Rise in 4")
    game.press("q", "Saved in")
    Screen(machine, "play --new").press("", "Rise in 5")
    kept = [json.loads(path.read_text())["inputs"] for path in sorted((machine.folder / "games").iterdir())]
    assert kept == [[{"column": 2}], [{"column": 3}]]


def test_following_a_picture_takes_its_disc_and_its_drops_left(machine):
    game = Screen(machine, f"play --follow {ROOT / 'app/session/tests/pictures/day.jpg'} --depth 1")
    game.press("", "is best")
    assert "Rise in 2" in game.text()


def test_following_five_pips_names_the_mode_and_gives_the_others_column_if_it_differs(machine):
    picture = ROOT / "app/session/tests/pictures/day.jpg"
    game = Screen(machine, f"play --follow {picture} --depth 2")
    game.press("", "is best in Hardcore")
    game.press("u++", "Rise in 4")
    have_differed = False
    for disc in range(1, 8):
        solve = f"solve {picture} --depth 2 --local --disc {disc} --drops-left 4"
        hardcore, normal = (
            machine.ask(f"{solve} --mode {mode}")["best_column"] for mode in ("hardcore", "normal")
        )
        otherwise = f" In Normal, column {normal}." if normal != hardcore else ""
        game.press(str(disc), f"Column {hardcore} is best in Hardcore.{otherwise}")
        assert ("In Normal" in game.text()) == bool(otherwise)
        have_differed |= bool(otherwise)
        game.press("u", "Which disc")
    assert have_differed


def test_a_scripted_game_is_followed(machine):
    game = Screen(machine, "play --follow --depth 1")
    game.press("", "Which disc")
    for move in script_moves(None, 20):
        game.press(str(move.disc), "is best")
        game.press(str(move.column + 1), "Which")
        game.tell_ending(move.digits)
        wait_until(lambda move=move: "Which disc" in game.text() and game.digits() == move.digits)
    assert "Level 5" in game.text()


def test_a_followed_board_can_be_corrected(machine):
    game = Screen(machine, f"play --follow {BOARD}")
    game.press("", "Which disc")
    game.press("e.", "nothing under it")
    game.press(LEFT + "*\r", "Which disc")
    game.press("q", "Saved in")
    resumed = Screen(machine, f"play --follow {BOARD}")
    resumed.press("", "Which disc")
    assert resumed.digits().endswith("8889888")


@pytest.mark.parametrize("line", ["play --seed 1", "samegame play --seed 1"])
@pytest.mark.parametrize("leave", [lambda child: child.sendintr(), lambda child: child.kill(signal.SIGTERM)])
def test_the_terminal_is_restored_however_the_game_ends(machine, line, leave):
    game = Screen(machine, line)
    game.press("", "q: quit")
    assert not termios.tcgetattr(game.child.child_fd)[3] & termios.ECHO
    leave(game.child)
    wait_until(lambda: game.text() and "\x1b[?25h\x1b[?1049l" in game.raw and not game.child.isalive())
    assert termios.tcgetattr(game.child.child_fd)[3] & termios.ECHO


@pytest.mark.parametrize(("environment", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_no_color_is_respected(machine, environment, has_colour):
    game = Screen(machine, f"play --follow {BOARD}", **environment)
    game.press("", "Which disc")
    assert bool(re.search(r"\x1b\[[\d;]*m", game.raw)) == has_colour


@pytest.mark.parametrize(
    ("search", "heading"),
    [("--objective average --depth 5 --exact", "40,353,607 sequences"), ("--time 1h", "Racing the close")],
)
def test_a_search_shows_a_live_table_that_fits_the_terminal(machine, search, heading):
    address = machine.worker("--listen 0 --name attic").wait_for("listening")["address"]
    solve = Screen(machine, f"solve {BOARD} --disc 4 --drops-left 2 {search} --threads 1 --worker {address}")
    rows = re.compile(r"^ +(?:\* )?[1-7]  [█░]{10} +\d+% +[\d,.]+ ± [\d,.]+ +[\d,]+", re.MULTILINE)
    parts = (heading, "this one  1 thread", "attic     1 thread", "Ctrl-C gives the answer so far.")
    wait_until(lambda: len(rows.findall(text := solve.text())) == 7 and all(part in text for part in parts))
    solve.press("\x03", "Best column")
    assert "interrupted" in solve.text() and "Ctrl-C gives the answer" not in solve.text()


def test_long_sentences_break_between_words(machine):
    solve = Screen(machine, f"solve {BOARD} --disc 4 --drops-left 5")
    solve.press("", "Best column")
    assert "By the next rise" in solve.raw
    assert max(map(len, re.sub(r"\x1b\[[\d;?]*\w", "", solve.raw).splitlines())) <= 80


def test_samegame_records_whether_it_was_helped(machine):
    board, save = machine.folder / "board.txt", machine.folder / "game.json"
    board.write_text("AB\nAB\n")
    game = Screen(machine, f"samegame play {board} --save {save}")
    game.press(RIGHT, "2 tiles for 4 points")
    game.press("\r", "Score 4")
    game.press("u", "Score 0")
    assert json.loads(save.read_text())["help"] == "unaided"
    game.press("h", "searched to the end")
    game.press("aa", "Game over")
    game.child.send("q")
    wait_until(lambda: game.text() and "Score 8, computer-only" in game.raw)
