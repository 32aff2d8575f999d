"""Times each command, route and RPC on a usual input and on one ten times its size, for `report.py`.

`python/benches/calls.py` does the same for the package, and `report_page.py` for the page.
"""

import base64
import http.client
import importlib
import io
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PIL import Image

from program import BINARY, ROOT, Json, Machine
from stubs import generate_stubs

# Nothing else uses these games.
SEED = 9_100_000
USUAL_MOVES = 70
USUAL_LIBRARY = 100
USUAL_BATCH = 3000


def median_ms(call: Callable[[], object], seconds: float = 0.6) -> float:
    """Of as many calls as fit, and at least one."""
    times: list[float] = []
    while sum(times) < seconds:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return 1e3 * statistics.median(times)


def row(name: str, *calls: Callable[[], object]) -> None:
    print(f"{name:44}", *(f"{median_ms(call):10.2f} ms" for call in calls), flush=True)


class Inputs:
    """Each list holds a usual input, and then one of ten times the size."""

    def __init__(self, machine: Machine) -> None:
        self.folder = machine.folder
        arena = "arena --depth 1 --local"
        trace = machine.start(f"{arena} --games 300 --seed {SEED} --trace -").output()
        self.moves: list[Json] = [json.loads(line) for line in trace.splitlines()]
        scores = machine.ask(f"{arena} --games 5000 --seed {SEED}")["scores"]
        seed = SEED + scores.index(max(scores))
        longest = machine.start(f"{arena} --games 1 --seed {seed} --trace -").output()
        game = [json.loads(line) for line in longest.splitlines()]
        self.position = game[USUAL_MOVES]
        self.sessions = [
            {
                "mode": "hardcore",
                "seed": seed,
                "inputs": [{"column": move["column"]} for move in game[:count]],
            }
            for count in (USUAL_MOVES, 10 * USUAL_MOVES)
        ]
        self.next_columns = [game[count]["column"] for count in (USUAL_MOVES, 10 * USUAL_MOVES)]
        self.saves = [self.file(json.dumps({"version": 5, **session})) for session in self.sessions]
        own_lines = longest.splitlines(keepends=True)
        self.traces = [self.file("".join(own_lines[: len(own["inputs"])])) for own in self.sessions]
        lines = trace.splitlines(keepends=True)
        self.batches = [self.file("".join(lines[:count])) for count in (USUAL_BATCH, 10 * USUAL_BATCH)]
        self.pictures = [self.picture(ROOT / "app/session/tests/pictures/day.jpg", area) for area in (1, 10)]
        tiles = random.Random(SEED)
        self.tiles = [
            self.file("\n".join("".join(tiles.choices("ABCD", k=side)) for _ in range(side)))
            for side in (10, 31)
        ]

    def file(self, content: str | bytes, suffix: str = "") -> Path:
        path = self.folder / f"input-{len(list(self.folder.glob('input-*')))}{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def picture(self, path: Path, megapixels: float) -> Path:
        picture, file = Image.open(path), io.BytesIO()
        scale = (1e6 * megapixels / picture.width / picture.height) ** 0.5
        picture.resize((int(picture.width * scale), int(picture.height * scale))).save(file, "PNG")
        return self.file(file.getvalue(), ".png")


def commands(inputs: Inputs) -> None:
    def run(line: str, typed: str = "") -> None:
        settings = {"DROP7_CONFIG_DIR": str(inputs.folder)}
        words = [BINARY, *line.split()]
        subprocess.run(words, input=typed.encode(), capture_output=True, check=True, env=settings)

    def command(line: str, *values: object) -> None:
        name = line.replace("{}", "*").replace(board, "BOARD").replace(str(inputs.folder), "")
        row(name[:44], *(partial(run, line.format(value)) for value in values or [None]))

    board = "{board} --disc {disc} --drops-left {drops_left}".format(**inputs.position)
    command("--version")
    command(f"solve {board} --depth 1")
    command(f"solve {board} --budget {{}}", 64, 640)
    command(f"solve {board}")
    command("solve {} --depth 1", *inputs.pictures)
    command("solve --batch {} --depth 1", *inputs.batches)
    command("review {}", *inputs.saves)
    command("solve --batch {} --budget 2048 --risk", *inputs.traces)
    command("review {} --depth 1", *inputs.saves)
    command("arena --depth 1 --games {}", 20, 200)
    command("plan --best")
    command("plan --effort {}", 16, 160)
    command("samegame hint {}", *inputs.tiles)
    command("samegame solve {} --effort 16", *inputs.tiles)
    command("samegame compare --boards {}", 2, 20)
    command("brickpop solve {} --effort 16", inputs.tiles[0])
    command("crunch generate --shape 45 --length 6 --count {}", 10, 100)
    command(f"site {inputs.folder}/site")
    command("status")
    command("man")
    go = "position board {board} next {disc} rise {drops_left}\ngo\n".format
    games = [
        "".join(go(**move) for move in inputs.moves[:count]) for count in (USUAL_MOVES, 10 * USUAL_MOVES)
    ]
    row("d7p --depth 1", *(partial(run, "d7p --depth 1", game) for game in games))


