"""An output replaces no input, and however a run ends, its files are what they seem to be."""

import json
import os
import signal
import subprocess
import unittest
from pathlib import Path

from tests.cli.harness import FolderTest

PROGRAMS = Path("tests/safety/programs").resolve()
PLATFORM = """<platform version="4.1"><zone id="z" routing="Full">
<host id="a" speed="1Gf" speed_file="speed.txt"/><host id="b" speed="1Gf"/>
<link id="l" bandwidth="1GBps" latency="1us"/><route src="a" dst="b"><link_ctn id="l"/></route>
</zone></platform>"""
RUN = ["run", "-np", "2", "--cfg=smpi/simulate-computation:no"]
RECORD = [*RUN, "-trace-ti", "-trace-file", "rec"]


class OutputTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.command("smpisim-cc", PROGRAMS / "endings.c", "-o", "app")
        self.write("t", "0 send 1 0 1e6\n1 recv 0 0 1e6\n")

    def files(self):
        return {str(path.relative_to(self.folder)): path.is_file() and path.read_bytes()
                for path in self.folder.rglob("*")}


class Clashes(OutputTest):
    def setUp(self):
        super().setUp()
        self.write("p.xml", PLATFORM)
        self.write("speed.txt", "0 1\n")
        self.write("hosts", "a\nb\n")
        self.write("data", "42\n")

    def assert_refused(self, line, why="would replace", **more):
        with self.subTest(line):
            before = self.files()
            self.assertIn(why, self.smpisim(*line.split(), status=2, **more).stderr)
            self.assertEqual(self.files(), before)

    def test_every_output_of_a_run_spares_every_input(self):
        self.write("adjust.csv", "key,ratio\na.c:1:a.c:2,3\n")
        inputs = "-platform p.xml -hostfile hosts --cfg=smpi/comp-adjustment-file:adjust.csv -trace-comment-file t"
        for output in ("--json", "--report", "-trace -trace-file", "-trace-ti -trace-file"):
            for name in ("app", "p.xml", "speed.txt", "hosts", "adjust.csv", "t", "data"):
                self.assert_refused(f"run {inputs} {output} {name} ./app well --in=data")
        with open(self.folder / "data") as data:
            self.assert_refused("run -np 1 --json data ./app", stdin=data)

    def test_a_library_is_an_input(self):
        self.command("c++", "-shared", "-fPIC", PROGRAMS / "journal.cpp", "-o", "libjournal.so")
        self.command("smpisim-cc", PROGRAMS / "endings.c", "-Wl,--no-as-needed", "./libjournal.so", "-o", "app")
        self.assert_refused("run -np 1 --json libjournal.so ./app")

    def test_every_command_spares_its_inputs(self):
        self.write("sweep.csv", "42\n")
        self.write("m.fit.html", "measurements")
        for line in ("replay --json t t",
                     "compare --scale latency=2 --json t -replay t",
                     "compare -np 2 --scale latency=2 --json app ./app",
                     "compare --variant platform=p.xml --json p.xml -replay t",
                     "explain -platform p.xml --size 1 --json p.xml",
                     "calibrate --fit data -o data",
                     "calibrate --fit m.fit.html -o m.xml",
                     "calibrate --mpicc false --mpirun=./app --save app",
                     "sweep -np 2 -o . ./app sweep.csv"):
            self.assert_refused(line)

    def test_links_hide_nothing(self):
        os.symlink("t", self.folder / "soft")
        os.link(self.folder / "t", self.folder / "hard")
        os.symlink(".", self.folder / "here")
        os.symlink("new", self.folder / "ahead")
        for line in ("--json soft t", "--json t soft", "--json hard t", "--json here/t t"):
            self.assert_refused(f"replay {line}")
        for line in ("--json new --report here/new", "--json ahead --report new"):
            self.assert_refused(f"replay {line} t", "two outputs")

    def test_a_recording_is_its_index_and_the_files_of_its_ranks(self):
        self.smpisim(*RECORD, "./app")
        self.assert_refused("replay --json rec_files/rank-1.txt rec")
        self.write("index", self.read("rec"))
        self.assert_refused("replay -trace-ti -trace-file rec index")
        self.assert_refused("replay -trace-ti -trace-file rec --json rec_files/rank-7.txt t", "two outputs")

    def test_outputs_spare_each_other_under_their_default_names_too(self):
        self.assert_refused("replay -trace-chrome --json smpi_simgrid.json t", "two outputs")
        self.assert_refused("calibrate --fit data -o m.xml --report ./m.xml", "two outputs")
        self.smpisim("replay", "--json", "/dev/null", "--report", "/dev/null", "t")


