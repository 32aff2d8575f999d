"""`worker --install`, typed by an ordinary user of a machine that really boots systemd."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from household import Host, Household
from program import BINARY, BOARD, tasks_by, wait_until

NAME = 'den "%h" $HOME'
FILES = {
    "etc/passwd": "root:x:0:0::/root:/bin/sh\nplayer:x:1000:1000::/home/player:/bin/sh\n",
    "etc/shadow": "root:*:1::::::\nplayer:*:1::::::\n",
    "etc/group": "root:x:0:\nplayer:x:1000:\n",
    "etc/hosts": "127.0.0.1 localhost spare\n",
    "etc/machine-id": "7" * 32 + "\n",
    "etc/sudoers": "player ALL=(ALL) NOPASSWD: ALL\n",
    "etc/pam.d/other": "".join(f"{part} required pam_permit.so\n" for part in ("auth", "account", "session")),
}


class Computer:
    """A container on `host`'s network, which borrows this machine's programs and has files of its own."""

    def __init__(self, host):
        self.host, self.root = host, host.folder / "spare"
        for name, text in FILES.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        for name in ("usr", "local", "home/player"):
            (self.root / name).mkdir(parents=True)
        for name in ("bin", "sbin", "lib", "lib64"):
            (self.root / name).symlink_to(f"usr/{name}")
        shutil.copy("/usr/lib/os-release", self.root / "etc")
        shutil.copy(BINARY, self.root / "home/player/drop7")
        os.chown(self.root / "home/player", 1000, 1000)
        self.boot()
        host.cleanup.callback(self.shut_down)

    def boot(self):
        line = (
            f"systemd-nspawn --boot --quiet --register=no --keep-unit --console=passive -D {self.root}"
            f" --network-namespace-path=/run/netns/{self.host.namespace} --bind-ro=/usr"
            f" --bind={self.root}/local:/usr/local --resolv-conf=off --link-journal=no"
        )
        self.container = subprocess.Popen(line.split())
        wait_until(
            lambda: self.run("systemctl", "is-active", "multi-user.target", user=0).returncode == 0, pause=0.2
        )

    def shut_down(self):
        self.container.terminate()
        self.container.wait()

    def run(self, *command, user=1000):
        pid = self.container.pid
        first = (Path(f"/proc/{pid}/task/{pid}/children").read_text().split() or ["none"])[-1]
        inside = f"nsenter -t {first} -a -S {user} -G {user} env -i PATH=/usr/bin HOME=/home/player".split()
        # The strictest usual umask, which sudo passes on.
        return subprocess.run([*inside, *command], capture_output=True, text=True, check=False, umask=0o077)

    def drop7(self, *arguments):
        return self.run("/home/player/drop7", *arguments)

    def traces(self):
        paths = (str(path.relative_to(self.root)) for path in self.root.rglob("*drop7*"))
        return [path for path in paths if not path.startswith("home/") and "systemd-private-" not in path]


@pytest.fixture
def household(cleanup):
    household = Household(cleanup)
    return Host(household, "desk"), Computer(Host(household, "spare"))


def workers(desk):
    return [worker["name"] for worker in desk.ask("status")["workers"] if not worker["trouble"]]


def test_an_installed_worker_works_after_a_boot_and_uninstalls_without_a_trace(household):
    desk, spare = household
    code = desk.ask("pair")["code"]
    assert "needs a join code" in spare.drop7("worker", "--install").stderr
    installed = spare.drop7("worker", "--install", "--code", code, "--name", "first")
    assert "starts at every boot" in installed.stdout, installed.stderr
    assert workers(desk) == ["first"]

    slip = spare.drop7("worker", "--install", "--browsers", "10.77.0.99:7709")
    assert "cannot listen on 10.77.0.99:7709" in slip.stderr
    wait_until(lambda: workers(desk) == ["first"])

    # Stands in for any failure after the earlier service has made way.
    hurdle = spare.root / "etc/systemd/system/drop7-worker.service.d/hurdle.conf"
    hurdle.parent.mkdir()
    hurdle.write_text("[Service]\nExecStartPre=+sh -c '! grep -q doomed /etc/systemd/system/%n'\n")
    traces = sorted(spare.traces())
    assert spare.drop7("worker", "--install", "--name", "doomed", "--threads", "1").returncode == 1
    wait_until(lambda: workers(desk) == ["first"])
    assert sorted(spare.traces()) == traces
    shutil.rmtree(hurdle.parent)

    again = spare.drop7("worker", "--install", "--name", NAME, "--browsers", "0.0.0.0:7709")
    link = again.stdout.split("or open ")[1].split()[0]
    spare.shut_down()
    spare.boot()
    wait_until(lambda: workers(desk) == [NAME])
    assert tasks_by(desk.ask(f"solve {BOARD} --disc 4 --objective points --depth 3 --threads 0"), "den") > 0
    assert "Lend this device" in spare.run("curl", "-sf", link).stdout

    assert set(spare.run("ps", "-o", "uid=", "-C", "drop7").stdout.split()).isdisjoint({"0", "1000"})
    assert spare.run("grep", "-rl", code[:9], "/etc", "/var", "/usr/local", "/tmp").stdout == ""
    log = spare.run("journalctl", "-u", "drop7-worker", user=0).stdout
    assert "worker listening" in log and link.split("=")[1] not in log

    assert "removed" in spare.drop7("worker", "--uninstall").stdout
    assert (workers(desk), spare.traces()) == ([], [])
    assert "No worker" in spare.drop7("worker", "--uninstall").stdout


def test_an_install_beside_a_running_worker_is_refused_and_leaves_nothing(household):
    desk, spare = household
    code = desk.ask("pair")["code"]
    spare.host.worker(f"--code {code}")
    refused = spare.drop7("worker", "--install", "--code", code)
    assert refused.returncode == 1 and "port 7707 is in use" in refused.stderr
    assert spare.traces() == []
