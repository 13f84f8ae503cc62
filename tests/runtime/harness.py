"""Builds the programs of this folder with the installed wrappers, and runs them."""
import functools
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(__file__).absolute().parent / "programs"
BINARIES = tempfile.TemporaryDirectory()
UNTIMED = "--cfg=smpi/simulate-computation:no"


def execute(*command, **options):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=120, **options)


@functools.cache
def build(source, *flags, name=None):
    """The path of the program, which is built once for each set of flags."""
    program = Path(tempfile.mkdtemp(dir=BINARIES.name)) / (name or "program")
    wrapper = "smpisim-c++" if source.endswith(".cpp") else "smpisim-cc"
    result = execute(wrapper, PROGRAMS / source, *flags, "-o", program)
    assert result.returncode == 0, result.stderr
    return program


def cluster(bandwidth="1GBps", hosts=3, more=""):
    return (f'<platform version="4.1"><cluster id="c" prefix="h" suffix="" radical="0-{hosts - 1}" speed="1Gf" '
            f'bw="{bandwidth}" lat="1us" {more}/></platform>')


def line_of(source, text):
    """'file:line' of the only line that holds `text`."""
    (number,) = [n for n, line in enumerate((PROGRAMS / source).read_text().splitlines(), 1) if text in line]
    return f"{source}:{number}"


class RunTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())
        return name

    def expect(self, *command, status=0, **options):
        result = execute(*command, cwd=self.folder, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def simulate(self, ranks, *words, **options):
        return self.expect("smpisim", "run", "-np", ranks, UNTIMED, *words, **options)

    def scene(self, ranks, *arguments, flags=(), **options):
        return self.simulate(ranks, *flags, build("scenes.c", "-pthread"), *arguments, **options)
