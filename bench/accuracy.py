"""Sets the two-rank times of programs under a real MPI beside those that smpisim predicts on a calibrated platform."""

import argparse
import shlex
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.runs import measure_once, smpisim

SOURCE = Path(__file__).resolve().with_suffix(".c")
PROGRAMS = ["token", "dots", "relay", "shift", "jacobi", "gradient", "bodies"]
BEYOND_THE_MODEL = ["overlap", "flood", "window"]
WORST_ERROR = 0.10
MEDIAN_ERROR = 0.05
CPU_SECONDS = 120


@dataclass(frozen=True)
class Program:
    name: str
    real: str
    simulated: str
    arguments: str
    pattern: str = r"seconds (\S+)"  # its group is the time that the program gives for itself


def spread(times: list[float]) -> float:
    """Half the distance between the quartiles, as a fraction of the median."""
    low, middle, high = statistics.quantiles(times, n=4, method="inclusive")
    return (high - low) / 2 / middle


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installation of smpisim")
    parser.add_argument("platform", type=Path, help="what smpisim calibrate wrote for this MPI")
    parser.add_argument("--mpicc", default="mpicc")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher that was calibrated, with its arguments")
    parser.add_argument("--runs", type=int, default=9, help="of each kind, taken in turn")
    parser.add_argument("--match", default="", help="only programs whose name contains this")
    parser.add_argument("--also", nargs=5, action="append", default=[],
                        metavar=("NAME", "REAL", "SIMULATED", "ARGUMENTS", "PATTERN"),
                        help="an application: its two builds, its arguments, and a pattern for the time that it prints")
    options = parser.parse_args()
    simulator = smpisim(options.prefix)
    launchers = (shlex.split(options.mpirun), [*simulator.launcher, "-platform", options.platform.resolve()])
    errors = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for compiler, built in (shlex.split(options.mpicc), "real"), ([str(simulator.compiler)], "simulated"):
            subprocess.run([*compiler, "-O2", SOURCE, "-lm", "-o", folder / built], check=True)
        own = [Program(name, "./real", "./simulated", name) for name in PROGRAMS + BEYOND_THE_MODEL]
        programs = [program for program in own + [Program(*fields) for fields in options.also]
                    if options.match in program.name]
        times: dict[Program, tuple[list[float], list[float]]] = {program: ([], []) for program in programs}
        for _ in range(options.runs):  # so that a slow spell of the machine spreads over all the programs
            for program in programs:
                for launcher, built, found in zip(launchers, (program.real, program.simulated), times[program]):
                    command = [*launcher, "-np", "2", built, *shlex.split(program.arguments)]
                    found.append(measure_once(command, folder, CPU_SECONDS).figure(program.pattern))
    print("| Program | Real, ms | Predicted, ms | Error |\n|---|--:|--:|--:|")
    for program, (real, predicted) in times.items():
        error = statistics.median(predicted) / statistics.median(real) - 1
        cells = [f"{1e3 * statistics.median(found):.4g} ± {spread(found):.0%}" for found in (real, predicted)]
        print(f"| {program.name} | {cells[0]} | {cells[1]} | {error:+.1%} |")
        if program.name not in BEYOND_THE_MODEL:
            errors.append(abs(error))
    if not errors:
        return 0
    print(f"\nWithin the model: median error {statistics.median(errors):.1%}, worst {max(errors):.1%}")
    return 0 if max(errors) <= WORST_ERROR and statistics.median(errors) <= MEDIAN_ERROR else 1


if __name__ == "__main__":
    sys.exit(main())
