#!/usr/bin/env python3
"""Generates programs of one-sided and communicator calls, and records SimGrid's times for them.

    tests/rma/record.py > tests/rma/recorded.txt

It needs smpicc and smpirun. Each program is a line with its name, its ranks and its options, then a line for each rank
with its finish time and its steps, which play.c defines.
"""

import argparse
import itertools
import random
import subprocess
import tempfile
from pathlib import Path

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-9" speed="1Gf" bw="125MBps" lat="20us"
           loopback_bw="1GBps" loopback_lat="1us"/>
</platform>
"""
KINDS = ["creation", "fence", "post_start", "lock", "lock_all"]
FIXED = ["smpi/simulate-computation:no", "smpi/wtime:0", "network/optim:Full"]
OVERHEADS = ["smpi/os:0:3.1e-6:1e-10", "smpi/ois:0:1.3e-6:2e-10", "smpi/or:0:7.7e-6:3e-10"]


class Program:
    """In a symmetric one, all ranks do the same to their neighbours at the same instant. Otherwise they drift apart."""

    def __init__(self, seed: int, symmetric: bool) -> None:
        self.random = random.Random(seed)
        self.symmetric = symmetric
        self.size = self.random.randint(2, 7)
        self.ranks = range(self.size)
        self.steps = ["" for _ in self.ranks]

    def add(self, rank: int, step: str, a: int = 0, b: int = 0) -> None:
        if not self.symmetric:
            self.steps[rank] += f"sleep,{self.random.randint(1000, 90000)},0,"
        self.steps[rank] += f"{step},{a},{b},"

    def add_all(self, step: str, a: int = 0, b: int = 0) -> None:
        for rank in self.ranks:
            self.add(rank, step, a, b)

    def choosers(self) -> list[tuple[int, random.Random]]:
        """Each rank, with the source of its choices."""
        seed = self.random.random()
        return [(rank, random.Random(seed) if self.symmetric else self.random) for rank in self.ranks]

    def peer(self, rank: int, choose: random.Random) -> int:
        return (rank + choose.randrange(self.size)) % self.size

    def access(self, rank: int, choose: random.Random, target: int, locked: bool = False) -> None:
        step = choose.choice(["put", "get"] * 4 + ["acc", "get_acc", "fetch", "swap"] + ["rput", "rget"] * locked)
        self.add(rank, step, target, choose.randint(0, 1) if step in ("fetch", "swap") else 7 ** choose.randint(0, 5))
        if step in ("rput", "rget"):
            self.add(rank, "finish")

    def fence(self) -> None:
        self.add_all("fence", self.random.randint(0, 1))
        for _ in range(2):
            for rank, choose in self.choosers():
                for _ in range(choose.randint(0, 3)):
                    self.access(rank, choose, self.peer(rank, choose))
            self.add_all("fence")
        self.add_all("free")

    def post_start(self) -> None:
        for _ in range(2):
            targets = [list({self.peer(rank, choose): 0 for _ in range(2)}) for rank, choose in self.choosers()]
            for rank, choose in self.choosers():
                self.add(rank, "post", sum(1 << origin for origin in self.ranks if rank in targets[origin]))
                self.add(rank, "start", sum(1 << target for target in targets[rank]))
                for _ in range(choose.randint(0, 3)):
                    self.access(rank, choose, choose.choice(targets[rank]))
                self.add(rank, "complete")
                self.add(rank, "wait")

    def lock(self) -> None:
        exclusive = self.random.randint(0, 1)  # never both: SimGrid lets them overlap
        for rank, choose in self.choosers():
            for _ in range(2):
                target = self.peer(rank, choose)
                self.add(rank, "lock", target, exclusive)
                for _ in range(choose.randint(1, 3)):
                    self.access(rank, choose, target, True)
                self.add(rank, "unlock", target)

    def lock_all(self) -> None:
        for rank, choose in self.choosers():
            self.add(rank, "lock_all")
            for _ in range(2):
                for _ in range(choose.randint(1, 3)):
                    target = self.peer(rank, choose)
                    self.access(rank, choose, target, True)
                self.add(rank, choose.choice(["flush", "flush_all", "flush_local", "flush_local_all"]), target)
            self.add(rank, "unlock_all")

    def creation(self) -> None:
        self.add_all("dup")
        for rank in self.ranks:
            self.add(rank, "split", self.random.randint(-1, 2), self.random.randint(0, 3))
        self.add_all("create", self.random.randrange(1, 1 << self.size))
        mask = self.random.randrange(1, 1 << self.size)
        for rank in self.ranks:
            if mask >> rank & 1:
                self.add(rank, "create_group", mask)
        self.add_all("cart", 2, self.size // 2)
        kept = self.random.randint(0, 1)
        for rank in range(self.size // 2 * 2):
            self.add(rank, "sub", kept, 1 - kept)


def record(folder: Path, kind: str, seed: int, symmetric: bool) -> None:
    program = Program(seed, symmetric)
    if kind != "creation":
        program.add_all("window")
    getattr(program, kind)()
    options = OVERHEADS if seed % 2 else []
    command = ["smpirun", "-np", str(program.size), "-platform", "cluster.xml", "-hostfile", "hosts"]
    command += [f"--cfg={option}" for option in FIXED + options] + ["./play", *program.steps]
    output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    times = dict(line.split() for line in output.splitlines())
    print(f"{kind}-{'symmetric' if symmetric else 'staggered'}-{seed}", program.size, *options)
    for rank in program.ranks:
        print(times[str(rank)], program.steps[rank])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=4, help="programs of each kind")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "cluster.xml").write_text(PLATFORM)
        (folder / "hosts").write_text("".join(f"n{host}\n" for host in range(10)))
        subprocess.run(["smpicc", Path(__file__).resolve().with_name("play.c"), "-o", "play"], cwd=folder, check=True)
        for symmetric, kind, seed in itertools.product((False, True), KINDS, range(arguments.count)):
            record(folder, kind, seed, symmetric)


if __name__ == "__main__":
    main()
