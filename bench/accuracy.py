"""Sets the two-rank times of programs under a real MPI beside those that smpisim predicts on a calibrated platform."""

import argparse
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.runs import measure_once, smpisim

SOURCE = Path(__file__).resolve().with_suffix(".c")
STRETCHES = SOURCE.with_name("accuracy_stretches.c")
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


def spread(times: list[float]) -> float:
    """Half the distance between the quartiles, as a fraction of the median."""
    low, middle, high = statistics.quantiles(times, n=4, method="inclusive")
    return (high - low) / 2 / middle


def times_in(output: str) -> list[float]:
    """One of our programs gives one time, an application its stretches, and its simulation the makespan."""
    found = re.findall(r"^(?:seconds|stretch) (\S+)$", output, re.MULTILINE)
    return [float(text) for text in found or re.findall(r"predicted time (\S+)", output)]


def typical(runs: list[list[float]]) -> float:
    """The sum, over the stretches of a run, of the median of each."""
    return sum(statistics.median(stretch) for stretch in zip(*runs, strict=True))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installation of smpisim")
    parser.add_argument("platform", type=Path, help="what smpisim calibrate wrote for this MPI")
    parser.add_argument("--mpicc", default="mpicc")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher that was calibrated, with its arguments")
    parser.add_argument("--runs", type=int, default=9, help="of each kind, taken in turn")
    parser.add_argument("--match", default="", help="only programs whose name contains this")
    parser.add_argument("--also", nargs=4, action="append", default=[],
                        metavar=("NAME", "REAL", "SIMULATED", "ARGUMENTS"),
                        help="an application: the full paths of its two builds, and its arguments")
    options = parser.parse_args()
    simulator = smpisim(options.prefix)
    mpicc = shlex.split(options.mpicc)
    errors = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for compiler, built in (mpicc, "real"), ([str(simulator.compiler)], "simulated"):
            subprocess.run([*compiler, "-O2", SOURCE, "-lm", "-o", folder / built], check=True)
        subprocess.run([*mpicc, "-O2", "-shared", "-fPIC", STRETCHES, "-o", folder / "stretches.so"], check=True)
        own = [Program(name, "./real", "./simulated", name) for name in PROGRAMS + BEYOND_THE_MODEL]
        programs = [program for program in own + [Program(*fields) for fields in options.also]
                    if options.match in program.name]
        real: dict[Program, list[list[float]]] = {program: [] for program in programs}
        predicted: dict[Program, list[list[float]]] = {program: [] for program in programs}
        for _ in range(options.runs):  # so that a slow spell of the machine spreads over all the programs
            for program in programs:
                preload = [] if program in own else ["env", "LD_PRELOAD=./stretches.so"]
                launch = [*shlex.split(options.mpirun), "-np", "2", *preload, program.real]
                simulate = [*simulator.launcher, "-platform", options.platform.resolve(), "-np", "2", program.simulated]
                for command, runs in (launch, real), (simulate, predicted):
                    output = measure_once([*command, *shlex.split(program.arguments)], folder, CPU_SECONDS).output
                    runs[program].append(times_in(output))
    print("| Program | Real, ms | Predicted, ms | Error |\n|---|--:|--:|--:|")
    for program in programs:
        error = typical(predicted[program]) / typical(real[program]) - 1
        cells = [f"{1e3 * typical(runs):.4g} ± {spread([sum(run) for run in runs]):.0%}"
                 for runs in (real[program], predicted[program])]
        print(f"| {program.name} | {cells[0]} | {cells[1]} | {error:+.1%} |")
        if program.name not in BEYOND_THE_MODEL:
            errors.append(abs(error))
    if not errors:
        return 0
    print(f"\nWithin the model: median error {statistics.median(errors):.1%}, worst {max(errors):.1%}")
    return 0 if max(errors) <= WORST_ERROR and statistics.median(errors) <= MEDIAN_ERROR else 1


if __name__ == "__main__":
    sys.exit(main())
