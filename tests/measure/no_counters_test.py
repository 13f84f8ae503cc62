"""The counter policy decides what is linked and what is read."""

import subprocess
import unittest

PLAIN = "tests/measure/no_counters"


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class NoCountersTest(unittest.TestCase):
    def test_links_nothing_of_papi(self):
        self.assertNotIn("papi", output("readelf", "-W", "--syms", "--dynamic", PLAIN).lower())
        self.assertIn("PAPI_read", output("readelf", "-W", "--syms", "examples/cpi"))

    def test_reads_a_clock_only_when_timed(self):
        declared, timed = map(int, output(PLAIN).split())
        self.assertEqual(declared, 0)
        self.assertGreater(timed, 0)


if __name__ == "__main__":
    unittest.main()
