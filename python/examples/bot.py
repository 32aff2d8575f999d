"""A Hardcore player that speaks D7P, and needs nothing but Python.

    drop7 arena --games 100 --engine 'python3 python/examples/bot.py'

It plays where its disc bursts at once by its column's height, or else in the lowest column.
"""

import sys


def choose(board: str, disc: int) -> int:
    """`board` is 49 digits, top row first, with 0 for an empty cell. Columns count from 0."""
    heights = [7 - board[column::7].count("0") for column in range(7)]
    open_columns = [column for column in range(7) if heights[column] < 7]
    return min(open_columns, key=lambda column: (heights[column] + 1 != disc, heights[column]))


def main() -> None:
    board, disc = "0" * 42 + "8" * 7, 1
    for line in sys.stdin:
        match line.split():
            case ["d7p"]:
                print("id name bot.py", "d7pok", sep="\n", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "board", digits, "next", number, *_]:
                board, disc = digits, int(number)
            case ["go", *_]:
                print("bestmove", choose(board, disc), flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    main()