class Endings(OutputTest):
    OUTPUTS = ["--json", "r.json", "--report", "r.html", "-trace", "-trace-file", "r.trace"]

    def test_a_crash_or_a_signal_leaves_neither_a_part_nor_a_stale_file(self):
        before = self.files()
        endings = [(["signal", str(int(each))], -each) for each in (signal.SIGTERM, signal.SIGKILL)]
        for words, status in [(["crash"], 134), *endings]:
            self.smpisim(*RUN, *self.OUTPUTS, "./app")
            self.assertEqual(len(self.files()), len(before) + 3)
            self.smpisim(*RUN, *self.OUTPUTS, "./app", *words, status=status)
            self.assertEqual(self.files(), before)

    def test_an_abort_leaves_no_stale_json(self):
        for words in (RUN, ["compare", "-np", "2", "--scale", "latency=2"]):
            self.write("r.json", "earlier")
            self.smpisim(*words, "--json", "r.json", "./app", "MPI_Abort", status=5)
            self.assertNotIn("r.json", self.files())

    def test_a_sweep_that_is_stopped_leaves_no_stale_table(self):
        self.smpisim("sweep", "-np", "2", "./app")
        self.assertEqual(len(list(self.folder.glob("sweep/sweep.*"))), 3)
        words = ["smpisim", "sweep", "-np", "2", "./app", "hang"]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE, text=True) as sweep:
            first_line = sweep.stderr.readline()
            sweep.terminate()
        self.assertIn("1 point to run", first_line)
        self.assertEqual(list(self.folder.glob("sweep/sweep.*")), [])

    def test_a_run_that_never_starts_changes_nothing(self):
        self.smpisim(*RUN, *self.OUTPUTS, "./app")
        before = self.files()
        self.refusal(*RUN, *self.OUTPUTS, "--cfg=smpi/comp-adjustment-file:absent", "./app")
        self.assertEqual(self.files(), before)

    def test_a_deadlock_says_that_the_json_is_an_earlier_one(self):
        self.write("stuck", "0 recv 0 0 8\n")
        self.write("r.json", "earlier")
        os.utime(self.folder / "r.json", (1000, 1000))
        self.assertIn("r.json is still that of an earlier run",
                      self.smpisim("replay", "--json", "r.json", "stuck", status=3).stderr)
        self.assertEqual((self.read("r.json"), (self.folder / "r.json").stat().st_mtime), ("earlier", 1000))

    def test_a_link_to_an_output_outlasts_a_crash(self):
        self.write("real.json", "earlier")
        os.symlink("real.json", self.folder / "r.json")
        self.smpisim(*RUN, "--json", "r.json", "./app", "crash", status=134)
        self.assertEqual(self.results(*RUN, "./app"), json.loads(self.read("real.json")))

    def test_a_file_system_without_unnamed_files(self):
        self.command("cc", "-shared", "-fPIC", PROGRAMS / "no_unnamed_files.c", "-o", "nfs.so")
        before = self.files()
        self.smpisim(*RUN, *self.OUTPUTS, "./app")
        usual = self.files()
        words = [*RUN, *self.OUTPUTS, "-wrapper", "env LD_PRELOAD=./nfs.so", "./app"]
        self.assertIn("no O_TMPFILE", self.smpisim(*words).stderr)
        self.assertEqual(self.files(), usual)
        self.smpisim(*words, "signal", "9", status=-9)
        self.assertEqual(self.files(), before)


class Recordings(OutputTest):
    def record_until(self, status, *words):
        return self.smpisim(*RECORD, "-quiet", "./app", *words, status=status,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)).stderr

    def test_one_that_was_cut_short_says_so_and_its_replay_warns(self):
        for status, way in ((5, "MPI_Abort"), (4, "exit")):
            self.assertIn("warning: rec is cut short", self.record_until(status, way))
            self.assertIn("# cut short", self.read("rec_files/rank-1.txt"))
            self.assertIn("rec was cut short", self.results("replay", "rec")["warnings"][0])
            self.assertIn("cut short", self.results("compare", "--scale", "speed=2", "-replay", "rec")["warnings"][0])
            (self.folder / "rec").unlink()

    def test_ctrl_c_within_a_collective_explains_the_deadlock_of_the_replay(self):
        self.assertIn("warning: rec is cut short", self.record_until(130, "signal", "2"))
        self.assertIn("warning: rec was cut short", self.smpisim("replay", "rec", status=3).stderr)

    def test_a_failure_after_finalize_cuts_nothing(self):
        self.assertNotIn("cut short", self.record_until(6, "late"))
        self.assertEqual(self.results("replay", "rec")["warnings"], [])

    def test_a_file_that_lost_its_end_is_noticed(self):
        self.smpisim(*RECORD, "./app")
        self.write("rec_files/rank-1.txt", self.read("rec_files/rank-1.txt").replace("1 finalize\n", ""))
        self.assertIn("cut short", self.results("replay", "rec")["warnings"][0])

    def test_it_takes_the_place_of_no_other(self):
        self.smpisim(*RECORD, "./app")
        before = self.files()
        for name in ("rec.partial", "rec.partial-2"):
            self.assertRegex(self.record_until(5, "MPI_Abort"), f"(?s)rec is kept.*{name} is cut short")
            self.assertIn(f"{name} was cut short", self.smpisim("replay", name).stderr)
        self.record_until(134, "crash")
        self.assertEqual({name: text for name, text in self.files().items() if ".partial" not in name}, before)


if __name__ == "__main__":
    unittest.main()
