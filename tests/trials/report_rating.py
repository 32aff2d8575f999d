"""Sets the rating of five games against what simulated players of known strength score.

Arguments: the first seed, and how many sets of five games to review for each player.
"""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

from program import Machine

# A script that the arena runs as an engine. Each share has a file of its own, since flags are split at spaces.
CARELESS = f"#!/bin/sh\nexec {sys.executable} {Path(__file__).with_name('careless.py').resolve()} %s\n"
PLAYERS = ["--random", "--objective points --depth 1", "--objective points --depth 2 --budget 4", "--depth 1"]
CARELESS_SHARES = [0.4, 0.15]
GAMES = 500


def careless(machine: Machine, share: float) -> str:
    script = machine.folder / f"careless-{share}"
    script.write_text(CARELESS % share)
    script.chmod(0o755)
    return f"--engine {script}"


def ratings(machine: Machine, flags: str, seed: int, sets: int) -> list[tuple[float, float]]:
    """The rating and the error rate of each set."""
    results = machine.folder / "arena.json"
    results.unlink(missing_ok=True)
    machine.ask(f"arena {flags} --seed {seed} --games {5 * sets} --save {results} --local")
    files = []
    for number, record in json.loads(results.read_text())["records"].items():
        inputs = [{"column": int(column)} for column in record["columns"]]
        files.append(machine.folder / f"{number}.json")
        files[-1].write_text(
            json.dumps({"version": 1, "mode": "hardcore", "seed": seed + int(number), "inputs": inputs})
        )
    reviews = [machine.ask(f"review {' '.join(map(str, files[at::sets]))} --local") for at in range(sets)]
    return [(review["rating"], review["error_rate"]) for review in reviews]


def main(seed: int, sets: int) -> None:
    with ExitStack() as cleanup:
        machine = Machine(cleanup)
        engines = [careless(machine, share) for share in CARELESS_SHARES]
        for flags in PLAYERS + engines:
            truth = machine.ask(f"arena {flags} --seed {seed + 10_000} --games {GAMES} --local")
            print(f"{flags}: scores {truth['mean']:,.0f} ± {truth['std_error']:,.0f} in {GAMES} games")
            for rating, rate in ratings(machine, flags, seed, sets):
                print(
                    f"  {rate:.2%} a move rates {rating:,.0f}: {rating / truth['mean'] - 1:+.0%}", flush=True
                )


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
