"""Replays generated traces under smpisim and under SimGrid's `smpirun -replay`, and compares their CPU time.

    python3 -m bench.replay_vs_simgrid PREFIX
"""

import argparse
import json
import random
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.platforms import placement_flags, write_platform
from bench.runs import SIMGRID, Simulator, measure, smpisim

Lines = Callable[[int], Iterator[str]]

# SimGrid leaves some rates stale under contention, so its time is near the model's but not equal to it.
LARGEST_DISAGREEMENT = 0.02


@dataclass(frozen=True)
class Case:
    name: str
    ranks: int
    lines: Lines
    topology: str = "flat"


def ping_pong(rounds: int) -> Lines:
    def lines(rank: int) -> Iterator[str]:
        calls = ["send 1 0 1024", "recv 1 0 1024"] if rank == 0 else ["recv 0 0 1024", "send 0 0 1024"]
        for _ in range(rounds):
            yield from calls
    return lines


def ring(ranks: int, rounds: int) -> Lines:
    def lines(rank: int) -> Iterator[str]:
        for _ in range(rounds):
            yield from [f"irecv {(rank - 1) % ranks} 0 1024", f"isend {(rank + 1) % ranks} 0 1024", "waitall"]
    return lines


def fan_in(ranks: int, rounds: int) -> Lines:
    def lines(rank: int) -> Iterator[str]:
        for tag in range(rounds):
            if rank == 0:
                yield from (f"irecv {source} {tag} 65536" for source in range(1, ranks))
                yield "waitall"
            else:
                yield f"send 0 {tag} 65536"
    return lines


def random_pairs(ranks: int, rounds: int) -> Lines:
    generator = random.Random(1)
    partners: list[dict[int, int]] = []
    sizes = [[generator.randint(1024, 32768) for _ in range(ranks)] for _ in range(rounds)]
    for _ in range(rounds):
        order = generator.sample(range(ranks), ranks)
        partners.append({rank: order[position ^ 1] for position, rank in enumerate(order)})

    def lines(rank: int) -> Iterator[str]:
        for tag in range(rounds):
            peer = partners[tag][rank]
            yield from [f"irecv {peer} {tag} {sizes[tag][peer]}", f"isend {peer} {tag} {sizes[tag][rank]}", "waitall"]
    return lines


def cases(scale: float) -> list[Case]:
    def rounds(usual: int) -> int:
        return max(1, round(usual * scale))
    return [
        Case("ping-pong", 2, ping_pong(rounds(200_000))),
        Case("ring", 4096, ring(4096, rounds(40))),
        Case("fan-in", 256, fan_in(256, rounds(200))),
        Case("random pairs", 256, random_pairs(256, rounds(100)), "backbone"),
    ]


def write_traces(case: Case, folder: Path) -> None:
    (folder / "index").write_text("".join(f"rank-{rank}\n" for rank in range(case.ranks)))
    for rank in range(case.ranks):
        lines = ["init", *case.lines(rank), "finalize"]
        (folder / f"rank-{rank}").write_text("".join(f"{rank} {line}\n" for line in lines))


def compare(case: Case, ours: Simulator, runs: int, least_ratio: float) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_traces(case, folder)
        flags = placement_flags(write_platform(case.topology, case.ranks, folder), case.ranks)
        fast = measure([*ours.replayer, *flags, "--json", "results.json", "index"], folder, runs)
        slow = measure([*SIMGRID.replayer, *flags, "-replay", "index"], folder, runs, limit=60)
        results = json.loads((folder / "results.json").read_text())
    ratio = slow.seconds / fast.seconds
    reference = slow.figure(r"Simulation time (\S+)") if slow.finished else float("nan")
    agrees = abs(results["makespan"] - reference) <= LARGEST_DISAGREEMENT * reference + 1e-6  # it prints microseconds
    print(f"{case.name:14}{case.ranks:6}{results['messages']:10}{fast.seconds:11.3f}{slow.seconds:11.2f}{ratio:7.0f}"
          f"  {results['makespan']:.6f} {'and' if agrees else 'BUT'} {reference:.6f}", flush=True)
    return bool(agrees and ratio >= least_ratio)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where smpisim is installed")
    parser.add_argument("--runs", type=int, default=1, help="keep the quickest of this many")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the length of each trace")
    parser.add_argument("--match", default="", help="only the cases whose name holds this")
    parser.add_argument("--least", type=float, default=15, help="fail below this ratio")
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # SimGrid keeps each rank's trace open

    print(f"{'case':14}{'ranks':>6}{'messages':>10}{'smpisim s':>11}{'SimGrid s':>11}{'ratio':>7}  predicted s")
    passed = [compare(case, smpisim(options.prefix), options.runs, options.least)
              for case in cases(options.scale) if options.match in case.name]
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
