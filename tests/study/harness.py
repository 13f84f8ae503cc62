"""What the tests of calibrate, compare and sweep share."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

UNMEASURED = "--cfg=smpi/simulate-computation:no"
# Shared memory and the loopback interface only.
MPIRUN = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo",
          "--mca", "pml", "ob1", "--mca", "btl_tcp_if_include", "lo"]
PLATFORM = """<platform version="4.1">
  <cluster id="c" prefix="h" suffix="" radical="0-7" speed="{speed}" bw="1GBps" lat="5us" loopback_bw="1TBps"/>
</platform>
"""


class StudyTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.steps = str(Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "steps"))
        subprocess.run(["smpisim-cc", "tests/study/steps.c", "-o", cls.steps], check=True)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("p.xml", PLATFORM.format(speed="1Gf"))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def command(self, *words, status=0, **more):
        run = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, timeout=200, **more)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def smpisim(self, *words, **more):
        return self.command("smpisim", *words, **more)

    def results(self, *words):
        self.smpisim(words[0], "--json", "r.json", *words[1:])
        return json.loads(self.read("r.json"))

    def refusal(self, *words):
        return self.smpisim(*words, status=2).stderr
