"""Loads large clusters under smpisim and under SimGrid's smpirun, and prints the CPU time and memory of each.

    bazel build --config=opt //bench:platform_load && python3 -m bench.platform_load bazel-bin/bench/platform_load

smpirun replays a one-rank trace that does nothing, so its cost is that of the platform.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from bench.platforms import placement_flags, write_platform
from bench.runs import SIMGRID, measure

COMPARED_HOSTS = 65536
MOST_HOSTS = 1048576  # SimGrid would need gigabytes


def peer_columns(platform: Path, own_seconds: float, limit: int) -> str:
    (platform.parent / "trace.txt").write_text("0 init\n0 finalize\n")
    (platform.parent / "index.txt").write_text("trace.txt\n")
    command = [*SIMGRID.replayer, *placement_flags(platform, 1), "-replay", "index.txt"]
    cost = measure(command, platform.parent, limit=limit)
    if not cost.finished:
        return f"over {limit} s | | over {cost.seconds / own_seconds:,.0f}"
    return f"{cost.seconds:.1f} s | {cost.mebibytes:.0f} MiB | {cost.seconds / own_seconds:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the built platform_load")
    parser.add_argument("--peer-limit", type=int, default=20, help="CPU seconds that smpirun may take; 0 skips it")
    options = parser.parse_args()
    print("| Topology | Hosts | Load | Memory | SimGrid's load | Its memory | Ratio | One route | Its links |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for hosts in (COMPARED_HOSTS, MOST_HOSTS):
            for topology in ("flat", "fattree", "torus", "dragonfly"):
                path = write_platform(topology, hosts, Path(folder))
                own = json.loads(subprocess.check_output([options.program.resolve(), path]))
                compared = options.peer_limit > 0 and hosts == COMPARED_HOSTS
                peer = peer_columns(path, own["seconds"], options.peer_limit) if compared else "| |"
                print(f"| {topology} | {hosts:,} | {own['seconds'] * 1e3:.1f} ms | {own['mib']:.1f} MiB | {peer} | "
                      f"{own['route_ns']:.0f} ns | {own['hops']:.1f} |", flush=True)


if __name__ == "__main__":
    main()
