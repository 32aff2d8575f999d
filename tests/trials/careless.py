"""A D7P engine that looks one drop ahead, but plays the share of its moves given as its argument at random."""

import random
import subprocess
import sys

from program import BINARY


def main(share: float) -> None:
    command = [BINARY, "d7p", "--depth", "1"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as careful:
        position = ""
        for line in sys.stdin:
            draw = random.Random(position)
            if line.startswith("position"):
                position = line
            elif line.startswith("go") and draw.random() < share:
                top_row = position.split()[2][:7]
                print("bestmove", draw.choice([x for x in range(7) if top_row[x] == "0"]), flush=True)
            elif line.startswith("go") and careful.stdin and careful.stdout:
                careful.stdin.write(position + line)
                print(
                    next(reply for reply in careful.stdout if reply.startswith("bestmove")),
                    end="",
                    flush=True,
                )
            elif line.strip() in ("d7p", "isready"):
                print("d7pok" if line.strip() == "d7p" else "readyok", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]))
