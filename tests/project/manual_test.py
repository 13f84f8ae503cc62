"""Holds README.md, CONTRIBUTING.md and docs/ to the installed product.

Every `cpp` and `c` block must compile alone. The marked blocks of a page are played in order, in one shell, in a
directory that holds a copy of examples/, with the installed bin/ on PATH and the installation at $SMPISIM_PREFIX:

    ```c file=ring.c    is saved under that name
    ```sh run           is run, and must succeed; `sh run status=3` must end with that status
    ```text output      each of its lines, but for "...", must be among what the last `sh run` block printed
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.project.fenced_blocks import blocks_of

PREFIX = Path(os.environ["SMPISIM_PREFIX"])
PAGES = [Path("README.md"), Path("CONTRIBUTING.md"), *sorted(Path("docs").glob("*.md"))]
UMBRELLA = "#include <smpisim/smpisim.hpp>"
CXX = ["g++", "-std=c++20", "-Wall", "-Werror=unused-result", "-DFMT_HEADER_ONLY", "-DSMPISIM_PRECOMPILED",
       f"-I{PREFIX}/include"]
C = ["gcc", "-Wall", "-Werror=implicit-function-declaration"]
# What comes before there is an installation to play a page against; CI and tests/consumers run these.
SETTING_UP = re.compile(r"(git clone|cd|export PATH=\S*|tools/(demo|test|install)|bazel)(\s|$)|#|$")


def compile_command(block, precompiled):
    command = list(C if block.language == "c" else CXX)
    if re.search(r'#include [<"](smpi/)?(mpi|smpi|shmem)\.h', block.text):
        command += [f"-I{header.parent}" for header in PREFIX.rglob("mpi.h")]
    if UMBRELLA in block.text:
        command += ["-include", precompiled]
    return command + ["-fsyntax-only", "-x", "c" if block.language == "c" else "c++", "-"]


def script_for(blocks, logs):
    """The shell script that plays `blocks`, and leaves each one's output and exit status in `logs`."""
    script = ""
    for block in blocks:
        if "file" in block.marks:
            name = shlex.quote(block.marks["file"])
            script += f'mkdir -p "$(dirname {name})" && printf %s {shlex.quote(block.text)} >{name}\n'
        elif "run" in block.marks:
            log = shlex.quote(f"{logs}/{block.line}")
            # A function keeps the shell's directory and variables, and can be left at the first command that fails.
            script += (f"block() {{ trap 'status=$?; trap - ERR; return $status' ERR\n{block.text}trap - ERR; }}\n"
                       f"block >{log}.out 2>&1 </dev/null\necho $? >{log}.status\n")
    return script


def squeezed(text):
    return " ".join(text.split())


class Manual(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def test_every_snippet_compiles(self):
        snippets = [block for page in PAGES for block in blocks_of(page) if block.language in ("c", "cpp", "c++")]
        self.assertTrue(snippets)
        precompiled = self.scratch / "umbrella.hpp"
        precompiled.write_text(UMBRELLA + "\n")
        subprocess.run([*CXX, precompiled], check=True)
        for block in snippets:
            with self.subTest(str(block)):
                result = subprocess.run(compile_command(block, precompiled), capture_output=True, text=True,
                                        input=f'#line {block.line} "{block.page}"\n{block.text}')
                self.assertEqual(result.returncode, 0, result.stderr[:3000])

    def test_every_command_of_the_readme_and_the_tutorial_is_marked_to_run(self):
        unmarked = [f"{block}: {line}"
                    for page in PAGES if page.name in ("README.md", "tutorial.md")
                    for block in blocks_of(page)
                    if block.language in ("sh", "bash", "shell", "console") and "run" not in block.marks
                    for line in block.text.splitlines() if not SETTING_UP.match(line)]
        self.assertEqual(unmarked, [])

    def test_marked_commands_run_and_print_what_the_page_shows(self):
        played = [page for page in PAGES if any("run" in block.marks for block in blocks_of(page))]
        self.assertTrue(played)
        for page in played:
            with self.subTest(str(page)):
                self.play(blocks_of(page), self.scratch / page.stem)

    def play(self, blocks, logs):
        shutil.copytree("examples", logs / "work/examples")
        subprocess.run(["bash", "-o", "pipefail", "-c", script_for(blocks, logs)], cwd=logs / "work", check=True)
        printed = ""
        for block in blocks:
            if "run" in block.marks:
                printed = (logs / f"{block.line}.out").read_text()
                status = (logs / f"{block.line}.status").read_text().strip()
                self.assertEqual(status, block.marks.get("status", "0"), f"{block}:\n{block.text}{printed}")
            elif "output" in block.marks:
                for line in block.text.replace("...", "\n").splitlines():
                    self.assertTrue(squeezed(line) in squeezed(printed), f"{block}: '{line}' is not in:\n{printed}")

    def test_links_between_pages_lead_somewhere(self):
        broken = [f"{page}: {target}" for page in PAGES
                  for target in re.findall(r"\]\(([^):#]+\.md)(?:#[^)]*)?\)", page.read_text())
                  if not (page.parent / target).exists()]
        self.assertEqual(broken, [])


if __name__ == "__main__":
    unittest.main()
