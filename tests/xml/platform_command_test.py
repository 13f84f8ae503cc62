"""`smpisim platform`, as a user runs it."""

import subprocess
import tempfile
import unittest
from pathlib import Path

EVERYTHING = "tests/xml/samples/everything.xml"


def platform(*arguments):
    return subprocess.run(["smpisim", "platform", *map(str, arguments)], capture_output=True, text=True)


class PlatformCommand(unittest.TestCase):
    def write(self, name, text):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        path = Path(directory.name) / name
        path.write_text(text)
        return path

    def assert_prints(self, result, *lines):
        self.assertEqual(result.returncode, 0, result.stderr)
        printed = [" ".join(line.split()) for line in result.stdout.splitlines()]
        for line in lines:
            self.assertIn(line, printed)

    def assert_refuses(self, result, message):
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn(message, result.stderr)

    def test_sums_up_hosts_links_routes_and_options(self):
        hostfile = self.write("hosts", "desk:3\nlaptop\n")
        self.assert_prints(
            platform(EVERYTHING, "-hostfile", hostfile),
            f"{EVERYTHING}: 5 hosts and 13 links in 3 zones",
            "3 2 cores of 10 Gflop/s (node-1.lab, ...)",
            "1 4 cores of 1 Gflop/s, 3 pstates, with a profile (desk)",
            "6 10 GB/s, 1 us (rack_link_1_UP, ...)",
            "Routes, over all 20 pairs of hosts",
            "links 1 to 4",
            "latency 1 us to 51 us",
            "bottleneck 125 MB/s to 10 GB/s",
            "network/crosstraffic:no",
            f"{hostfile}: 4 slots on 2 hosts",
        )

    def test_prints_a_route(self):
        self.assert_prints(
            platform(EVERYTHING, "--from", "laptop", "--to", "node-8.lab"),
            "laptop to node-8.lab: 4 links, latency 51 us, bottleneck 125 MB/s",
            "wire_DOWN 125 MB/s, 50 us, with a profile",
            "rack_link_8_DOWN 10 GB/s, 1 us",
        )
        self.assert_prints(platform("tests/xml/recorded/peers.xml", "--from", "a", "--to", "b"),
                           "plus 8 ms by coordinates")

    def test_samples_the_routes_of_a_large_cluster(self):
        path = self.write("big.xml", '<platform><config><prop id="smpisim/shared-memory" value="no"/></config>'
                                     '<cluster id="c" prefix="n" radical="1-2000" speed="1Gf" bw="1GBps"'
                                     ' lat="1us"/></platform>')
        self.assert_prints(platform(path), "Routes, over 1048576 of the 3998000 pairs of hosts",
                           "note: host n1 has no loopback, so ranks that share it talk through its network link")

    def test_warns_of_missing_routes(self):
        path = self.write("apart.xml", '<platform><zone id="z" routing="Full"><host id="a" speed="1Gf"/>'
                                       '<host id="b" speed="1Gf"/></zone></platform>')
        self.assertIn("warning: 2 of the 2 pairs tried have no route", platform(path).stdout)
        self.assert_refuses(platform(path, "--from", "b", "--to", "a"), "no route from host 'b' to host 'a'")

    def test_refuses_bad_input(self):
        self.assert_refuses(platform("tests/xml/samples/swapped_gateways.xml"), "swapped_gateways.xml:8: ")
        self.assert_refuses(platform(EVERYTHING, "--from", "desk"), "both --from and --to")
        self.assert_refuses(platform(EVERYTHING, "--from", "desk", "--to", "latpop"), "did you mean 'laptop'?")
        path = self.write("typo.xml", '<platform><config>\n<prop id="smpi/host-sped" value="1Gf"/></config>'
                                      '<cluster id="c" radical="0" speed="1Gf" bw="1GBps" lat="0"/></platform>')
        self.assert_refuses(platform(path), "typo.xml:2: ")


if __name__ == "__main__":
    unittest.main()
