"""Stands in for the phone: plays a scripted Hardcore game with rules written apart from drop7's."""

import random
import re
from dataclasses import dataclass, field

from program import Json

SOLID, CRACKED = 8, 9


@dataclass
class Move:
    disc: int
    column: int
    opened: list[tuple[int, int]] = field(default_factory=list)
    """Each gray that opens: its place in reading order, and its number."""
    points: int = 0
    digits: str = ""


class Phone:
    def __init__(self, script: Json | None = None) -> None:
        """With no script, makes a seeded one."""
        draw = random.Random(4)
        self.discs = script["discs"] if script else draw.choices(range(1, 8), k=1000)
        self.rows = script["latentRows"] if script else [draw.choices(range(1, 8), k=7) for _ in range(201)]
        self.stacks = [[[SOLID, hidden]] for hidden in self.rows[0]]
        self.moves = 0

    @property
    def disc(self) -> int:
        return int(self.discs[self.moves])

    def play(self, column: int) -> Move:
        move = Move(self.disc, column)
        self.stacks[column].append([move.disc, 0])
        self.moves += 1
        wave = self.cascade(move, 0)
        move.points += 0 if any(self.stacks) else 70_000
        if self.moves % 5 == 0:
            for stack, hidden in zip(self.stacks, self.rows[self.moves // 5], strict=True):
                stack.insert(0, [SOLID, hidden])
            move.points += 17_000
            self.cascade(move, wave)
        move.digits = self.digits()
        return move

    def run(self, x: int, y: int) -> int:
        row = "".join("o" if len(stack) > y else " " for stack in self.stacks)
        return len(row[:x].split(" ")[-1]) + len(row[x:].split(" ")[0])

    def cascade(self, move: Move, wave: int) -> int:
        while True:
            cells = [(x, y) for y in range(6, -1, -1) for x in range(7) if y < len(self.stacks[x])]
            gone = {(x, y) for x, y in cells if self.stacks[x][y][0] in (len(self.stacks[x]), self.run(x, y))}
            if not gone:
                return wave
            wave += 1
            move.points += len(gone) * int(7 * wave**2.5)
            for x, y in cells:
                disc = self.stacks[x][y]
                if disc[0] >= SOLID:
                    disc[0] += len(gone & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)})
                if disc[0] > CRACKED:
                    disc[0] = disc[1]
                    move.opened.append((7 * (6 - y) + x, disc[1]))
            self.stacks = [
                [disc for y, disc in enumerate(stack) if (x, y) not in gone]
                for x, stack in enumerate(self.stacks)
            ]

    def digits(self) -> str:
        return "".join(
            str(stack[y][0]) if y < len(stack) else "0" for y in range(6, -1, -1) for stack in self.stacks
        )


def script_moves(script: Json | None, count: int) -> list[Move]:
    """Always drops in the lowest column."""
    phone = Phone(script)
    return [phone.play(min(range(7), key=lambda x: len(phone.stacks[x]))) for _ in range(count)]


def fits(pattern: str, digits: str) -> bool:
    """In a pattern, `?` is any number."""
    return re.fullmatch(pattern.replace("?", "[1-7]"), digits) is not None
