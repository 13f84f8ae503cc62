"""What watching a run costs: a Paje trace beside SimGrid's, --explain, --report, and the hooks when nothing watches."""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench.platforms import placement_flags, write_platform
from bench.runs import SIMGRID, measure, smpisim

ROOT = Path(__file__).resolve().parent.parent
UNTIMED = "--cfg=smpi/simulate-computation:no"
TRACED = ["-trace", "-trace-file", "out.trace", "--cfg=tracing/precision:9"]

# A workload, its topology, its ranks, and its arguments, of which the first is its length.
CASES = [
    ("pingpong", "flat", 2, [100_000, 1024]),
    ("ring", "flat", 1024, [100, 1024]),
    ("halo3d", "torus", 64, [200, 2048]),
    ("wavefront", "flat", 1024, [10, 8, 2048]),
    ("randompairs", "fattree", 64, [200, 1024, 32768, 1]),
    ("randompairs", "fattree", 1024, [10, 1024, 32768, 1]),
]

# What turns each test for an observer into a constant, so that the compiler drops the hook.
HOOKS = [
    (r"return is_watched_;", "return false;"),
    (r"return wait_observer_;", "return nullptr;"),
    (r"changes_ != nullptr", "false"),
    (r"for \(\w*Observer\* observer : observers_\)", r"if (false) \g<0>"),
]


def words(arguments: list[int], times: int = 1) -> list[str]:
    return [str(number) for number in [arguments[0] * times, *arguments[1:]]]


def compare_traces(prefix: Path, folder: Path, runs: int) -> None:
    own = smpisim(prefix)
    print("| Workload | Trace, MB | SimGrid, s | smpisim, s | Ratio | Untraced, s | MiB | MiB, 10 times longer |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for workload, topology, ranks, arguments in CASES:
        model = [*placement_flags(write_platform(topology, ranks, folder), ranks), UNTIMED]
        flags = [*model, *TRACED]
        untraced = measure([*own.launcher, *model, own.build(workload, folder), *words(arguments)], folder, runs)
        peer = measure([*SIMGRID.launcher, *flags, SIMGRID.build(workload, folder), *words(arguments)], folder)
        command = [*own.launcher, *flags, own.build(workload, folder)]
        longer = measure([*command, *words(arguments, 10)], folder)
        (folder / "out.trace").unlink()
        cost = measure([*command, *words(arguments)], folder, runs)
        print(f"| {workload}, {ranks:,} ranks | {(folder / 'out.trace').stat().st_size / 1e6:.0f} | "
              f"{peer.seconds:.2f} | {cost.seconds:.3f} | {peer.seconds / cost.seconds:.0f} | "
              f"{untraced.seconds:.3f} | {cost.mebibytes:.1f} | {longer.mebibytes:.1f} |", flush=True)


def build_driver(include: Path, program: Path) -> Path:
    subprocess.run(["g++", "-std=c++20", "-O2", "-DNDEBUG", "-DFMT_HEADER_ONLY", "-w", f"-I{include}", f"-I{ROOT}",
                    ROOT / "bench/tracing.cpp", "-lpugixml", "-o", program], check=True)
    return program


def without_hooks(include: Path, copy: Path) -> Path:
    shutil.copytree(include, copy)
    for pattern, replacement in HOOKS:
        changes = 0
        for header in copy.rglob("*.hpp"):
            text, count = re.subn(pattern, replacement, header.read_text())
            header.write_text(text)
            changes += count
        if changes == 0:
            raise LookupError(f"no header has the hook {pattern}")
    return copy


def quickest(commands: list[list[str | Path]], folder: Path, runs: int) -> list[float]:
    """Takes the commands in turn, so that a busy moment of the machine falls on all alike."""
    rounds = [[measure(command, folder).seconds for command in commands] for _ in range(runs)]
    return [min(seconds) for seconds in zip(*rounds)]


def compare_analyses(prefix: Path, folder: Path, runs: int) -> None:
    own = smpisim(prefix)
    driver = build_driver(prefix / "include", folder / "driver")
    bare = build_driver(without_hooks(prefix / "include", folder / "include"), folder / "bare")
    print("| Workload | C program, s | --explain | --report | Coroutines, s | Analysis | Idle hooks |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for workload, topology, ranks, arguments in CASES:
        platform = write_platform(topology, ranks, folder)
        launcher = [*own.launcher, *placement_flags(platform, ranks), UNTIMED]
        program: list[str | Path] = [own.build(workload, folder), *words(arguments, 10)]
        variants: list[list[str]] = [[], ["--explain"], ["--report", "out.html"]]
        plain, explained, reported = quickest([[*launcher, *flags, *program] for flags in variants], folder, runs)
        drivers = [(driver, "plain"), (driver, "explain"), (bare, "plain")]
        pattern = [workload, *words(arguments, 10)]
        idle, analysed, unhooked = quickest([[path, platform, str(ranks), mode, *pattern] for path, mode in drivers],
                                            folder, runs)
        print(f"| {workload}, {ranks:,} ranks | {plain:.2f} | x {explained / plain:.2f} | x {reported / plain:.2f} | "
              f"{idle:.2f} | x {analysed / idle:.2f} | {idle / unhooked - 1:+.1%} |", flush=True)


def main() -> None:
    tables = {"traces": compare_traces, "analyses": compare_analyses}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installation of smpisim")
    parser.add_argument("--only", choices=tables, help="one of the two tables")
    parser.add_argument("--runs", type=int, default=5, help="keep smpisim's best of this many")
    options = parser.parse_args()
    for name, table in tables.items():
        if options.only in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                table(options.prefix.resolve(), Path(folder), options.runs)
            print()


if __name__ == "__main__":
    main()
