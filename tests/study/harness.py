"""What the tests of calibrate, compare and sweep share."""

import subprocess
import tempfile
from pathlib import Path

from tests.cli.harness import FolderTest

UNMEASURED = "--cfg=smpi/simulate-computation:no"
# Shared memory and the loopback interface only.
MPIRUN = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo",
          "--mca", "pml", "ob1", "--mca", "btl_tcp_if_include", "lo"]
PLATFORM = """<platform version="4.1">
  <cluster id="c" prefix="h" suffix="" radical="0-7" speed="{speed}" bw="1GBps" lat="5us" loopback_bw="1TBps"/>
</platform>
"""


class StudyTest(FolderTest):
    @classmethod
    def setUpClass(cls):
        cls.steps = str(Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "steps"))
        subprocess.run(["smpisim-cc", "tests/study/steps.c", "-o", cls.steps], check=True)

    def setUp(self):
        super().setUp()
        self.write("p.xml", PLATFORM.format(speed="1Gf"))
