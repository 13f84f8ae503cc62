"""What a program is charged and shown by default."""

import os
import re
import time
import unittest
from pathlib import Path

from tests.cli.harness import FolderTest

HERE = Path("tests/defaults").resolve()
DECLARED = "--cfg=smpi/simulate-computation:no"
SIMGRID = "--cfg=smpisim/defaults:simgrid"
CONFLICT = -8


class Measuring(FolderTest):
    def build(self, body, compiler="smpisim-cc", head=""):
        self.write("a.c", f"#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n{head}\n"
                          f"int main(void) {{ MPI_Init(0, 0); {body} return MPI_Finalize(); }}\n")
        self.command(compiler, "a.c", "-o", "a")

    def test_no_burst_is_too_short(self):
        self.build("for (int i = 0; i < 1000; ++i) smpi_execute(2e-7);")
        self.assertAlmostEqual(self.results("run", "-np", "1", DECLARED, "./a")["makespan"], 2e-4)
        self.assertEqual(self.results("run", "-np", "1", DECLARED, SIMGRID, "./a")["makespan"], 0)

    def test_a_sampled_loop_runs_iterations_from_all_of_its_range(self):
        self.build('SMPI_SAMPLE_LOCAL(int i = 0, i < 2004, i += 2, 4, -1) printf("%d ", i);')
        self.assertEqual(self.smpisim("run", "-np", "1", "./a").stdout.split(), ["0", "2", "504", "1504"])
        self.assertEqual(self.smpisim("run", "-np", "1", SIMGRID, "./a").stdout.split(), ["0", "2", "4", "6"])

    def test_allocations_work_while_they_are_followed_for_warming(self):
        self.build("""
            struct alignas(4096) Page { char bytes[4096]; };
            Page* page = new Page[2];
            std::vector<int> many(5000, 3);
            char* text = (char*)realloc(calloc(2000, 1), 900000);
            void *aligned = aligned_alloc(512, 2048), *other = 0;
            int good = !posix_memalign(&other, 256, 4096) && (size_t)other % 256 == 0 && (size_t)aligned % 512 == 0;
            MPI_Barrier(MPI_COMM_WORLD);
            good = good && (size_t)page % 4096 == 0 && many[4999] == 3 && text[1999] == 0;
            try { printf("%p", operator new(-1ul / 4)); } catch (const std::bad_alloc&) { printf("%d\\n", good); }
            delete[] page; free(text); free(aligned); free(other);""", "smpisim-c++", "#include <vector>")
        self.assertEqual(self.smpisim("run", "-np", "3", "./a").stdout.split(), ["1"] * 3)

    def test_warming_survives_memory_that_cannot_be_read(self):
        head = "#include <dlfcn.h>\n#include <errno.h>\n#include <string.h>\n#include <sys/mman.h>"
        for spoil in ("mprotect(block + 8192, 4096, PROT_NONE)", '((void (*)(void*))dlsym(0, "free"))(block)'):
            self.build(f"""
                char* block = memset(aligned_alloc(4096, 1 << 20), 1, 1 << 20);
                MPI_Barrier(MPI_COMM_WORLD);
                {spoil};
                int kept = 1;
                for (int round = 0; round < 8; ++round) {{
                  for (volatile int i = 0; i < 1000000; ++i) continue;
                  errno = 0;
                  MPI_Barrier(MPI_COMM_WORLD);
                  kept &= errno == 0;
                }}
                printf("%d\\n", kept);""", head=head)
            self.assertEqual(self.smpisim("run", "-np", "2", "./a").stdout.split(), ["1"] * 2)

    def test_the_calendar_starts_today_only_in_a_timed_run_and_keeps_nanoseconds(self):
        self.command("smpisim-c++", HERE / "calendar.cpp", "-o", "calendar")

        def date(*flags):
            dates, steps = self.smpisim("run", "-np", "1", *flags, "./calendar").stdout.splitlines()
            self.assertEqual(steps, "7 2000000013 3000000001")
            self.assertEqual(len(set(dates.split())), 1)
            return int(dates.split()[0])

        before = time.time()
        self.assertTrue(before - 2 <= date() <= time.time())
        self.assertEqual(date(DECLARED), 0)
        self.assertEqual(date(SIMGRID), 0)
        self.assertEqual(date(DECLARED, "--cfg=smpisim/calendar-start:1900000000"), 1900000000)


@unittest.skipUnless(os.uname().machine == "x86_64", "steps through x86-64 instructions")
class Counters(FolderTest):
    def setUp(self):
        super().setUp()
        macros = self.command("cc", "-E", "-dM", "-include", "papi.h", "-xc", "/dev/null").stdout
        major, minor = re.search(r"PAPI_VERSION PAPI_VERSION_NUMBER\((\d+), *(\d+)", macros).groups()
        library = f"libpapi.so.{major}.{minor}"
        self.command("cc", "-O1", "-mno-red-zone", "-shared", "-fPIC", HERE / "stepping_papi.c", "-o", library)
        self.command("smpisim-cc", "-O2", HERE / "counting.c", "-o", "counting")

    def numbers(self, ranks, *words, **variables):
        environment = {**os.environ, "LD_LIBRARY_PATH": str(self.folder), **variables}
        run = self.smpisim("run", "-np", str(ranks), DECLARED, "./counting", *words, env=environment)
        return [[int(word) for word in line.split()] for line in run.stdout.splitlines()]

    def test_a_removed_event_frees_its_counter(self):
        self.assertEqual(self.numbers(2, "turns"), [[0] * 15] * 2)

    def test_only_running_sets_and_the_options_hold_counters(self):
        self.assertEqual(self.numbers(1, "crowd"), [[0, 0, CONFLICT, 0, 0, CONFLICT, 0]])
        self.assertEqual(self.numbers(1, "crowd", "--cfg=smpi/papi-events:default:PAPI_TOT_CYC")[0][:2], [0, CONFLICT])

    def test_the_simulators_instructions_are_left_out(self):
        ranks = self.numbers(2, "instructions", COUNT_INSTRUCTIONS="1")
        self.assertEqual(len(ranks), 2)
        for status, clock, reduction, five_hundred in ranks:
            self.assertEqual(status, 0)
            self.assertLess(max(clock, reduction), 50)
            self.assertAlmostEqual(five_hundred, 500, delta=50)


if __name__ == "__main__":
    unittest.main()
