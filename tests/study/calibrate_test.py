"""`smpisim calibrate`, with Open MPI over shared memory and over TCP on the loopback interface.

No time is held to a bound here, since the machine may be busy; bench/accuracy.py measures the predictions.
"""

import re
import shlex
import unittest

from tests.study.harness import MPIRUN, StudyTest


def option_in(platform, key):
    return re.search(f'id="{key}" value="([^"]*)"', platform)[1]


class Calibrate(StudyTest):
    def measuring(self, transport):
        launcher = shlex.join([*MPIRUN, "--mca", "btl", f"self,{transport}"])
        return ["calibrate", "--mpicc", "mpicc.openmpi", "--mpirun", launcher, "--seconds", "3"]

    def test_one_command_finds_the_eager_limit_of_shared_memory_and_writes_a_platform_that_runs(self):
        run = self.smpisim(*self.measuring("vader"), "-o", "my machine.xml", "--hosts", "4")
        self.assertRegex(run.stderr, r"pingpong +\d+ +\d+\.\d%")
        platform = self.read("my machine.xml")
        # Open MPI's limit of 4 KiB counts its own header.
        self.assertIn(int(option_in(platform, "smpi/send-is-detached-thresh")), range(4096 - 128, 4096))
        self.assertEqual(option_in(platform, "smpi/coll-selector"), "ompi")
        self.assertGreater(float(option_in(platform, "smpisim:smpisim/burst-overhead")), 0)
        self.assertIn("<svg", self.read("my machine.fit.html"))
        found = self.results("run", "-platform", "my machine.xml", self.steps)
        self.assertEqual((found["ranks"], found["warnings"], found["notes"]), (4, [], []))
        self.assertEqual(list(self.folder.glob(".smpisim*")), [])

    def test_measuring_over_tcp_and_fitting_run_apart(self):
        self.smpisim(*self.measuring("tcp"), "--save", "saved.txt")
        self.write("job.out", f"Job 12 starts\n{self.read('saved.txt')}Job 12 ends\n")
        self.smpisim("calibrate", "--fit", "job.out", "-o", "tcp.xml")
        limit = int(option_in(self.read("tcp.xml"), "smpi/send-is-detached-thresh"))
        self.assertIn(limit, range(65536 - 128, 65536))

    def test_a_step_that_fails_shows_its_own_error_and_leaves_the_old_platform(self):
        before = self.read("p.xml")
        for flags, complaints in [
            (["--mpirun", "sh -c 'echo no slots for $0 $1; exit 5'"], ["no slots for -np 2", "status 5"]),
            (["--mpirun", "CAUSE=drained sh -c 'echo node $CAUSE >&2; exit 1'"], ["node drained"]),
            (["--mpirun", "no-such-launcher"], ["cannot run no-such-launcher"]),
            (["--mpirun", "true ; touch x"], ["holds no measurements"]),
            (["--mpicc", "cc -no-such-flag"], ["no-such-flag", "the compiler ended with status 1"]),
        ]:
            message = self.refusal("calibrate", "--mpicc", "true", *flags, "-o", "p.xml")
            for complaint in complaints:
                self.assertIn(complaint, message)
        self.assertEqual(self.read("p.xml"), before)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["p.xml"])

    def test_noisy_measurements_are_refused(self):
        lines = [f"{name} {2 ** power} {2 ** power * factor}e-9" for name in ("pingpong", "exchange")
                 for power in range(10) for factor in (1, 3, 9)]
        self.write("m", "\n".join(["smpisim-measurements 1", "threshold 0", *lines, "end"]))
        message = self.refusal("calibrate", "--fit", "m", "-o", "x.xml")
        self.assertIn("m: the measurements are too noisy to fit", message)
        self.assertFalse((self.folder / "x.xml").exists())

    def test_the_measuring_program_is_plain_c(self):
        self.write("measure.c", self.smpisim("calibrate", "--source").stdout)
        self.command("mpicc.openmpi", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-c", "measure.c")


if __name__ == "__main__":
    unittest.main()
