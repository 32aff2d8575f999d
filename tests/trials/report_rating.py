"""Sets the rating of five games against what simulated players of known strength score.

Arguments: the mode, the first seed, and how many sets of five games to review for each player.
"""

import json
import sys
from contextlib import ExitStack

from program import Machine

# Each player's flags, and the games that measure its mean.
PLAYERS = {
    "--random": 2000,
    "--objective points --depth 1": 2000,
    "--objective points --depth 2 --budget 4": 1000,
    "--depth 1": 1000,
}


def ratings(machine: Machine, flags: str, mode: str, seed: int, sets: int) -> list[tuple[float, float]]:
    """The rating and the error rate of each set."""
    results = machine.folder / "arena.json"
    results.unlink(missing_ok=True)
    machine.ask(f"arena {flags} --mode {mode} --seed {seed} --games {5 * sets} --save {results} --local")
    files = []
    for number, record in json.loads(results.read_text())["records"].items():
        inputs = [{"column": int(column)} for column in record["columns"]]
        files.append(machine.folder / f"{number}.json")
        files[-1].write_text(json.dumps({"version": 1, "mode": mode, "seed": seed + int(number), "inputs": inputs}))
    reviews = [machine.ask(f"review {' '.join(map(str, files[at::sets]))} --local") for at in range(sets)]
    return [(review["rating"], review["loss_per_move"]) for review in reviews]


def main(mode: str, seed: int, sets: int) -> None:
    with ExitStack() as cleanup:
        machine = Machine(cleanup)
        for flags, games in PLAYERS.items():
            truth = machine.ask(f"arena {flags} --mode {mode} --seed {seed + 10_000} --games {games} --local")
            print(f"{flags}: scores {truth['mean']:,.0f} ± {truth['std_error']:,.0f} in {games} games")
            for rating, rate in ratings(machine, flags, mode, seed, sets):
                print(f"  {rate:,.0f} a move rates {rating:,.0f}: {rating / truth['mean'] - 1:+.0%}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
