"""Inputs of the kinds that users of other simulators have reported faults with, each with its right behaviour."""
import json
import re
import unittest
from pathlib import Path

from tests.runtime.harness import UNTIMED, RunTest, build

HERE = Path(__file__).absolute().parent
SIMGRID = "--cfg=smpisim/defaults:simgrid"


def seconds(result):
    return float(re.search(r"(\d+\.\d+) s", result.stdout)[1])


class Faults(RunTest):
    def simulate(self, source, platform, *words, ranks=2, status=0):
        """`words` are flags, then "--", then the program's arguments."""
        split = words.index("--") if "--" in words else len(words)
        return self.expect("smpisim", "run", UNTIMED, "-np", ranks, "-platform", HERE / platform, *words[:split],
                           build(str(HERE / source)), *words[split + 1:], status=status)

    def test_a_hostfile_is_read_however_its_lines_end(self):
        def run(name, status=0):
            return self.simulate("processor_names.c", "hostfile-line-endings/platform.xml", "-hostfile",
                                 HERE / "hostfile-line-endings" / name, ranks=3, status=status)
        for name in ("no_newline.txt", "crlf.txt", "blank_line.txt"):
            self.assertEqual(sorted(run(name).stdout.splitlines()), [f"rank {r} of 3 on h{r}" for r in range(3)])
        self.assertRegex(run("unknown_host.txt", status=2).stderr, r"unknown_host\.txt:\d+")

    def test_a_trace_gives_every_size_in_bytes(self):
        self.simulate("sized_calls.c", "trace-with-sizes/platform.xml", "-trace", "-trace-file", "out.paje",
                      "--cfg=tracing/smpi/display-sizes:yes", ranks=3)
        rows = self.expect("pj_dump", "-u", "out.paje").stdout.splitlines()
        sized = [row for row in rows if row.startswith("Link") or "PMPI_Send" in row or "PMPI_Bcast" in row]
        self.assertEqual({row.split(", ")[-1] for row in sized}, {"200"})

    def test_any_mix_of_tracing_options_gives_a_trace_that_opens(self):
        internals = "--cfg=tracing/smpi/internals:yes"
        for platform, calls, *flags in [("in_zone", "allreduce", "-trace-grouped", internals),
                                        ("in_zone", "split", internals), ("in_zone", "sendrecv"),
                                        ("bare", "allreduce", "-trace-grouped"),
                                        ("bare", "allreduce", "-trace-resource")]:
            self.simulate("traced_calls.c", f"trace-option-mix/{platform}.xml", "-trace", "-trace-file", "out.paje",
                          *flags, "--", calls, ranks=4)
            self.assertIn("State", self.expect("pj_dump", "out.paje").stdout)

    def test_every_clock_shows_simulated_time(self):
        for platform, expected in (("slow", 4), ("fast", 0.04)):
            words = self.simulate("four_clocks.cpp", f"host-clock-leaks-in/{platform}.xml").stdout.split()
            *fine, whole = map(float, words[1::2])
            for reading in fine:
                self.assertAlmostEqual(reading / expected, 1, delta=0.01)
            self.assertEqual(whole, int(expected))

    def test_each_correction_is_shown_and_each_option_has_its_effect(self):
        platform = "unexplained-transfer-time/platform.xml"

        def run(*flags):
            return seconds(self.simulate("one_message.c", platform, *flags, "--", 100_000_000))
        self.assertAlmostEqual(run("--cfg=network/model:raw"), 0.10001, places=6)
        self.assertAlmostEqual(run("--cfg=network/bandwidth-factor:0.5"), 1e-5 * 11.6436 + 0.1 * 1.05 / 0.5, places=6)
        account = self.expect("smpisim", "explain", "-platform", HERE / platform, "--from", "a", "--to", "b",
                              "--size", "100MB", SIMGRID).stdout
        for correction in ("11.6436", "0.940694", "cross-traffic"):
            self.assertIn(correction, account.lower())

    def test_gateways_and_twin_clusters(self):
        def run(platform, status=0):
            return self.simulate("one_message.c", platform, "-hostfile", (HERE / platform).with_name("hosts.txt"),
                                 SIMGRID, "--", 1000, status=status)
        good = seconds(run("gateways-swapped/good.xml"))
        self.assertAlmostEqual(good, 16.782e-6, places=9)
        self.assertEqual(seconds(run("twin-clusters-floyd/twins.xml")), good)
        self.assertRegex(run("gateways-swapped/swapped.xml", status=2).stderr,
                         r"swapped\.xml:\d+.*zone 'east'.*zone 'west'")
        one_more_link = 5e-6 * 1.9503
        self.assertAlmostEqual(seconds(run("twin-clusters-floyd/with_login_host.xml")), good + one_more_link,
                               delta=2e-9)

    def test_a_host_without_links_is_refused_at_load(self):
        result = self.simulate("one_message.c", "cluster-zone-without-links/platform.xml", "--", 1, status=2)
        self.assertRegex(result.stderr, r"platform\.xml:\d+.*host_link")

    def test_alltoall_serves_any_rank_count_or_is_refused_by_name(self):
        def run(algorithm, ranks, status=0):
            return self.simulate("checked_alltoall.c", "alltoall-algorithm-choice/platform.xml",
                                 f"--cfg=smpi/alltoall:{algorithm}", ranks=ranks, status=status)
        for ranks in (5, 8):
            self.assertIn(" 0 wrong values", run("mpich", ranks).stdout)
            self.assertEqual(run("mpich", ranks).stdout, run("ring", ranks).stdout)
        self.assertIn(" 0 wrong values", run("pair", 8).stdout)
        self.assertRegex(run("pair", 5, status=2).stderr, "pair.*power of two")

    def test_a_transfer_within_a_host_avoids_the_network_or_says_that_it_does_not(self):
        def run(platform, *flags):
            return self.simulate("one_message.c", f"same-node-transfer/{platform}.xml", "-hostfile",
                                 HERE / "same-node-transfer/same_node.txt", *flags, "--", 10_000_000)
        for platform in ("flat", "fat_tree"):
            self.assertAlmostEqual(seconds(run(platform)), 0.25e-3, places=5)
            self.assertIn("no loopback", run(platform, SIMGRID).stderr)
        self.assertNotIn("no loopback", run("with_loopback", SIMGRID).stderr)
        self.assertAlmostEqual(seconds(run("with_loopback")), 1e-3, places=5)

    def test_a_waitall_of_some_requests_replays_to_the_live_times(self):
        platform = "replay-partial-waitall/platform.xml"
        self.simulate("partial_waitall.c", platform, "-trace-ti", "-trace-file", "rec.txt", "--json", "live.json")
        self.expect("smpisim", "replay", "-platform", HERE / platform, "--json", "again.json", "rec.txt")
        live, again = (json.loads((self.folder / name).read_text()) for name in ("live.json", "again.json"))
        self.assertGreater(live["makespan"], 0)
        self.assertEqual(again["finish_times"], live["finish_times"])

    def test_sends_that_rely_on_buffering_are_diagnosed(self):
        def run(size, *flags, status=0):
            return self.simulate("send_first.c", "send-relies-on-buffering/platform.xml", *flags, "--", size,
                                 status=status).stderr
        self.assertIn("buffered", run(65535, "--explain"))
        for rank in (0, 1):
            self.assertRegex(run(65536, status=3), rf"rank {rank} in send .*send_first.c:\d+.*65536 bytes "
                                                   rf"to rank {1 - rank}, tag 3")
        self.assertIn("deadlock", run(8, "--cfg=smpi/send-is-detached-thresh:0", status=3))


if __name__ == "__main__":
    unittest.main()
