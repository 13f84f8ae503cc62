"""`smpisim calibrate`.

What it measures here is a simulated MPI, whose figures are known and the same however busy the machine is. Under Open
MPI it only has to run; bench/accuracy.py measures the predictions.
"""

import json
import re
import shlex
import subprocess
import unittest

from tests.study.harness import MPIRUN, UNMEASURED, StudyTest


def option_in(platform, key):
    return re.search(f'id="{key}" value="([^"]*)"', platform)[1]


class Calibrate(StudyTest):
    def measuring(self, threshold):
        # Beside so slow a network, the time that the program's own code takes is nothing. The program waits by reading
        # the clock, which a slow clock makes short.
        launcher = ("smpisim run -quiet -latency 1ms -bandwidth 10MBps --cfg=smpi/wtime:2e-5 "
                    f"--cfg=smpi/send-is-detached-thresh:{threshold}")

        return ["calibrate", "--mpicc", "smpisim-cc", "--mpirun", launcher, "--seconds", "0"]

    def test_one_command_finds_the_eager_limit_and_writes_a_platform_that_runs(self):
        run = self.smpisim(*self.measuring(4041), "-o", "my machine.xml", "--hosts", "4")
        self.assertRegex(run.stderr, r"pingpong +\d+ +\d+\.\d%")
        self.assertRegex(run.stderr, r"measuring .*\nVerdict: ")
        platform = self.read("my machine.xml")
        self.assertEqual(option_in(platform, "smpi/send-is-detached-thresh"), "4041")
        self.assertNotIn("cpu-threshold", platform)
        self.assertIn("<svg", self.read("my machine.fit.html"))
        found = self.results("run", "-platform", "my machine.xml", self.steps)
        self.assertEqual((found["ranks"], found["warnings"], found["notes"]), (4, [], []))
        self.assertEqual(list(self.folder.glob(".smpisim*")), [])

    def test_measuring_and_fitting_run_apart(self):
        self.smpisim(*self.measuring(65481), "--save", "saved.txt")
        self.write("job.out", f"Job 12 starts\n{self.read('saved.txt')}Job 12 ends\n")
        self.smpisim("calibrate", "--fit", "job.out", "-o", "fit.xml")
        self.assertEqual(option_in(self.read("fit.xml"), "smpi/send-is-detached-thresh"), "65481")

    def test_measuring_ends_on_time_with_as_many_sizes_as_fit(self):
        def measure(latency, status):
            launcher = (f"smpisim run -quiet -latency {latency} -bandwidth 10MBps --cfg=smpi/wtime:2e-5 {UNMEASURED} "
                        "--json run.json")
            words = ["calibrate", "--mpicc", "smpisim-cc", "--mpirun", launcher, "--seconds", "12", "--save", "m"]
            run = subprocess.run(["smpisim", *words], cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(run.returncode, status, run.stderr)
            self.assertAlmostEqual(json.loads(self.read("run.json"))["makespan"], 12, delta=1)
            return run.stderr

        measure("500us", 0)
        # As when the ranks take turns on a core.
        self.assertIn("for longer with --seconds", measure("10ms", 2))

    def test_the_measuring_program_runs_under_open_mpi(self):
        launcher = shlex.join([*MPIRUN, "--mca", "btl", "self,vader"])
        words = ["calibrate", "--mpicc", "mpicc.openmpi", "--mpirun", launcher, "--seconds", "0", "--save", "m"]
        # The measurements are saved even if they are then refused as too noisy.
        subprocess.run(["smpisim", *words], cwd=self.folder, capture_output=True)
        self.assertRegex(self.read("m"), r"(?s)^smpisim-measurements 1\n.*Open MPI.*\npingpong \d+ .*\nend\n")

    def test_a_step_that_fails_shows_its_own_error_and_leaves_the_old_platform(self):
        before = self.read("p.xml")
        for flags, complaints in [
            (["--mpirun", "sh -c 'echo no slots for $0 $1; exit 5'"], ["no slots for -n 2", "status 5"]),
            (["--mpirun", "CAUSE=drained sh -c 'echo node $CAUSE >&2; exit 1'"], ["node drained"]),
            (["--mpirun", "sh -c 'echo $0 ${1##*/} $2 $#; exit 5' --tasks=2 {} last"], ["--tasks=2 measure last 2"]),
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
