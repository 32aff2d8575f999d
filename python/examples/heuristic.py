"""A policy of a few lines: burst discs, open grays, and keep the board low."""

import numpy as np

import drop7


def merit(preview: drop7.Preview) -> float:
    heights = np.count_nonzero(preview.board, axis=0)
    solid_grays = np.count_nonzero(preview.board == drop7.GRAY)
    clutter = 0.1 * (heights**2).sum() + solid_grays
    return float(preview.cleared + 2 * preview.opened - clutter - 100 * preview.risk)


def policy(game: drop7.Game) -> int:
    return max(game.open_columns, key=lambda column: merit(game.preview(column)))


if __name__ == "__main__":
    print(drop7.arena(policy, games=100))
