"""Films the game that stands in for the app, as a phone's screen recorder would."""

import base64
import io
from pathlib import Path

import av
from PIL import Image
from playwright.sync_api import Page

from program import Machine

FRAMES_A_SECOND = 10
# For how many frames each step of an animation stands, and each position.
STEP_FRAMES = 2
POSITION_FRAMES = 8
KEEP_FRAMES = """() => {
  const paint = draw;
  globalThis.drawn = [];
  globalThis.draw = (scene) => {
    paint(scene);
    drawn.push(document.querySelector("canvas").toDataURL("image/jpeg"));
  };
  draw(state);
}"""


def record_game(
    game: Page, machine: Machine, moves: int, file: Path, cut_move: int
) -> list[tuple[str, str, int]]:
    """Returns the board, disc and column of each move that can be seen.

    The position before `cut_move` is left out, which hides that move and the one before it.
    """
    game.wait_for_function("globalThis.state?.digits")
    game.evaluate(KEEP_FRAMES)
    shown = []
    with av.open(str(file), "w") as video:
        stream = video.add_stream("libx264", FRAMES_A_SECOND, {"preset": "veryfast", "g": "20"})
        for move in range(moves + 1):
            is_still = f"(state.disc || state.isOver) && state.moves == {move} && state"
            state = game.wait_for_function(is_still).json_value()
            if state["isOver"]:
                raise RuntimeError(f"the game ended after {move} moves")
            links = game.evaluate("drawn.splice(0)")
            for link in links if move != cut_move else []:
                picture = Image.open(io.BytesIO(base64.b64decode(link.split(",")[1])))
                if move == 0:
                    stream.width, stream.height = picture.size
                for _ in range(POSITION_FRAMES if link is links[-1] else STEP_FRAMES):
                    video.mux(stream.encode(av.VideoFrame.from_image(picture)))
            position = f"{state['digits']} --disc {state['disc']} --drops-left {state['left']}"
            column = machine.ask(f"solve {position} --budget 256 --local")["best_column"]
            game.locator("canvas").click(position={"x": 57 * column - 17, "y": 500})
            if move not in (cut_move - 1, cut_move, moves):
                shown.append((state["digits"], str(state["disc"]), column))
        video.mux(stream.encode())
    return shown


def record_still(game: Page, file: Path) -> None:
    """Films what the game shows now, for a second."""
    picture = Image.open(io.BytesIO(game.screenshot())).convert("RGB")
    with av.open(str(file), "w") as video:
        stream = video.add_stream("libx264", FRAMES_A_SECOND)
        stream.width, stream.height = picture.size
        for _ in range(FRAMES_A_SECOND):
            video.mux(stream.encode(av.VideoFrame.from_image(picture)))
        video.mux(stream.encode())
