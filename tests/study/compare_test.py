"""`smpisim compare`."""

import unittest

from tests.study.harness import PLATFORM, UNMEASURED, StudyTest


class Compare(StudyTest):
    def compare(self, *words):
        return self.results("compare", "-np", "4", "-platform", "p.xml", *words)

    def run_time(self, *flags):
        return self.results("run", "-np", "4", "-platform", "p.xml", UNMEASURED, *flags, self.steps)["makespan"]

    def test_a_variant_that_changes_nothing_gives_exactly_the_measured_baseline(self):
        found = self.compare("--scale", "bandwidth=1", "--scale", "speed=1,latency=1", "--variant", "platform=p.xml",
                             self.steps, "timed")
        self.assertEqual([variant["makespan"] for variant in found["variants"]], [found["makespan"]] * 3)
        self.assertEqual(found["variants"][1]["name"], "speed=1,latency=1")
        self.assertGreater(found["makespan"], self.run_time())
        self.assertFalse(found["depends_on_timing"])

    def test_each_variant_gives_what_a_run_with_that_change_gives(self):
        self.write("fast, new.xml", PLATFORM.format(speed="2Gf"))
        self.write("wide.xml", self.read("p.xml").replace('"1GBps"', '"2GBps"'))
        self.write("hosts", "h0\n")
        changes = {"speed=2": ["-platform", "fast, new.xml"], "platform=fast, new.xml": ["-platform", "fast, new.xml"],
                   "bandwidth=2": ["-platform", "wide.xml"], "hostfile=hosts": ["-hostfile", "hosts"],
                   "smpi/allreduce=rdb": ["--cfg=smpi/allreduce:rdb"]}
        found = self.compare(UNMEASURED, *(f"--variant={name}" for name in changes), self.steps)
        self.assertEqual(found["makespan"], self.run_time())
        for variant, flags in zip(found["variants"], changes.values(), strict=True):
            self.assertNotEqual(variant["makespan"], found["makespan"])
            self.assertAlmostEqual(variant["makespan"], self.run_time(*flags), delta=1e-8, msg=variant["name"])

    def test_the_tolerated_latency_slows_the_run_by_what_was_asked(self):
        added = self.compare(UNMEASURED, "--tolerance", "5%", self.steps)["tolerance"]["added_latency"]
        found = self.compare(UNMEASURED, "--variant", f"add-latency={added}", self.steps)
        self.assertAlmostEqual(found["variants"][0]["change"], 0.05, delta=1e-4)

    def test_the_best_algorithm_gives_its_time_in_a_run(self):
        rankings = self.compare(UNMEASURED, "--best-algorithms", self.steps)["algorithms"]
        self.assertEqual(list(rankings), ["allreduce"])
        best, worst = rankings["allreduce"][0], rankings["allreduce"][-1]
        self.assertLess(best["makespan"], worst["makespan"])
        self.assertEqual(best["makespan"], self.run_time(f"--cfg=smpi/allreduce:{best['name']}"))

    def test_the_program_runs_once_for_each_repeat_and_is_heard_once(self):
        run = self.smpisim("compare", "-np", "2", "--repeat", "3", "--scale", "speed=2", "--scale", "latency=2",
                           self.steps, "log", "runs", "$(a b)")
        self.assertEqual(run.stdout, "[log][runs][$(a b)]\n")
        self.assertEqual(self.read("runs"), "2\n2\n2\n")
        self.assertRegex(run.stderr, r"speed=2 .* -\d+\.\d+% to -\d+\.\d+%")

    def test_a_race_is_reported(self):
        found = self.compare("--scale", "latency=2", self.steps, "race")
        self.assertTrue(found["depends_on_timing"])
        self.assertIn("any source", found["warnings"][0])

    def test_a_trace_can_stand_for_the_program(self):
        self.write("t", "0 compute 1e9\n1 compute 3e9\n")
        found = self.results("compare", "-platform", "p.xml", "--scale", "speed=4", "-replay", "t")
        self.assertEqual((found["makespan"], found["variants"][0]["makespan"]), (3, 0.75))

    def test_a_run_that_fails_gives_its_status(self):
        for word, status in ("fail", 7), ("hang", 3):
            run = self.smpisim("compare", "-np", "3", "--scale", "speed=2", self.steps, word, status=status)
            self.assertIn("nothing was compared", run.stderr)

    def test_a_bad_variant_is_refused_before_the_program_runs(self):
        for flag, complaint in [("--scale=bandwidth=0", "factor of bandwidth"), ("--scale=memory=2", "'memory' is not"),
                                ("--scale=speed", "name=value"), ("--variant=platfrom=x", "nearest is 'platform'"),
                                ("--variant=platform=none.xml", "none.xml"), ("--variant=smpi/bcast=x", "choices are"),
                                ("--variant=smpi/host-speed=1Gf", "cannot be varied"),
                                ("-quiet", "nothing to compare")]:
            self.assertIn(complaint, self.refusal("compare", "-np", "2", flag, self.steps, "log", "runs"))
        self.assertFalse((self.folder / "runs").exists())


if __name__ == "__main__":
    unittest.main()
