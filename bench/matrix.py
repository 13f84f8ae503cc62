"""Times eight patterns on five topologies, small and large, as C programs, coroutines and replay, beside SimGrid."""

import argparse
import json
import math
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import chart
from bench.platforms import TOPOLOGIES, placement_flags, write_platform
from bench.runs import SIMGRID, Cost, Simulator, measure, smpisim

INTERFACES = ["C program", "coroutines", "replay"]
MAKESPAN = r"makespan (\S+)"


@dataclass(frozen=True)
class Pattern:
    workload: str
    small: str  # the ranks, then the workload's arguments
    large: str
    option: str = ""
    # SimGrid leaves some rates stale, so under irregular contention its own two update modes differ by percents.
    tolerance: float = 1e-3


RDB = "--cfg=smpi/allreduce:rdb"
PATTERNS = [
    Pattern("pingpong", "2 20000 1024", "2 400000 1024"),
    Pattern("ring", "64 200 1024", "4096 40 1024"),
    Pattern("halo3d", "64 20 2048", "1024 15 2048", RDB),
    Pattern("allreduce", "64 30 1024", "4096 2 1024", RDB),
    Pattern("alltoall", "32 4 1024", "64 12 1024", "--cfg=smpi/alltoall:basic_linear"),
    Pattern("randompairs", "64 100 1024 32768 1", "1024 15 1024 32768 1", tolerance=5e-2),
    Pattern("masterworker", "64 10 16 256", "1024 1 16 256"),
    Pattern("wavefront", "64 16 8 2048", "4096 4 6 2048", tolerance=1e-2),
]


@dataclass
class Row:
    pattern: str
    topology: str
    size: str
    peer_seconds: float
    is_lower_bound: bool  # SimGrid was stopped at its limit
    speedups: dict[str, float]
    deviation: float  # of the C program's makespan from SimGrid's, as a fraction


@dataclass
class Bench:
    own: Simulator
    coroutines: Path
    folder: Path
    runs: int
    peer_limit: int

    def peer(self, command: list[str | Path]) -> Cost:
        return measure(command, self.folder, limit=self.peer_limit)

    def row(self, pattern: Pattern, topology: str, size: str) -> Row:
        ranks, *arguments = (pattern.small if size == "small" else pattern.large).split()
        platform = write_platform(topology, int(ranks), self.folder)
        options = pattern.option.split()
        flags = [*placement_flags(platform, int(ranks)), "--cfg=smpi/simulate-computation:no", *options]

        def live(simulator: Simulator, *more: str) -> list[str | Path]:
            return [*simulator.launcher, *flags, *more, simulator.build(pattern.workload, self.folder), *arguments]

        peer = self.peer(live(SIMGRID))
        program = measure(live(self.own), self.folder, self.runs)
        coroutines = measure([self.coroutines, platform, ranks, pattern.workload, *arguments, *options], self.folder,
                             self.runs)
        trace = f"{pattern.workload}-{size}.txt"
        measure(live(self.own, "--cfg=smpi/wtime:0", "-trace-ti", "-trace-file", trace), self.folder)
        peer_replay = self.peer([*SIMGRID.replayer, *flags, "-replay", trace])
        replay = measure([*self.own.replayer, *flags, trace], self.folder, self.runs)

        ratios = [peer.seconds / program.seconds, peer.seconds / coroutines.seconds,
                  peer_replay.seconds / replay.seconds]
        deviation = abs(program.figure(MAKESPAN) / peer.figure(MAKESPAN) - 1) if peer.finished else math.nan
        return Row(pattern.workload, topology, size, peer.seconds, not (peer.finished and peer_replay.finished),
                   dict(zip(INTERFACES, ratios)), deviation)


def summarise(rows: list[Row]) -> None:
    print("\n| Size | Interface | Geometric mean | Least | Most |\n|---|---|--:|--:|--:|")
    for size in sorted({row.size for row in rows}):
        for interface in INTERFACES:
            ratios = [row.speedups[interface] for row in rows if row.size == size]
            print(f"| {size} | {interface} | {statistics.geometric_mean(ratios):.0f} | {min(ratios):.0f} | "
                  f"{max(ratios):.0f} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installation of smpisim")
    parser.add_argument("coroutines", type=Path, help="the built //bench:coroutines")
    parser.add_argument("--match", default="", help="only cases whose name, PATTERN-TOPOLOGY-SIZE, contains this")
    parser.add_argument("--runs", type=int, default=3, help="keep smpisim's best of this many")
    parser.add_argument("--peer-limit", type=int, default=30, help="CPU seconds after which SimGrid is stopped")
    parser.add_argument("--chart", type=Path, help="draw the large cases to this SVG file")
    parser.add_argument("--json", type=Path, help="write every row to this file")
    options = parser.parse_args()

    rows: list[Row] = []
    disagreements = 0
    print(f"| Case | SimGrid, s | {' | '.join(INTERFACES)} | Makespans differ by |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(smpisim(options.prefix), options.coroutines.resolve(), Path(folder), options.runs,
                      options.peer_limit)
        for size, pattern, topology in ((s, p, t) for s in ("small", "large") for p in PATTERNS for t in TOPOLOGIES):
            name = f"{pattern.workload}-{topology}-{size}"
            if options.match not in name:
                continue
            rows.append(row := bench.row(pattern, topology, size))
            disagrees = row.deviation > pattern.tolerance
            disagreements += disagrees
            ratios = " | ".join(f"{'> ' * row.is_lower_bound}{ratio:.0f}" for ratio in row.speedups.values())
            print(f"| {name} | {row.peer_seconds:.2f} | {ratios} | {row.deviation:.0e}{' (too much)' * disagrees} |",
                  flush=True)
    summarise(rows)
    if options.json:
        options.json.write_text(json.dumps([vars(row) for row in rows], indent=1))
    if options.chart:
        options.chart.write_text(chart.draw([(row.pattern, row.speedups) for row in rows if row.size == "large"]))
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
