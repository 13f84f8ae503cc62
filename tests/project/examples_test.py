"""Runs every program of examples/ as its reader would."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path


def output_of(name, *arguments):
    return subprocess.run([f"examples/{name}", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


class Examples(unittest.TestCase):
    def test_each_runs_without_arguments_and_prints_a_finite_result(self):
        names = [source.stem for source in Path("examples").glob("*.cpp")]
        self.assertIn("ping_pong", names)
        for name in names:
            with self.subTest(name):
                output = output_of(name)
                self.assertRegex(output, r"[1-9]")
                self.assertNotRegex(output, r"\b(nan|inf)\b")

    def test_cpi_finds_pi(self):
        self.assertIn("3.14159", output_of("cpi"))

    def test_the_demo_predicts_from_its_platform_file(self):
        cluster = Path("examples/cluster.xml")
        distant = Path(tempfile.gettempdir(), "distant.xml")
        distant.write_text(re.sub(r'(\blat|latency)="[^"]*"', r'\1="1s"', cluster.read_text()))
        self.assertNotEqual(output_of("ping_pong", cluster), output_of("ping_pong", distant))


if __name__ == "__main__":
    unittest.main()
