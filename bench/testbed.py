"""Sets the times of traffic patterns on real clusters of network namespaces beside those predicted with no options."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench.namespace_cluster import Shape, cluster

SOURCE = Path(__file__).resolve().with_suffix(".c")
SHAPES = [Shape(4, 100), Shape(8, 100), Shape(8, 100, uplink_mbit=100), Shape(16, 50)]
KINDS = {"one-way": "No large exchange", "exchange": "Large exchanges"}


def times(command: list[str], folder: Path) -> dict[tuple[str, str], float]:
    """Seconds, by kind and pattern."""
    printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True, timeout=600).stdout
    return {(kind, name): float(seconds) for kind, name, seconds in map(str.split, printed.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installation of smpisim")
    parser.add_argument("--match", default="", help="only clusters whose description contains this")
    options = parser.parse_args()
    commands = options.prefix.resolve() / "bin"
    shapes = [shape for shape in SHAPES if options.match in str(shape)]
    errors: dict[tuple[str, str], list[float]] = {}
    cells: dict[tuple[str, str], list[str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for compiler, program in ("mpicc.openmpi", "real"), (str(commands / "smpisim-cc"), "simulated"):
            subprocess.run([compiler, "-O2", SOURCE, "-o", folder / program], check=True)
        for shape in shapes:
            ranks = ["-np", str(shape.hosts)]
            with cluster(shape, folder) as mpirun:
                real = times([*mpirun, *ranks, str(folder / "real")], folder)
            (folder / "platform.xml").write_text(shape.platform())
            simulate = [str(commands / "smpisim"), "run", "-quiet", "-platform", "platform.xml", *ranks, "./simulated"]
            for pattern, predicted in times(simulate, folder).items():
                errors.setdefault(pattern, []).append(predicted / real[pattern] - 1)
                cells.setdefault(pattern, []).append(f"{1e3 * real[pattern]:.0f} ms, {errors[pattern][-1]:+.0%}")
    print(f"| Pattern | {' | '.join(map(str, shapes))} |\n|---|{'--:|' * len(shapes)}")
    for (kind, name), row in cells.items():
        print(f"| {name}{' *' if kind == 'exchange' else ''} | {' | '.join(row)} |")
    print()
    for kind, title in KINDS.items():
        sizes = [abs(error) for pattern, row in errors.items() if pattern[0] == kind for error in row]
        print(f"{title}: median error {statistics.median(sizes):.1%}, worst {max(sizes):.1%}")


if __name__ == "__main__":
    main()
