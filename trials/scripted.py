"""Stands in for the phone: plays a scripted Hardcore game with rules written apart from drop7's."""

import random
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
    def __init__(self, first_row: list[int]) -> None:
        self.stacks = [[[SOLID, hidden]] for hidden in first_row]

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
    """Always drops in the lowest column. With no script, makes a seeded one."""
    draw = random.Random(4)
    discs = script["discs"] if script else draw.choices(range(1, 8), k=count)
    rows = script["latentRows"] if script else [draw.choices(range(1, 8), k=7) for _ in range(count)]
    phone, moves = Phone(rows[0]), []
    for number, disc in enumerate(discs[:count], start=1):
        move = Move(disc, min(range(7), key=lambda x: len(phone.stacks[x])))
        phone.stacks[move.column].append([disc, 0])
        wave = phone.cascade(move, 0)
        if number % 5 == 0:
            for stack, hidden in zip(phone.stacks, rows[number // 5], strict=True):
                stack.insert(0, [SOLID, hidden])
            move.points += 17_000
            phone.cascade(move, wave)
        move.digits = phone.digits()
        moves.append(move)
    return moves
