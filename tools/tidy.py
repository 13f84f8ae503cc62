#!/usr/bin/env python3
"""Runs clang-tidy over the files given, from the root of the checkout. tools/lint calls it.

Nearly all of clang-tidy's time goes on the headers that every file includes. So the C++ files of a directory are
checked as one translation unit, and one at a time only if they do not compile together. A directory that needs more
compiler flags lists them, one to a line, in a compile_flags.txt.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The C bindings' headers, but for the papi.h that would hide the system's.
BINDINGS = [f"-isystem{path}" for path in Path("runtime/bindings").glob("*/include") if path.parent.name != "papi"]
COMMON_FLAGS = ["-Wall", "-Wextra", "-I.", "-Iinclude", *BINDINGS]
CXX_FLAGS = ["-std=c++20", "-DFMT_HEADER_ONLY"]
DIAGNOSTIC = re.compile(r"^(?=(?:\S+:\d+:\d+: )?(?:fatal error|error|warning): )", re.MULTILINE)


def group_files(files: list[Path]) -> list[list[Path]]:
    """The library is one group, each other directory another, and each C file its own. The slowest come first."""
    groups: dict[Path, list[Path]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.suffix == ".ipp"):
        directory = Path("include") if file.parts[0] == "include" else file.parent
        groups[file if file.suffix == ".c" else directory].append(file)
    return sorted(groups.values(), key=len, reverse=True)


def unity_source(files: list[Path]) -> str:
    """Includes every file. Of several programs, each goes in its own namespace, its headers in the global one."""
    shared, programs = [], []
    mains = [file for file in files if re.search(r"^int main\(", file.read_text(), re.MULTILINE)]
    for number, file in enumerate(files):
        text = file.read_text()
        include = f'#include "{file}"\n'
        if len(mains) > 1 and file in mains:
            shared += re.findall(r"^#include .*\n", text, re.MULTILINE)
            # Inside a namespace, main no longer returns 0 by itself.
            programs.append(f'#pragma clang diagnostic ignored "-Wreturn-type"\nnamespace p{number} {{\n{include}}}\n')
        elif "LLVMFuzzerTestOneInput" in text:
            shared.append(f"#define LLVMFuzzerTestOneInput fuzz{number}\n{include}#undef LLVMFuzzerTestOneInput\n")
        else:
            shared.append(include)
    return "".join(shared + programs)


def run_clang_tidy(source: Path, directory: Path, flags: list[str]) -> list[str]:
    extra = directory / "compile_flags.txt"
    flags = (extra.read_text().split() if extra.exists() else []) + COMMON_FLAGS + flags + [f"-iquote{directory}"]
    command = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", str(source), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    report = re.sub(rf"^{re.escape(os.getcwd())}/|^\./", "", result.stdout, flags=re.MULTILINE)
    diagnostics = [text for text in DIAGNOSTIC.split(report) if text]
    return diagnostics if diagnostics or result.returncode == 0 else [f"{directory}: {result.stderr}"]


def check(files: list[Path]) -> list[str]:
    if files[0].suffix == ".c":
        return run_clang_tidy(files[0], files[0].parent, [])
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.write(unity_source(files))
        unit.flush()
        # The library's definitions are checked once, with its headers.
        linkage = [] if files[0].parts[0] == "include" else ["-DSMPISIM_PRECOMPILED"]
        diagnostics = run_clang_tidy(Path(unit.name), files[0].parent, CXX_FLAGS + linkage)
    errors = [text for text in diagnostics if "[clang-diagnostic-error]" in text]
    if not errors or len(files) == 1 or files[0].parts[0] == "include":
        return diagnostics
    print(f"note: checking {files[0].parent} file by file, which is slow: {errors[0].splitlines()[0]}", flush=True)
    return [text for file in files for text in check([file])]


def main() -> int:
    seen: set[str] = set()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for diagnostics in pool.map(check, group_files([Path(name) for name in sys.argv[1:]])):
            for text in diagnostics:
                headline = text.splitlines()[0]
                if headline not in seen:
                    seen.add(headline)
                    print(text, end="", flush=True)
    return 1 if seen else 0


if __name__ == "__main__":
    sys.exit(main())
