"""Every `drop7` command of the README, as it is written there, on a private network."""

import re
import shlex

from devices import link_of
from household import Host, Household, ip
from program import BOARD, ROOT
from test_terminal import Screen


def readme_commands():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    lines = [" ".join(shlex.split(line, comments=True)) for line in "".join(blocks).splitlines()]
    commands = [re.fullmatch(r"(?:drop7|cargo run --release --) (.*)", line) for line in lines]
    return {command[1] for command in commands if command}


def take(commands, start, whole=False):
    (command,) = (own for own in commands if (own == start if whole else own.startswith(start)))
    commands.remove(command)
    return command


def test_the_readmes_commands_work(cleanup):
    household, commands = Household(cleanup), readme_commands()
    desk, spare = Host(household, "desk"), Host(household, "spare")
    picture = str(ROOT / "app/session/tests/pictures/day.jpg")
    assert (
        "Best column"
        in desk.start(take(commands, "solve screenshot").replace("screenshot.png", picture)).output()
    )
    assert "680 drops" in desk.start(take(commands, "plan")).output()
    assert "Best column" in desk.start(take(commands, f"solve {BOARD} --disc 4", whole=True)).output()

    invitation = desk.start(take(commands, "pair")).output()
    spare.start(take(commands, "worker --code").replace("CODE", invitation.split()[-1])).wait_for("listening")
    answer = desk.start(take(commands, "solve .65")).output()
    assert "exact over 40,353,607 sequences" in answer and spare.address in answer
    assert spare.address in desk.start(take(commands, "status")).output()

    for port in (7708, 7718):
        desk.start(take(commands, f"worker --listen {port}").removesuffix(" &")).wait_for("listening")
    assert "Best column" in desk.start(take(commands, f"solve {BOARD}")).output()
    saved = desk.folder / "answers.jsonl"
    batch = take(commands, "solve --batch").replace("core/", f"{ROOT}/core/")
    desk.start(batch.replace("answers.jsonl", str(saved))).output()
    assert saved.read_text().count("best_column") == 300

    link = link_of(desk.start(take(commands, "serve")))
    assert "<title>drop7</title>" in ip(f"netns exec {spare.namespace} curl -sf --noproxy * {link}")

    link = link_of(desk.start(take(commands, "worker --browsers")))
    assert "Lend this device" in ip(f"netns exec {spare.namespace} curl -sf --noproxy * {link}")
    desk.start(take(commands, "site").replace("public", f"{desk.folder}/public")).output()
    assert (desk.folder / "public/index.html").exists()

    Screen(desk, take(commands, "play")).press("h", "is best")
    assert not commands
