"""With no options, platforms stand as written, and polls and small sends behave as under a real MPI."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.cli.harness import FolderTest

SIMGRID = "--cfg=smpisim/defaults:simgrid"


class Networks(FolderTest):
    def makespan(self, platform, hosts, *flags):
        self.write("p.xml", f'<platform version="4.1">{platform}</platform>')
        self.write("hosts", hosts)
        self.write("t", "0 send 1 0 999984\n1 recv 0 0 999984\n")
        return self.results("replay", "-platform", "p.xml", "-hostfile", "hosts", *flags, "t")["makespan"]

    def test_figures_stand_as_written_and_a_host_has_shared_memory(self):
        cluster = '<cluster id="c" prefix="h" radical="0-1" speed="1Gf" bw="1MBps" lat="1ms" {}/>'.format
        self.assertAlmostEqual(self.makespan(cluster(""), "h0\nh1\n"), 1.002)
        self.assertAlmostEqual(self.makespan(cluster(""), "h0\nh0\n"), 0.2e-6 + 1e6 / 40e9, places=12)
        self.assertAlmostEqual(self.makespan(cluster('loopback_bw="2MBps"'), "h0\nh0\n"), 0.5)
        self.assertGreater(self.makespan(cluster(""), "h0\nh0\n", SIMGRID), 1)
        asking = '<config><prop id="smpisim/defaults" value="simgrid"/></config>' + cluster("")
        self.assertEqual(self.makespan(asking, "h0\nh1\n"), self.makespan(cluster(""), "h0\nh1\n", SIMGRID))
        self.assertGreater(self.makespan(asking, "h0\nh1\n"), 1.08)

    def test_a_transfer_speeds_up_when_its_link_does(self):
        self.write("faster", "1 900000\n")
        zone = """<zone id="z" routing="Full"><host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>
            <link id="l" bandwidth="100kBps" latency="0s" bandwidth_file="faster"/>
            <route src="a" dst="b"><link_ctn id="l"/></route></zone>"""
        self.assertAlmostEqual(self.makespan(zone, "a\nb\n"), 2)
        self.assertAlmostEqual(self.makespan(zone, "a\nb\n", "--cfg=smpisim/follow-links:no"), 10)


class Programs(FolderTest):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.programs = [str(folder / "O0"), str(folder / "O2")]
        for program in cls.programs:
            subprocess.run(["smpisim-cc", f"-{program[-2:]}", "tests/cli/real_mpi.c", "-o", program], check=True)

    def runs(self, name, *flags, status=0):
        words = ["run", "-np", "2", "--cfg=smpi/simulate-computation:no", *flags]
        return [self.smpisim(*words, program, name, status=status) for program in self.programs]

    def test_a_spin_ends_with_its_message_and_its_recording_is_short_and_exact(self):
        for run in self.runs("spin", "-trace-ti", "-trace-file", "t", "--explain"):
            self.assertEqual(run.stdout, "1800.000001\n3600.000001\n")
            self.assertIn("bound by sleeping", run.stderr)
        self.assertLess(sum(path.stat().st_size for path in self.folder.glob("t_files/*")), 100_000)
        self.assertAlmostEqual(self.results("replay", "t")["makespan"], 3600.000001, places=7)

    def test_each_poll_of_a_counted_loop_takes_its_time(self):
        self.assertEqual([run.stdout for run in self.runs("count")], ["0.003000\n"] * 2)

    def test_a_spin_that_cannot_end_is_a_deadlock(self):
        for run in self.runs("stuck", "--cfg=smpisim/poll-limit:1e8", status=3):
            self.assertIn("polling for what can never come", run.stderr)

    def test_a_small_non_blocking_send_takes_its_data_when_posted(self):
        self.assertEqual([run.stdout.strip() for run in self.runs("reuse")], ["0123"] * 2)

    def test_buffered_sends_share_the_attached_buffer(self):
        self.runs("buffered")
        for run in self.runs("overflow", status=2):
            self.assertRegex(run.stderr, "rank 0: .*MPI_Bsend.*not yet received take 1000000")


if __name__ == "__main__":
    unittest.main()
