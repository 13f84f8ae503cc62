"""Replays small traces and holds every rank's finish time to a reference.

The times of cases/p2p and cases/collectives were measured with SimGrid 3.32. On cases/quirks SimGrid departs from
its own model, and the times are those of the exact max-min allocation. They were measured with SimGrid's
network/optim:Full, which leaves no rate stale, but for q3's, which were computed.
"""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

CASES = Path(__file__).parent / "cases"
TOLERANCE_SECONDS = 5e-9  # both simulators merge events that are under 1 ns apart, so ties move a time by a few


def finish_times(case, trace, *flags):
    command = ["smpisim", "replay", "--cfg=smpisim/defaults:simgrid",
               "-platform", case / "platform.xml", "-hostfile", case / "hostfile",
               *(case / "options").read_text().split(), *flags, "--json", "/dev/stdout", trace]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)["finish_times"]


class Conformance(unittest.TestCase):
    def setUp(self):
        self.cases = sorted(CASES.glob("*/*"))
        self.assertEqual(len(self.cases), 89)

    def test_every_rank_finishes_at_the_reference_time(self):
        for case in self.cases:
            with self.subTest(case.name):
                lines = (case / "expected.txt").read_text().splitlines()
                expected = [float(line.split()[2]) for line in lines if line.startswith("rank ")]
                times = finish_times(case, case / "program.txt")
                self.assertEqual(len(times), len(expected))
                for rank, (time, wanted) in enumerate(zip(times, expected)):
                    self.assertAlmostEqual(time, wanted, delta=TOLERANCE_SECONDS, msg=f"rank {rank}")

    def test_a_recording_of_each_replay_replays_to_the_same_times(self):
        for case in self.cases:
            with self.subTest(case.name), tempfile.TemporaryDirectory() as folder:
                recording = Path(folder, "recording")
                live = finish_times(case, case / "program.txt", "-trace-ti", "-trace-file", recording)
                self.assertEqual(finish_times(case, recording), live)


if __name__ == "__main__":
    unittest.main()
