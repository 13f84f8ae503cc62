"""A real cluster on one machine. Its hosts are network namespaces, and Open MPI talks TCP over rate-limited links.

It needs root and iproute2. No link leads out of the namespaces.
"""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SUBNET = "10.91.0"
PAYLOAD_SHARE = 1448 / 1514  # of an Ethernet frame that carries TCP with timestamps
LINK_LATENCY = "10us"


@dataclass(frozen=True)
class Shape:
    hosts: int
    mbit: int
    uplink_mbit: int = 0  # between two switches that have half the hosts each; 0 for one switch

    def __str__(self) -> str:
        return f"{self.hosts} at {self.mbit} Mbit/s" + (f", uplink {self.uplink_mbit}" if self.uplink_mbit else "")

    def switch_of(self, host: int) -> int:
        return int(self.uplink_mbit > 0 and host >= self.hosts // 2)

    def platform(self) -> str:
        """Its nominal figures, as a platform file."""
        def rate(mbit: int) -> str:
            return f"{mbit / 8 * PAYLOAD_SHARE:.6f}MBps"

        def cluster(switch: int) -> str:
            radical = ",".join(str(host) for host in range(self.hosts) if self.switch_of(host) == switch)
            return (f'<cluster id="s{switch}" prefix="h" radical="{radical}" speed="1Gf" bw="{rate(self.mbit)}" '
                    f'lat="{LINK_LATENCY}" router_id="r{switch}"/>')

        if not self.uplink_mbit:
            return f'<platform version="4.1">{cluster(0)}</platform>'
        return f"""<platform version="4.1"><zone id="both" routing="Full">{cluster(0)}{cluster(1)}
            <link id="uplink" bandwidth="{rate(self.uplink_mbit)}" latency="{LINK_LATENCY}"
                  sharing_policy="SPLITDUPLEX"/>
            <zoneRoute src="s0" dst="s1" gw_src="r0" gw_dst="r1"><link_ctn id="uplink" direction="UP"/></zoneRoute>
            </zone></platform>"""


def run(command: str) -> None:
    subprocess.run(command.split(), check=True)


def join(ends: list[tuple[str, str]], mbit: int) -> None:
    """A cable between two (namespace, device) pairs. Its queues are deep enough to lose nothing."""
    (space, device), (other_space, other_device) = ends
    run(f"ip -n {space} link add {device} type veth peer name {other_device} netns {other_space}")
    for space, device in ends:
        run(f"ip -n {space} link set {device} up gso_max_size 1500")
        run(f"tc -n {space} qdisc add dev {device} root tbf rate {mbit}mbit burst 4kb limit 16mb")


@contextlib.contextmanager
def cluster(shape: Shape, folder: Path) -> Iterator[list[str]]:
    """Builds it, and gives the start of an mpirun command for it."""
    stem = f"smpisim{os.getpid()}"
    fabric = f"{stem}-fabric"
    addresses = [f"{SUBNET}.{host + 1}" for host in range(shape.hosts)]
    with contextlib.ExitStack() as namespaces:
        for space in [fabric, *(f"{stem}-{address}" for address in addresses)]:
            run(f"ip netns add {space}")
            namespaces.callback(run, f"ip netns delete {space}")
            run(f"ip -n {space} link set lo up")
        for switch in 0, 1:
            run(f"ip -n {fabric} link add switch{switch} up type bridge")
        run(f"ip -n {fabric} address add {SUBNET}.254/24 dev switch0")
        if shape.uplink_mbit:
            join([(fabric, "uplink0"), (fabric, "uplink1")], shape.uplink_mbit)
            for switch in 0, 1:
                run(f"ip -n {fabric} link set uplink{switch} master switch{switch}")
        for host, address in enumerate(addresses):
            join([(fabric, f"port{host}"), (f"{stem}-{address}", "eth0")], shape.mbit)
            run(f"ip -n {fabric} link set port{host} master switch{shape.switch_of(host)}")
            run(f"ip -n {stem}-{address} address add {address}/24 dev eth0")

        # In place of ssh. Each host needs a name of its own, or Open MPI takes them for one node.
        agent = folder / "enter"
        agent.write_text(f'#!/bin/sh\nhost=$1\nshift\nexec ip netns exec "{stem}-$host" unshare --uts '
                         'sh -c "hostname h${host##*.} && $*"\n')
        agent.chmod(0o755)
        settings = {"plm_rsh_agent": str(agent), "plm_rsh_no_tree_spawn": "1", "routed": "direct", "rtc": "^hwloc",
                    "pml": "ob1", "btl": "self,tcp", "btl_tcp_if_include": "eth0",
                    "oob_tcp_if_include": f"{SUBNET}.0/24", "mpi_yield_when_idle": "1"}
        yield ["ip", "netns", "exec", fabric, "mpirun.openmpi", "--allow-run-as-root", "--bind-to", "none",
               "--host", ",".join(addresses), *(word for pair in settings.items() for word in ("--mca", *pair))]
