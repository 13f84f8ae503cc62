#!/usr/bin/env python3
"""Replays generated traces under smpisim and under SimGrid's `smpirun -replay`, and compares their CPU time."""

import argparse
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Lines = Callable[[int], Iterator[str]]

# Its fastest settings that leave the predictions alone.
SIMGRID_TUNING = ["--cfg=smpi/privatization:no", "--cfg=contexts/stack-size:64", "--cfg=contexts/guard-size:0"]
# SimGrid leaves some rates stale under contention, so its time is near the model's but not equal to it.
LARGEST_DISAGREEMENT = 0.02


@dataclass
class Case:
    name: str
    ranks: int
    lines: Lines
    backbone: str = ""


@dataclass
class Run:
    cpu_seconds: float
    makespan: float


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
        Case("random pairs", 256, random_pairs(256, rounds(100)), 'bb_bw="1600GBps" bb_lat="200ns"'),
    ]


def write_inputs(case: Case, folder: Path) -> None:
    (folder / "platform.xml").write_text(f"""<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-{case.ranks - 1}" speed="100Gf" bw="25GBps" lat="500ns"
           {case.backbone}/>
</platform>
""")
    (folder / "hosts").write_text("".join(f"n{rank}\n" for rank in range(case.ranks)))
    (folder / "index").write_text("".join(f"rank-{rank}\n" for rank in range(case.ranks)))
    for rank in range(case.ranks):
        lines = ["init", *case.lines(rank), "finalize"]
        (folder / f"rank-{rank}").write_text("".join(f"{rank} {line}\n" for line in lines))


def timed(command: list[str], folder: Path) -> tuple[float, subprocess.CompletedProcess[str]]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run.returncode != 0:
        sys.exit(f"{command[0]} failed with status {run.returncode}:\n{run.stderr[-2000:]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, run


def compare(case: Case, smpisim: str, smpirun: str, runs: int) -> tuple[Run, Run, int]:
    """smpisim's best run, SimGrid's, and the number of messages."""
    flags = ["-np", str(case.ranks), "-platform", "platform.xml", "-hostfile", "hosts"]
    ours: list[Run] = []
    theirs: list[Run] = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(case, folder)
        for _ in range(runs):
            seconds, run = timed([smpisim, "replay", *flags, "--json", "/dev/stdout", "index"], folder)
            results = json.loads(run.stdout)
            ours.append(Run(seconds, results["makespan"]))
            seconds, run = timed([smpirun, *flags, *SIMGRID_TUNING, "-replay", "index"], folder)
            theirs.append(Run(seconds, float(re.findall(r"Simulation time (\S+)", run.stderr)[-1])))
    return min(ours, key=lambda run: run.cpu_seconds), min(theirs, key=lambda run: run.cpu_seconds), results["messages"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("smpisim", help="the command, from an optimised build")
    parser.add_argument("--smpirun", default="smpirun")
    parser.add_argument("--runs", type=int, default=1, help="keep the best of this many")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the length of each trace")
    parser.add_argument("--match", default="", help="only the cases whose name holds this")
    parser.add_argument("--least", type=float, default=15, help="fail below this ratio")
    options = parser.parse_args()
    smpisim = os.path.abspath(options.smpisim) if os.sep in options.smpisim else options.smpisim
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # SimGrid keeps each rank's trace open

    print(f"{'case':14}{'ranks':>6}{'messages':>10}{'smpisim s':>11}{'SimGrid s':>11}{'ratio':>7}  predicted s")
    passed = True
    for case in cases(options.scale):
        if options.match not in case.name:
            continue
        ours, theirs, messages = compare(case, smpisim, options.smpirun, options.runs)
        ratio = theirs.cpu_seconds / ours.cpu_seconds
        agrees = abs(ours.makespan - theirs.makespan) <= LARGEST_DISAGREEMENT * theirs.makespan + 1e-6  # it prints us
        passed = passed and agrees and ratio >= options.least
        print(f"{case.name:14}{case.ranks:6}{messages:10}{ours.cpu_seconds:11.3f}{theirs.cpu_seconds:11.2f}{ratio:7.0f}"
              f"  {ours.makespan:.6f} {'and' if agrees else 'BUT'} {theirs.makespan:.6f}", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
