"""Scores SameGame and Brick Pop on one thread: `report_puzzles.py FOLDER SAMEGAME_TIME [AT_ONCE]`.

FOLDER holds samegame/NN.txt and brickpop/NN.png, which are other people's and not in the repository.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from program import Json, Machine


def main(folder: str, samegame_time: str, at_once: str = "1") -> None:
    with ExitStack() as cleanup, ThreadPoolExecutor(int(at_once)) as pool:
        machine = Machine(cleanup)

        def report(game: str, pattern: str, flags: str) -> None:
            lines = [
                f"{game} solve {path} --threads 1 --local {flags}"
                for path in sorted(Path(folder, game).glob(pattern))
            ]
            answers: list[Json] = list(pool.map(machine.ask, lines))
            scores = [answer["score"] for answer in answers]
            cleared = [answer["score"] for answer in answers if answer["cleared"]]
            print(
                f"{game}: total {sum(scores)}; {len(cleared)} cleared, for {sum(cleared)}; {scores}",
                flush=True,
            )

        report("samegame", "*.txt", f"--scoring standard --time {samegame_time}")
        report("brickpop", "*.png", "--time 0.5s")


if __name__ == "__main__":
    main(*sys.argv[1:])
