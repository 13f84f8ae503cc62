#!/usr/bin/env python3
"""Loads large clusters under smpisim and under SimGrid's smpirun, and prints the CPU time and memory of each.

    bazel build --config=opt //bench:platform_load && bench/platform_load.py bazel-bin/bench/platform_load

smpirun replays a one-rank trace that does nothing, so its cost is that of the platform.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Optional

CLUSTERS = [
    ("FLAT", 65536, ""),
    ("FAT_TREE", 65536, "3;32,32,64;1,16,32;1,1,1"),
    ("TORUS", 65536, "64,32,32"),
    ("DRAGONFLY", 65536, "32,8;8,2;32,1;8"),
    ("FLAT", 1048576, ""),
    ("FAT_TREE", 1048576, "3;64,128,128;1,32,128;1,1,1"),
    ("TORUS", 1048576, "16,16,16,16,16"),
    ("DRAGONFLY", 1048576, "64,8;16,2;64,1;16"),
]
PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="c" prefix="node-" suffix="" radical="0-{last}" speed="100Gf" bw="25GBps" lat="250ns"
             topology="{topology}" topo_parameters="{parameters}" loopback_bw="100GBps" loopback_lat="0"/>
  </zone>
</platform>
"""
MOST_PEER_HOSTS = 65536  # beyond this it needs gigabytes


def peer_cost(directory: Path, limit: int) -> Optional[resource.struct_rusage]:
    """What smpirun used, or None if it reached the limit of CPU seconds."""
    (directory / "hosts.txt").write_text("node-0\n")
    (directory / "trace.txt").write_text("0 init\n0 finalize\n")
    (directory / "index.txt").write_text("trace.txt\n")
    command = ["smpirun", "-np", "1", "-platform", "platform.xml", "-hostfile", "hosts.txt", "-replay", "index.txt"]
    with subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status == 0:
        return usage
    if usage.ru_utime + usage.ru_stime < limit - 1:
        raise SystemExit("smpirun failed")
    return None


def peer_columns(directory: Path, own_seconds: float, limit: int) -> str:
    usage = peer_cost(directory, limit)
    if usage is None:
        return f"over {limit} s | | over {limit / own_seconds:,.0f}"
    seconds = usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s | {usage.ru_maxrss / 1024:.0f} MiB | {seconds / own_seconds:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the built platform_load")
    parser.add_argument("--peer-limit", type=int, default=20, help="CPU seconds that smpirun may take; 0 skips it")
    options = parser.parse_args()
    print("| Topology | Hosts | Load | Memory | SimGrid's load | Its memory | Ratio | One route | Its links |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "platform.xml"
        for topology, hosts, parameters in CLUSTERS:
            path.write_text(PLATFORM.format(last=hosts - 1, topology=topology, parameters=parameters))
            own = json.loads(subprocess.check_output([options.program.resolve(), path]))
            compared = options.peer_limit > 0 and hosts <= MOST_PEER_HOSTS
            peer = peer_columns(path.parent, own["seconds"], options.peer_limit) if compared else "| |"
            print(f"| {topology} | {hosts:,} | {own['seconds'] * 1e3:.1f} ms | {own['mib']:.1f} MiB | {peer} | "
                  f"{own['route_ns']:.0f} ns | {own['hops']:.1f} |", flush=True)


if __name__ == "__main__":
    main()
