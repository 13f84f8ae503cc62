"""Compares who sends how many bytes to whom in smpisim's default collectives with what Open MPI's monitoring reports.

Prints each case that differs, and fails if there is one.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().with_suffix(".c")
MPIRUN = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo",
          "--mca", "btl", "self,vader", "--mca", "pml", "ob1,monitoring", "--mca", "pml_monitoring_enable", "1"]
FORMS: dict[str, list[str]] = {
    "bcast": [], "gather": [], "gatherv": [], "scatter": [], "scatterv": [],
    "reduce": ["ordered"], "scan": ["ordered"], "exscan": ["ordered"],
    "allreduce": ["ordered", "in_place"], "reduce_scatter": ["ordered", "in_place"],
    "reduce_scatter_block": ["ordered", "in_place"],
    "allgather": ["in_place"], "allgatherv": ["in_place"],
    "alltoall": ["in_place"], "alltoallv": ["in_place"], "alltoallw": ["in_place"],
}
WITHOUT_BLOCKS = {"bcast", "reduce", "allreduce", "scan", "exscan"}
WORDS = 5  # of a case


def cases(ranks: int, largest: int) -> Iterator[str]:
    """Open MPI changes algorithm at powers of two, so the sizes lie on and just below each."""
    yield f"barrier {ranks} 0 0 plain"
    for call, forms in FORMS.items():
        limit = largest if call in WITHOUT_BLOCKS else 2 * largest // ranks
        powers = [1 << bit for bit in range(limit.bit_length())]
        counts = sorted({power // 4 for power in powers} | {power // 4 - 1 for power in powers if power > 4})
        for index, count in enumerate(counts):
            yield f"{call} {ranks} {count} {index % ranks} plain"
            if index % 2 == 0:
                yield from (f"{call} {ranks} {count} {index // 2 % ranks} {form}" for form in forms)
        yield from (f"{call} {ranks} {count} {count % ranks} bytes" for count in (1, 2, 3, 7, 33))


def measure(listing: Path, ranks: int) -> str:
    program = listing.with_name("traffic")
    subprocess.run(["mpicc.openmpi", "-O1", "-rdynamic", SOURCE, "-o", program], check=True)
    return subprocess.check_output([*MPIRUN, "-np", str(ranks), str(program), str(listing)], text=True)


def matrix(line: str) -> Counter[str]:
    total: Counter[str] = Counter()
    for message in line.split()[WORDS:]:
        pair, size = message.split(":")
        total[pair] += int(size)
    return +total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("simulator", help="the program that //bench:simulated_traffic builds")
    parser.add_argument("--ranks", type=int, nargs="+", default=list(range(2, 17)))
    parser.add_argument("--largest", type=int, default=8 << 20, help="bytes of the largest message")
    parser.add_argument("--keep", type=Path, help="a file of Open MPI's messages: read if it exists, else written")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        real = options.keep.read_text()
    else:
        with tempfile.TemporaryDirectory() as folder:
            listing = Path(folder, "cases")
            listing.write_text("".join(f"{case}\n" for n in options.ranks for case in cases(n, options.largest)))
            real = measure(listing, max(options.ranks))
        if options.keep:
            options.keep.write_text(real)
    if ">" not in real:
        sys.exit("Open MPI's monitoring reported no message")
    simulated = subprocess.check_output([options.simulator], input=real, text=True)
    pairs = list(zip(real.splitlines(), simulated.splitlines(), strict=True))
    differing = [(theirs, ours) for theirs, ours in pairs if theirs != ours]
    for theirs, ours in differing:
        print(f"Open MPI  {theirs}\nsmpisim   {ours}\n")
    other_bytes = sum(matrix(theirs) != matrix(ours) for theirs, ours in differing)
    print(f"{len(pairs)} cases: {other_bytes} differ in the bytes between two ranks, "
          f"and {len(differing) - other_bytes} more in the number or the order of messages")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
