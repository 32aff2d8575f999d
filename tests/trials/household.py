"""A home network of namespaces on a private bridge. Needs root; nothing leaves the bridge."""

import ctypes
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from program import Machine, wait_until


def ip(line: str) -> str:
    return subprocess.run(["ip", *line.split()], check=True, capture_output=True, text=True).stdout


class Household:
    def __init__(self, cleanup: ExitStack) -> None:
        self.cleanup = cleanup
        self.hosts = 0
        self.router = self.namespace("router")
        ip(f"-n {self.router} link add lan up type bridge mcast_snooping 0")

    def namespace(self, name: str) -> str:
        namespace = f"drop7-{os.getpid()}-{name}"
        ip(f"netns add {namespace}")
        self.cleanup.callback(ip, f"netns delete {namespace}")
        # With IPv6 off, a host sends nothing that drop7 did not.
        ip(f"netns exec {namespace} sysctl -qw net.ipv6.conf.default.disable_ipv6=1")
        ip(f"-n {namespace} link set lo up")
        return namespace


class Host(Machine):
    def __init__(self, household: Household, name: str) -> None:
        household.hosts += 1
        self.name, self.router = name, household.router
        self.namespace = household.namespace(name)
        ip(f"-n {self.router} link add {name} up master lan type veth peer eth0 netns {self.namespace}")
        ip(f"-n {self.namespace} link set eth0 up")
        self.move_to(household.hosts)
        super().__init__(household.cleanup, ("ip", "netns", "exec", self.namespace))

    def move_to(self, number: int) -> None:
        self.address = f"10.77.0.{number}"
        ip(f"-n {self.namespace} address flush eth0")
        ip(f"-n {self.namespace} address add {self.address}/24 dev eth0")

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Meanwhile this thread's sockets, and the programs that it starts, are on this host."""
        with open("/proc/thread-self/ns/net") as home, open(f"/run/netns/{self.namespace}") as here:
            if ctypes.CDLL(None).setns(here.fileno(), 0):
                raise OSError(f"cannot enter {self.namespace}")
            try:
                yield
            finally:
                ctypes.CDLL(None).setns(home.fileno(), 0)

    def cut_off(self) -> None:
        """Like a closed lid: packets vanish, and neither end is told."""
        ip(f"-n {self.router} link set {self.name} nomaster")

    def block_mdns(self) -> None:
        rules = "table inet f { chain o { type filter hook output priority 0; udp dport 5353 drop; }; }"
        subprocess.run(["ip", "netns", "exec", self.namespace, "nft", rules], check=True)

    def degrade(self, delay_ms: int, loss_percent: int) -> None:
        """Delays and drops packets in both directions, through two taps and `wirefilter`."""
        near, far, bridge = f"{self.name}-a", f"{self.name}-b", f"{self.name}-br"
        ip(f"-n {self.router} link add {bridge} up type bridge mcast_snooping 0")
        for tap, master in ((near, bridge), (far, "lan")):
            ip(f"-n {self.router} tuntap add {tap} mode tap")
            ip(f"-n {self.router} link set {tap} up master {master}")
        ip(f"-n {self.router} link set {self.name} master {bridge}")
        socket = self.folder / "switch"
        for line in (
            f"vde_switch --hub --tap {near} --sock {socket}",
            f"wirefilter -v {socket}:tap://{far} -d {delay_ms} -l {loss_percent}",
        ):
            command = ["ip", "netns", "exec", self.router, *line.split()]
            child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
            self.cleanup.callback(child.kill)
            wait_until((socket / "ctl").exists)

    def packets_sent(self) -> int:
        links = json.loads(ip(f"-n {self.namespace} -json -stats link"))
        return sum(link["stats64"]["tx"]["packets"] for link in links)

    def metric(self, name: str) -> int:
        """Of a worker started with `--metrics 127.0.0.1:7708`."""
        text = ip(f"netns exec {self.namespace} curl -s --noproxy * http://127.0.0.1:7708/metrics")
        prefix = f"drop7_worker_{name} "
        return next(int(line.removeprefix(prefix)) for line in text.splitlines() if line.startswith(prefix))
