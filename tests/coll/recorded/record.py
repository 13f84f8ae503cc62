#!/usr/bin/env python3
"""Runs generated collective calls under SimGrid's smpirun, and prints their times in the form of times.txt.

A call on which SimGrid aborts, deadlocks or takes more than 10 s is reported on standard error and left out.
"""
import argparse
import itertools
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator, NamedTuple

HERE = Path(__file__).resolve().parent
OVERHEADS = ["--cfg=smpi/os:0:3e-6:1e-10", "--cfg=smpi/ois:0:2e-6:2e-10", "--cfg=smpi/or:0:5e-6:3e-10"]
NAMED = {
    "barrier": "ompi_basic_linear ompi_bruck ompi_recursivedoubling ompi_tree ompi_doublering",
    "bcast": "binomial_tree flattree scatter_LR_allgather scatter_rdb_allgather NTSL NTSB ompi_pipeline "
             "ompi_split_bintree SMP_binomial mvapich2_knomial_intra_node",
    "reduce": "ompi_basic_linear binomial scatter_gather mvapich2_knomial ompi_binomial ompi_binary ompi_pipeline "
              "ompi_chain ompi_in_order_binary mvapich2_two_level",
    "allreduce": "rdb rab_rdb redbcast lr mvapich2_two_level",
    "gather": "ompi_basic_linear ompi_binomial ompi_linear_sync",
    "scatter": "ompi_linear_nb ompi_basic_linear ompi_binomial",
    "allgather": "ring pair NTSLR rdb bruck ompi_neighborexchange GB",
    "allgatherv": "ring pair mpich_rdb ompi_bruck mpich_ring ompi_neighborexchange GB",
    "alltoall": "basic_linear pair ring bruck mvapich2_scatter_dest",
    "alltoallv": "pair ring bruck",
    "reduce_scatter": "mpich_pair mpich_rdb ompi_ring ompi_basic_recursivehalving ompi_butterfly",
}
SELECTED = [*NAMED, "reduce_scatter_block"]
ALL_CALLS = [*SELECTED, "scan", "exscan", "gatherv", "scatterv"]


class Case(NamedTuple):
    option: str
    call: str
    ranks: int
    per_host: int
    overheads: int
    length: int
    root: int
    operands: str


def draw(rng: random.Random, option: str, call: str, ranks: int) -> Case:
    is_selector = option.startswith("coll-selector")
    if option.endswith(":pair"):
        ranks = 1 << (ranks.bit_length() - 1)
    if call.startswith("alltoall"):  # SimGrid needs minutes for 40,000 flows at once
        ranks = min(ranks, 64)
    has_blocks = call.lstrip("i") not in ("bcast", "reduce", "allreduce")
    most = min(300_000, 12_000_000 // (ranks * ranks if has_blocks else ranks * max(ranks // 16, 1)) + 2)
    length = int(most ** rng.random())
    length = rng.choice([length, length, 1 << (length.bit_length() - 1)]) if rng.random() > 0.04 else 0
    kinds = ["plain", "plain", "ordered", "derived"] if is_selector and ("reduce" in call or "scan" in call) else []
    per_host = rng.choice([1, 1, 2, 4])
    if option.endswith("split_bintree"):
        length += 256  # SimGrid aborts on less
    root = rng.randrange(ranks)
    if call == "reduce_scatter" and option.endswith(("ompi", "halving")):
        root = 1  # with an empty block, SimGrid's halving leaves out messages that the result needs
    return Case(option, call, ranks, per_host, rng.randrange(2), length, root, rng.choice(kinds or ["plain"]))


def generate(rng: random.Random, repeats: int) -> Iterator[Case]:
    def few() -> int:
        return rng.choice([rng.randint(2, 8), rng.randint(2, 32)])

    for _ in range(repeats):
        for call, names in NAMED.items():
            yield from (draw(rng, f"{call}:{name}", call, few()) for name in names.split())
        for call in ALL_CALLS:
            yield draw(rng, "coll-selector:default", call, few())
            if call != "barrier":  # SimGrid's ibarrier is no barrier
                yield draw(rng, "coll-selector:default", "i" + call, few())
        for call in SELECTED:
            for ranks in (few(), few(), rng.randint(33, 70)):
                yield draw(rng, "coll-selector:mpich", call, ranks)
            for ranks in (few(), few(), few(), rng.randint(32, 127), rng.randint(128, 300)):
                yield draw(rng, "coll-selector:ompi", call, ranks)


def generate_large(rng: random.Random) -> Iterator[Case]:
    for ranks in (300, 600, 1100):
        for call in ("barrier", "reduce", "gather", "scatter", "allgather", "reduce_scatter_block"):
            yield draw(rng, "coll-selector:ompi", call, ranks)
    yield Case("coll-selector:ompi", "bcast", 260, 1, 1, 2500, 7, "plain")  # the split binary tree
    yield Case("coll-selector:ompi", "reduce", 260, 2, 1, 1500, 7, "plain")  # the in-order tree
    yield Case("coll-selector:ompi", "allreduce", 600, 1, 1, 300, 0, "plain")


def finish_times(case: Case, folder: Path) -> list[float]:
    hosts = folder / "hosts"
    hosts.write_text("".join(f"n{rank // case.per_host}\n" for rank in range(case.ranks)))
    command = ["prlimit", "--cpu=10", "smpirun", "-np", str(case.ranks), "-platform", str(HERE / "platform.xml"),
               "-hostfile", str(hosts), "-no-privatize",
               "--cfg=smpi/simulate-computation:no", f"--cfg=smpi/{case.option}",
               "--cfg=network/optim:Full",  # its lazy solver sometimes keeps stale rates
               "--cfg=surf/precision:1e-12",  # so that no time depends on which events happen to be merged
               *(OVERHEADS if case.overheads else []),
               str(folder / "one_call"), case.call, str(case.length), str(case.root), case.operands]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    times = {int(f[1]): float(f[2]) for f in map(str.split, run.stdout.splitlines()) if f[:1] == ["@"]}
    return [times[rank] for rank in range(case.ranks)] if len(times) == case.ranks else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--cases", type=Path, help="run the cases of this file again, instead of generating any")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    cases: Iterator[Case] = itertools.chain(generate(rng, arguments.repeats), generate_large(rng))
    if arguments.cases:
        rows = (line.split() for line in arguments.cases.read_text().splitlines() if not line.startswith("#"))
        cases = (Case(f[0], f[1], int(f[2]), int(f[3]), int(f[4]), int(f[5]), int(f[6]), f[7]) for f in rows)
    print("#", *Case._fields, "makespan mean_weighted_by_rank")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["smpicc", "-O1", str(HERE / "one_call.c"), "-o", str(folder / "one_call")], check=True)
        for case in cases:
            times = finish_times(case, folder)
            if not times:
                print("SimGrid fails on:", *case, file=sys.stderr)
                continue
            weighted = sum(time * (rank + 1) for rank, time in enumerate(times)) / (len(times) * (len(times) + 1) / 2)
            print(*case, f"{max(times):.10e}", f"{weighted:.10e}", flush=True)


if __name__ == "__main__":
    main()
