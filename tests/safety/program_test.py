"""What a program and its libraries write is not lost, and what they release is released."""

import json
import os
import unittest
from pathlib import Path

from tests.cli.harness import FolderTest

PROGRAMS = Path("tests/safety/programs").resolve()
RUN = ["run", "-np", "2", "--cfg=smpi/simulate-computation:no"]


class ExitHandlers(FolderTest):
    def build(self, *compiler, flags=()):
        self.command(*compiler, "-shared", "-fPIC", PROGRAMS / "journal.cpp", "-o", "journal.so")
        self.command("smpisim-cc", *flags, PROGRAMS / "journalist.c", "-o", "app")

    def assert_ends(self, way, journal, **more):
        printed = self.smpisim(*RUN, "./app", way, **more).stdout.splitlines()
        self.assertEqual(self.read("journal.txt"), journal)
        self.assertEqual(sorted(printed), ["destructor", "rank 0 ends", "rank 1 ends"])

    def test_those_of_a_shared_library_run_once_after_all_ranks(self):
        self.build("c++")
        self.assert_ends("well", "0\n1\natexit\n")
        # Loaded at the start and yet shared, as a library of the system is.
        self.assert_ends("well", "0\n1\natexit\n", env={**os.environ, "LD_PRELOAD": "./journal.so"})

    def test_they_run_when_a_rank_fails(self):
        self.build("c++")
        self.smpisim(*RUN, "./app", "fail", status=7)
        self.assertEqual(self.read("journal.txt"), "0\n1\natexit\n")

    def test_they_may_call_mpi(self):
        self.build("smpisim-c++", "-DCALLS_MPI")
        self.assert_ends("well", "0\n1\nfinalised 1\natexit\n")
        self.assert_ends("dlclose", "0\n1\nfinalised 0\natexit\n")

    def test_a_leak_checker_does_not_blame_the_program_for_the_simulator(self):
        self.build("c++", flags=["-fsanitize=address"])
        self.assert_ends("well", "0\n1\natexit\n")


class FullDisk(FolderTest):
    def setUp(self):
        super().setUp()
        self.command("smpisim-cc", PROGRAMS / "printer.c", "-o", "app")

    def shell(self, line, status=2):
        return self.command("sh", "-c", f"smpisim {line}", status=status).stderr

    def test_the_program_is_told(self):
        for ranks in (1, 2):
            for call in ("fflush", "fclose"):
                self.assertEqual(self.shell(f"run -np {ranks} ./app {call} >/dev/full").count(f"{call} failed"), ranks)
                self.assertNotIn("failed", self.shell(f"run -np {ranks} ./app {call}", status=0))

    def test_the_run_fails_even_if_the_program_never_asks(self):
        for way in ("unchecked", "unfinished"):
            self.assertIn("standard output: No space left", self.shell(f"run -np 2 ./app {way} >/dev/full"))
        self.assertIn("redirected output: No space left", self.shell("run -np 2 ./app freopen"))
        self.assertIn("left open: No space left", self.shell("run -np 2 ./app left-open"))

    def test_a_lost_summary_is_a_failure_unless_it_was_not_wanted(self):
        self.write("t", "0 compute 1\n")
        for line in ("run -np 2 ./app unchecked", "replay t"):
            self.shell(f"{line} 2>/dev/full")
            self.shell(f"{line} 2>&-", status=0)

    def test_what_is_printed_to_a_closed_stream_stays_out_of_the_outputs(self):
        self.shell("run -np 2 --json r.json ./app unchecked >&-", status=0)
        self.assertEqual(json.loads(self.read("r.json"))["ranks"], 2)


class SharedAllocations(FolderTest):
    def test_either_call_releases_either_kind_of_block(self):
        for flags in ([], ["-O2", "-fno-plt", "-Wl,-z,now"]):
            self.command("smpisim-c++", *flags, PROGRAMS / "allocations.cpp", "-o", "app")
            self.assertEqual(self.smpisim("run", "-np", "3", "./app").stdout, "released\n" * 3)
            self.assertEqual(self.command("./app").stdout, "released\n")
        self.assertRegex(self.refusal(*RUN, "./app", "realloc"), r"realloc \(allocations.cpp:\d+\).*SMPI_SHARED_MALLOC")


if __name__ == "__main__":
    unittest.main()
