"""`smpisim sweep`."""

import contextlib
import csv
import glob
import json
import os
import shutil
import signal
import subprocess
import time
import unittest

from tests.study.harness import MPIRUN, PLATFORM, UNMEASURED, StudyTest


class Sweep(StudyTest):
    def words(self, folder, *flags):
        return ["smpisim", "sweep", "-o", folder, "-platform", "p.xml", UNMEASURED, *flags]

    def sweep(self, *flags, **more):
        self.command(*self.words("out", *flags), **more)
        return json.loads(self.read("out/sweep.json"))["points"]

    def take_log(self):
        log = self.folder / "runs"
        runs = sorted(map(int, log.read_text().split())) if log.exists() else []
        log.unlink(missing_ok=True)
        return runs

    def has_processes(self):
        for link in glob.glob("/proc/[0-9]*/cwd"):
            with contextlib.suppress(OSError):  # the process has ended meanwhile
                if os.readlink(link) == str(self.folder.resolve()):
                    return True
        return False

    def tables(self, folder):
        return [self.read(f"{folder}/sweep.{kind}") for kind in ("csv", "json", "html")]

    def test_the_tables_are_the_same_alone_under_mpirun_and_after_being_killed(self):
        grid = ["-np", "1..8,6", "--vary", "smpi/allreduce:rdb,redbcast", self.steps, "gate", "open", "log", "runs"]
        every_point = sorted([1, 2, 4, 6, 8] * 2)
        with subprocess.Popen(self.words("killed", "-j", "1", "-quiet", *grid), cwd=self.folder) as killed:
            deadline = time.monotonic() + 60
            while not list(self.folder.glob("killed/points/np2-*.err")) and time.monotonic() < deadline:
                time.sleep(0.01)
            killed.send_signal(signal.SIGKILL)
        while self.has_processes():  # the point that was under way must follow it
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        self.assertEqual(self.take_log(), [4, 4, 6, 6, 8, 8])
        self.assertFalse((self.folder / "killed/sweep.csv").exists())
        self.write("open", "")
        self.command(*self.words("killed", *grid))
        self.assertEqual(self.take_log(), [1, 1, 2, 2])

        self.command(*self.words("alone", *grid))
        self.assertEqual(self.take_log(), every_point)
        launched = self.command(*MPIRUN, "-np", "3", *self.words("launched", *grid))
        self.assertEqual(self.take_log(), every_point)
        self.assertIn("task 2: 3 points to run", launched.stderr)
        self.assertEqual(self.tables("killed"), self.tables("alone"))
        self.assertEqual(self.tables("launched"), self.tables("alone"))

    def test_each_point_is_what_a_run_gives(self):
        points = self.sweep("-np", "2,6", self.steps)
        alone = self.results("run", "-np", "6", "-platform", "p.xml", UNMEASURED, self.steps)
        self.assertEqual((points[1]["makespan"], points[1]["messages"]), (alone["makespan"], alone["messages"]))
        self.assertAlmostEqual(points[1]["efficiency"], points[0]["makespan"] / alone["makespan"] / 3)
        rows = list(csv.DictReader(self.read("out/sweep.csv").splitlines()))
        self.assertEqual([float(row["makespan"]) for row in rows], [point["makespan"] for point in points])

    def test_a_measured_second_is_the_same_flops_on_every_platform(self):
        self.write("second.c", "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); smpi_execute(1); MPI_Finalize(); }")
        self.command("smpisim-cc", "second.c", "-o", "second")
        self.write("fast.xml", PLATFORM.format(speed="4Gf"))

        def times(*flags):
            return [point["makespan"] for point in self.sweep("-np", "1", *flags, "./second")]

        self.assertEqual(times(), [1])
        self.assertEqual(times("-platform", "fast.xml"), [1, 0.25])
        self.assertEqual(len(list(self.folder.glob("out/points/*.out"))), 2)  # the first point was kept
        self.assertEqual(times("-platform", "fast.xml", "--cfg=smpi/host-speed:2Gf"), [2, 0.5])
        self.assertEqual(times("-platform", "fast.xml", "--vary", "smpi/host-speed:2Gf,8Gf"), [2, 8, 0.5, 2])

    def test_no_point_is_served_once_a_file_that_it_depends_on_has_changed(self):
        shutil.copy(self.steps, self.folder / "app")
        self.write("factor", "1")
        self.write("load", "0 1\n")
        profiled = '<platform version="4.1"><zone id="z" routing="Full"><host id="h" speed="{}" speed_file="load"/>'

        def time_and_runs():
            return self.sweep("-np", "1", "./app", "scale", "factor", "log", "runs")[0]["makespan"], self.take_log()

        self.assertEqual(time_and_runs(), (0.12, [1]))
        self.assertEqual(time_and_runs(), (0.12, []))
        self.write("p.xml", profiled.format("2Gf") + "</zone></platform>")
        self.assertEqual(time_and_runs(), (0.06, [1]))
        self.write("load", "0 0.5\n")
        self.assertEqual(time_and_runs(), (0.12, [1]))
        self.write("factor", "2")
        self.assertEqual(time_and_runs(), (0.24, [1]))
        with (self.folder / "app").open("ab") as program:
            program.write(b"\0")
        self.assertEqual(time_and_runs(), (0.24, [1]))
        for record in self.folder.glob("out/points/*.json"):
            record.write_text('{"status": ')
        self.assertEqual(time_and_runs(), (0.24, [1]))

    def test_points_that_go_wrong_are_recorded_and_the_others_go_on(self):
        grid = ["-np", "3,4", "--args", "fail", "--args", "hang", self.steps, "log", "runs"]
        points = self.sweep(*grid, status=1)
        self.assertEqual([point["status"] for point in points], ["failed", "done", "deadlock", "done"])
        self.assertIn("MPI_Abort", points[0]["error"])
        self.assertIn("deadlock", self.read(f"out/{points[2]['files']}.err"))
        self.assertEqual(self.take_log(), [3, 3, 4, 4])
        self.sweep("--retry", *grid, status=1)
        self.assertEqual(self.take_log(), [3, 3])
        self.command(*MPIRUN, "-np", "2", *self.words("launched", *grid), status=1)
        self.assertEqual(self.tables("launched"), self.tables("out"))
        stuck = self.sweep("-np", "2", "--timeout", "200ms", self.steps, "gate", "shut", status=1)
        self.assertEqual(stuck[0]["status"], "timeout")

    def test_srun_shares_the_points_and_a_batch_script_does_not(self):
        grid = self.words("out", "-np", "1,2,3", self.steps, "log", "runs")
        self.command(*grid, env={**os.environ, "SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "2"})
        self.assertEqual(self.take_log(), [2])
        self.command(*grid, env={**os.environ, "SLURM_PROCID": "0", "SLURM_NTASKS": "64"})
        self.assertEqual(self.take_log(), [1, 3])

    def test_arguments_stay_text(self):
        text = "=1 '$(touch x); <b>' \"n={np}\" * a\\ b"
        point = self.sweep("-np", "2", "--args", text, self.steps)[0]
        self.assertEqual(self.read(f"out/{point['files']}.out"), "[=1][$(touch x); <b>][n=2][*][a b]\n")
        self.assertEqual(next(csv.DictReader(self.read("out/sweep.csv").splitlines()))["arguments"], "'" + text)
        self.assertNotIn("<b>", self.read("out/sweep.html"))

    def test_bad_input_is_refused_before_any_point_runs(self):
        self.write("q.xml", PLATFORM.format(speed="1Gf"))
        for flags, complaint in [(["-np", "0"], "no number of ranks"), (["-np", "8..4"], "is empty"),
                                 (["--vary", "smpi/oss:1"], "nearest is 'smpi/os'"), (["--args", "'a"], "not closed"),
                                 (["-platform", "q.xml", "-platform", "none.xml"], "cannot read none.xml")]:
            self.assertIn(complaint, self.refusal("sweep", "-np", "2", *flags, self.steps, "log", "runs"))
        self.assertIn("not built for smpisim", self.refusal("sweep", "-np", "2", "/bin/true"))
        self.assertEqual(self.take_log(), [])


if __name__ == "__main__":
    unittest.main()
