"""Times each collective family, one-sided calls, derived datatypes, communicators and start-up beside SimGrid."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench.platforms import placement_flags, write_platform
from bench.runs import SIMGRID, measure, smpisim

# A feature of workloads/features.c, its ranks, its steps and its bytes.
CASES = [
    ("barrier", 1024, 25, 8), ("bcast", 1024, 100, 1024), ("reduce", 1024, 50, 1024), ("allreduce", 1024, 25, 1024),
    ("gather", 1024, 50, 256), ("scatter", 1024, 50, 256), ("allgather", 64, 10, 256), ("alltoall", 256, 20, 64),
    ("reduce_scatter", 512, 40, 64), ("scan", 64, 20, 1024), ("iallreduce", 64, 10, 1024),
    ("put_fence", 64, 400, 1024), ("get_lock", 64, 3000, 1024), ("accumulate", 64, 3000, 1024),
    ("vector_type", 256, 200, 4096), ("split", 1024, 25, 8), ("dup", 1024, 25, 8),
    ("nothing", 2, 0, 8), ("nothing", 4096, 0, 8),
]
SELECTORS = ["default", "mpich", "ompi"]
TOLERANCE = 2e-2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installation of smpisim")
    parser.add_argument("--match", default="", help="only features whose name contains this")
    parser.add_argument("--selector", choices=SELECTORS, default="default")
    parser.add_argument("--runs", type=int, default=3, help="keep smpisim's best of this many")
    parser.add_argument("--peer-limit", type=int, default=30, help="CPU seconds after which SimGrid is stopped")
    options = parser.parse_args()

    own = smpisim(options.prefix)
    disagreements = 0
    print("| Feature | Ranks | SimGrid, s | smpisim, ms | Ratio | Makespans differ by |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for feature, ranks, steps, size in (case for case in CASES if options.match in case[0]):
            flags = [*placement_flags(write_platform("fattree", ranks, folder), ranks),
                     "--cfg=smpi/simulate-computation:no", f"--cfg=smpi/coll-selector:{options.selector}"]
            arguments = [feature, str(steps), str(size)]
            peer = measure([*SIMGRID.launcher, *flags, SIMGRID.build("features", folder), *arguments], folder,
                           limit=options.peer_limit)
            cost = measure([*own.launcher, *flags, own.build("features", folder), *arguments], folder, options.runs)
            makespans = [run.figure(r"makespan (\S+)") for run in (cost, peer) if run.finished]
            deviation = (max(makespans) - min(makespans)) / (max(makespans) or 1)
            disagreements += deviation > TOLERANCE
            print(f"| {feature} | {ranks:,} | {peer.seconds:.2f} | {cost.seconds * 1e3:.0f} | "
                  f"{'> ' * (not peer.finished)}{peer.seconds / cost.seconds:.0f} | "
                  f"{f'{deviation:.0e}' if peer.finished else ''} |", flush=True)
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