def routes(inputs: Inputs, address: str) -> None:
    connection = http.client.HTTPConnection(address)

    def ask(route: str, body: object) -> bytes:
        content = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        method = "GET" if body is None else "POST"
        connection.request(method, route, content, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{route}: {answer!r}")
        return answer

    def route(name: str, *bodies: object) -> None:
        encoded = [body if isinstance(body, bytes | None) else json.dumps(body).encode() for body in bodies]
        row(f"{name}, {len(ask(name, encoded[0])):,} bytes", *(partial(ask, name, body) for body in encoded))

    sessions = inputs.sessions
    route("/api/cluster", None)
    steps = zip(sessions, inputs.next_columns, strict=True)
    route("/api/step", *({"sitting": session, "input": {"column": column}} for session, column in steps))
    route("/api/moves", *sessions)
    route("/api/solve", *sessions)
    route("/api/review", *sessions)
    route("/api/coach", *({"compare": {"session": session, "columns": [4, 3]}} for session in sessions))
    puzzles = (ROOT / "app/session/data/puzzles.jsonl").read_text().splitlines()
    drills = [json.loads(line) for line in puzzles] * 3
    deck = {"cards": {}, "now": 0, "difficulty": "easy"}
    route("/api/coach", *({"next_drill": {"mistakes": drills[:count], **deck}} for count in (400, 4000)))
    route("/api/rating", *({"mode": "hardcore", "shares": [0.01] * len(own["inputs"])} for own in sessions))
    route("/api/plan", {"mode": "sequence", "seed": 0, "real_deal": True, "inputs": []})
    files = [path.read_bytes() for path in inputs.pictures]
    route("/api/read", *({"picture": base64.b64encode(file).decode()} for file in files))
    route("/api/advise", *files)
    for count in (USUAL_LIBRARY, 10 * USUAL_LIBRARY):
        for number in range(count):
            record = {"id": f"game-{number}", "revision": "1", "saved": number, "score": 1}
            ask("/api/games", {"game": {**sessions[0], "record": record}})
        row(f"/api/games, of {count} games", partial(ask, "/api/games", None))


def rpcs(inputs: Inputs, address: str) -> None:
    generate_stubs(inputs.folder)
    sys.path.insert(0, str(inputs.folder))
    grpc, messages, services = map(
        importlib.import_module, ["grpc", "drop7.v1.adviser_pb2", "drop7.v1.adviser_pb2_grpc"]
    )
    adviser = services.AdviserStub(grpc.insecure_channel(address))

    def request(move: Json) -> object:
        return messages.SolveRequest(
            board=move["board"], disc=str(move["disc"]), drops_left=move["drops_left"]
        )

    def batch(count: int) -> None:
        list(adviser.SolveBatch(iter(requests[:count])))

    requests = [messages.BatchRequest(position=request(move)) for move in inputs.moves[: 10 * USUAL_BATCH]]
    row("Solve", lambda: list(adviser.Solve(request(inputs.position))))
    row("SolveBatch", partial(batch, USUAL_BATCH), partial(batch, 10 * USUAL_BATCH))


def main() -> None:
    with ExitStack() as cleanup:
        machine = Machine(cleanup)
        inputs = Inputs(machine)
        commands(inputs)
        print("Under serve --depth 1:")
        server = machine.start("serve --local --depth 1 --listen 127.0.0.1:0 --grpc-listen 127.0.0.1:0")
        addresses = server.wait_for("serving")
        routes(inputs, addresses["page"])
        rpcs(inputs, addresses["grpc"])
