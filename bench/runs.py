"""Runs one simulation under smpisim or under SimGrid, and measures the whole process."""

import os
import re
import resource
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"

# SimGrid's fastest settings that leave its predictions alone.
SIMGRID_TUNING = ["--cfg=smpi/privatization:no", "--cfg=contexts/stack-size:16", "--cfg=contexts/guard-size:0"]


@dataclass(frozen=True)
class Cost:
    seconds: float  # user and system CPU time
    mebibytes: float  # the peak of resident memory
    output: str  # standard output, then standard error
    finished: bool = True  # false if it was stopped at its limit of CPU time

    def figure(self, pattern: str) -> float:
        """The number that the pattern's group matches last in the output."""
        return float(re.findall(pattern, self.output)[-1])


def measure_once(command: Sequence[str | Path], folder: Path, limit: int) -> Cost:
    # A child's peak memory starts from its parent's, so GNU time, which is small, stands between.
    wrapped: list[str | Path] = ["/usr/bin/time", "--quiet", "-f", "%M", "-o", "peak.txt", *command]
    with (folder / "out.txt").open("w") as out, (folder / "err.txt").open("w") as err:
        child = subprocess.Popen(wrapped, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)))
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime
    output = (folder / "out.txt").read_text() + (folder / "err.txt").read_text()
    if status != 0 and seconds < 0.95 * limit:
        sys.exit(f"{output[-2000:]}\nfailed with status {child.returncode}: {' '.join(map(str, command))}")
    return Cost(seconds, int((folder / "peak.txt").read_text()) / 1024, output, finished=status == 0)


def measure(command: Sequence[str | Path], folder: Path, runs: int = 1, limit: int = 600) -> Cost:
    """The quickest of several runs. Any failure ends the benchmark."""
    return min((measure_once(command, folder, limit) for _ in range(runs)), key=lambda cost: cost.seconds)


@dataclass(frozen=True)
class Simulator:
    name: str
    compiler: str | Path
    launcher: Sequence[str | Path]
    replayer: Sequence[str | Path]

    def build(self, workload: str, folder: Path) -> Path:
        """Compiles bench/workloads/WORKLOAD.c, once."""
        program = folder / f"{workload}.{self.name}"
        if not program.exists():
            subprocess.run([self.compiler, "-O2", WORKLOADS / f"{workload}.c", "-o", program], check=True)
        return program


def smpisim(prefix: Path) -> Simulator:
    """On SimGrid's defaults, so that both simulate the same messages."""
    command = prefix.resolve() / "bin" / "smpisim"
    option = "--cfg=smpisim/defaults:simgrid"
    return Simulator("smpisim", command.with_name("smpisim-cc"), [command, "run", option], [command, "replay", option])


SIMGRID = Simulator("simgrid", "smpicc", ["smpirun", *SIMGRID_TUNING], ["smpirun", *SIMGRID_TUNING])
