"""The command line: flags, help, the summary, JSON and exit statuses."""

import json
import re
import shutil
import unittest
from pathlib import Path

from tests.cli.harness import FolderTest

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">{config}
  <cluster id="c" prefix="h" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="5us" {more}/>
</platform>
"""
MESSAGE = "0 send 1 0 1e8\n1 recv 0 0 1e8\n"
UNCORRECTED = "--cfg=smpi/bw-factor:0:1 smpi/lat-factor:0:1 network/crosstraffic:0"
SIMGRID = "--cfg=smpisim/defaults:simgrid"
SUBSET = Path("tests/cli/simgrid_subset.c").resolve()


class CommandTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.write("t", MESSAGE)
        self.write_platform()

    def write_platform(self, config="", more=""):
        self.write("p.xml", PLATFORM.format(config=config, more=more))


class Help(CommandTest):
    def test_every_command_has_help_with_an_example(self):
        names = re.findall(r"^  (\w+)  ", self.smpisim("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"run", "replay", "options"}, set(names))
        for name in names:
            self.assertIn(f"Example:\n  smpisim {name} ", self.smpisim(name, "--help").stdout)
        self.assertIn("  -np,-n N ", self.smpisim("help", "replay").stdout)

    def test_version(self):
        self.assertRegex(self.smpisim("--version").stdout, r"^smpisim \d+\.\d+\.\d+\n$")

    def test_a_mistyped_name_gets_the_nearest(self):
        self.assertIn("nearest is 'replay'", self.refusal("repaly", "t"))
        self.assertIn("nearest is '-platform'", self.refusal("replay", "-platfrom", "p.xml", "t"))
        self.assertIn("nearest is '-trace'", self.refusal("run", "-tarce", "./app"))
        self.assertIn("nearest is 'smpi/host-speed'", self.refusal("replay", "--cfg=smpi/host-sped:1", "t"))
        self.assertIn("mpich", self.refusal("replay", "--cfg=smpi/coll-selector:mpihc", "t"))

    def test_malformed_flags(self):
        self.assertIn("-np: '2.5' is not a whole number", self.refusal("replay", "-np", "2.5", "t"))
        self.assertIn("-platform needs a value", self.refusal("replay", "-platform", "-np", "2", "t"))
        self.assertIn("unexpected argument 'u'", self.refusal("replay", "t", "u"))
        self.assertIn("give one trace", self.refusal("replay"))
        self.assertIn("has 2 ranks, more than the 1 of -np", self.refusal("replay", "-n", "1", "t"))
        self.assertIn("one trace", self.refusal("replay", "-trace-ti", "-trace-chrome", "t"))

    def test_the_manual_lists_the_options_of_the_table(self):
        self.assertEqual(self.smpisim("options", "--markdown").stdout, Path("docs/options.md").read_text(),
                         "run: smpisim options --markdown > docs/options.md")
        self.assertIn("(default: 65536)", self.smpisim("options", "DETACHED-thresh").stdout)


class Runs(CommandTest):
    def test_json_and_summary(self):
        run = self.smpisim("replay", "-platform", "p.xml", "t", UNCORRECTED, "--json=r.json")
        results = json.loads((self.folder / "r.json").read_text())
        self.assertEqual((results["format"], results["messages"]), (1, 1))
        self.assertAlmostEqual(results["makespan"], 10e-6 + (1e8 + 16) / 1e9, places=15)
        self.assertEqual(results["finish_times"], [results["makespan"]] * 2)
        self.assertEqual(run.stdout, "")
        self.assertIn("predicted time 0.100010016 s", run.stderr)
        self.assertIn("no correction factors", run.stderr)

    def test_corrections_are_shown_and_either_spelling_of_a_factor_works(self):
        summary = self.smpisim("replay", "-platform", "p.xml", SIMGRID, "t").stderr
        self.assertRegex(summary, "bandwidth x .* 5% cross-traffic")
        halved = self.results("replay", "-platform", "p.xml", UNCORRECTED, "--cfg=network/bandwidth-factor:0.5", "t")
        self.assertAlmostEqual(halved["makespan"], 0.2, places=4)

    def test_the_built_in_platform(self):
        results = self.results("replay", "-bandwidth", "8Gbps", "-latency", "1ms", "t")
        self.assertAlmostEqual(results["makespan"], 0.101, places=6)
        self.assertIn("cannot go with -platform", self.refusal("replay", "-platform", "p.xml", "-latency", "1", "t"))

    def test_a_platform_sets_options_unless_the_command_line_does(self):
        self.write_platform('<config><prop id="smpi/init" value="2"/></config>')
        self.assertGreater(self.results("replay", "-platform", "p.xml", "t")["makespan"], 2)
        self.assertLess(self.results("replay", "-platform", "p.xml", "--cfg=smpi/init:0", "t")["makespan"], 1)
        self.assertIn("raw, set by the built-in platform", self.smpisim("replay", "t").stderr)
        self.assertEqual(self.results("replay", "--cfg=network/model:SMPI", "t")["model"], "SMPI")

    def test_what_has_no_effect_is_said(self):
        run = self.smpisim("replay", "--log=root.thres:error", "--cfg=contexts/factory:raw", "-trace-file", "x", "t")
        self.assertIn("not needed, so ignored: --log, contexts/factory\n", run.stderr)
        self.assertIn("tracing/filename does nothing without -trace", run.stderr)
        self.assertEqual(self.smpisim("replay", "-quiet", "--log=x", "t").stderr, "")

    def test_ranks_that_share_a_host_without_a_loopback_get_a_warning(self):
        self.write("same", "h2\nh2\n")
        words = ["replay", "-platform", "p.xml", "-hostfile", "same", "-map", SIMGRID, "t"]
        self.assertRegex(self.smpisim(*words).stderr, r"(?s)\[rank 1\] -> h2.*share host h2 talk through its network")
        self.write_platform(more='loopback_bw="10GBps" loopback_lat="0.1us"')
        self.assertNotIn("warning", self.smpisim(*words).stderr)

    def test_a_trace_may_come_through_a_pipe_or_by_smpirun_s_flag(self):
        self.assertIn("1 message", self.smpisim("replay", "/dev/stdin", input=MESSAGE).stderr)
        self.assertEqual(self.results("run", "-replay", "t"), self.results("replay", "t"))

    def test_a_failed_run_keeps_the_earlier_json(self):
        self.write("r.json", "good")
        self.write("stuck", "0 recv 1 0 8\n1 recv 0 0 8\n")
        self.write("bad", "0 init\n0 sned 1 0 8\n")
        self.assertIn("(stuck:2)", self.smpisim("replay", "--json", "r.json", "stuck", status=3).stderr)
        self.assertIn("bad:2: unknown action", self.refusal("replay", "--json", "r.json", "bad"))
        self.assertEqual((self.folder / "r.json").read_text(), "good")
        self.assertEqual(list(self.folder.glob("r.json?*")), [])

    def test_an_unwritable_output_is_reported_before_the_run(self):
        self.write("stuck", "0 recv 0 0 8\n")
        for flags in (["--json"], ["-trace-ti", "-trace-file"]):
            self.assertIn("cannot write 'absent/x'", self.refusal("replay", *flags, "absent/x", "stuck"))
            self.assertIn("No space left", self.refusal("replay", *flags, "/dev/full", "t"))

    def test_an_adjustment_file_divides_between_the_last_two_locations(self):
        self.write("adjust.csv", '"start:stop","ratio"\n"a.c:10:a.c:20",4\n')
        self.write("t", "0 location x/a.c 10\n0 location a.c 20\n0 compute 1e9\n0 sleep 1\n0 location a.c 9\n0 sleep 1")
        results = self.results("replay", "-platform", "p.xml", "--cfg=smpi/comp-adjustment-file:adjust.csv", "t")
        self.assertEqual(results["makespan"], 1.5)


class Recordings(CommandTest):
    def record(self, *flags):
        self.command("smpisim-cc", SUBSET, "-o", "app")
        return self.results("run", "-np", "4", "-platform", "p.xml", "-trace-ti", "./app", *flags)

    def test_a_timed_program_replays_to_its_live_times(self):
        live = self.record("--cfg=smpi/cpu-threshold:0", "--cfg=smpi/or:1e-6", "--cfg=smpi/trace-call-location:yes")
        self.assertIn(" compute ", (self.folder / "smpi_simgrid.txt_files/rank-0.txt").read_text())
        again = self.results("replay", "-platform", "p.xml", "--cfg=smpi/or:1e-6", "smpi_simgrid.txt")
        self.assertEqual((again["finish_times"], again["warnings"]), (live["finish_times"], []))

    @unittest.skipUnless(shutil.which("smpirun"), "SimGrid is not installed")
    def test_simgrid_replays_a_recording_that_stays_within_its_format(self):
        flags = ["--cfg=smpi/simulate-computation:no", "--cfg=smpi/grow-injected-times:no"]
        live = self.record(SIMGRID, *flags)
        run = self.command("smpirun", "-np", "4", "-platform", "p.xml", *flags, "--cfg=network/optim:Full",
                           "-replay", "smpi_simgrid.txt")
        self.assertAlmostEqual(float(re.findall(r"Simulation time (\S+)", run.stderr)[0]), live["makespan"], places=5)


if __name__ == "__main__":
    unittest.main()
