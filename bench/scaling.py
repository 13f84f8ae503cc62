"""How smpisim's time for each message and memory for each rank change from 256 ranks to a million."""

import argparse
import tempfile
from pathlib import Path

from bench.platforms import SHAPES, write_platform
from bench.runs import measure, smpisim

LEAST_MESSAGES = 2**21  # enough to hide the start of the process

# A label, the interface, the topology, the workload with its arguments after the steps, and the most ranks.
STUDIES = [
    ("ring", "coroutines", "flat", "ring 1024", 2**20),
    ("recursive doubling", "coroutines", "fattree", "allreduce 1024 --cfg=smpi/allreduce:rdb", 2**20),
    ("fan-in and broadcast", "coroutines", "backbone", "allreduce 1024", 2**20),
    ("random pairs", "coroutines", "fattree", "randompairs 1024 32768 1", 2**16),
    ("random pairs", "coroutines", "backbone", "randompairs 1024 32768 1", 2**16),
    ("ring", "C program", "flat", "ring 1024", 2**18),
]


def steps_for(label: str, ranks: int) -> int:
    if label == "random pairs":
        return max(4, LEAST_MESSAGES // 8 // ranks)
    if label == "recursive doubling":
        return max(1, LEAST_MESSAGES // ranks // (ranks.bit_length() - 1))
    return max(2, LEAST_MESSAGES // ranks // (1 if label == "ring" else 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installation of smpisim")
    parser.add_argument("coroutines", type=Path, help="the built //bench:coroutines")
    parser.add_argument("--most", type=int, default=2**20, help="ranks")
    options = parser.parse_args()

    own = smpisim(options.prefix)
    print("| Pattern | Interface | Topology | Ranks | CPU, s | ns a message | MiB | KiB a rank |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for label, interface, topology, words, most in STUDIES:
            workload, *arguments = words.split()
            for ranks in (count for count in SHAPES if 256 <= count <= min(most, options.most)):
                platform = write_platform(topology, ranks, folder)
                steps = str(steps_for(label, ranks))
                if interface == "coroutines":
                    cost = measure([options.coroutines.resolve(), platform, str(ranks), workload, steps, *arguments],
                                   folder)
                else:
                    cost = measure([*own.launcher, "-np", str(ranks), "-platform", platform, "--json", "/dev/stdout",
                                    own.build(workload, folder), steps, *arguments], folder)
                messages = cost.figure(r'messages"?:? ?(\d+)')
                print(f"| {label} | {interface} | {topology} | {ranks:,} | {cost.seconds:.2f} | "
                      f"{cost.seconds / messages * 1e9:,.0f} | {cost.mebibytes:,.0f} | "
                      f"{cost.mebibytes * 1024 / ranks:.2f} |", flush=True)


if __name__ == "__main__":
    main()
