"""Builds OpenSHMEM programs with the installed wrappers, and runs them."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

FOLDER = Path(tempfile.mkdtemp())


def build(source, *flags, compiler="smpisim-cc"):
    subprocess.run([compiler, "-Wall", "-Wextra", "-Werror", *flags, source, "-o", FOLDER / "program"], check=True)


def build_main(body, **options):
    (FOLDER / "main.c").write_text(f"#include <mpi.h>\n#include <mpp/shmem.h>\nint main(void) {{ {body} }}\n")
    build(FOLDER / "main.c", **options)


def run(pes):
    return subprocess.run(["smpisim", "run", "-np", str(pes), FOLDER / "program"], capture_output=True, text=True)


class Programs(unittest.TestCase):
    def test_every_family_of_calls_gives_its_results(self):
        build("tests/shmem/calls.c", "-std=c11", "-pedantic", "-O1")
        for pes in (4, 7):
            result = run(pes)
            self.assertEqual((result.returncode, result.stdout), (0, "all hold\n"), result.stderr)
            self.assertNotIn("Finalize", result.stderr)

    def test_the_example_counts_every_sample(self):
        build(Path(os.environ["SMPISIM_PREFIX"], "share/smpisim/examples/histogram_shmem.c"))
        self.assertIn("8000 samples", run(8).stdout)

    def test_it_mixes_with_mpi_in_cpp(self):
        build_main("""static int sum; int one = 1;
            MPI_Init(0, 0); shmem_init();
            MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); shmem_barrier_all();
            sum = shmem_int_g(&sum, 0); shmem_finalize(); MPI_Finalize(); return sum - 3;""", compiler="smpisim-c++")
        self.assertEqual(run(3).returncode, 0)

    def test_misuse_names_the_rank_the_call_and_the_line(self):
        cases = [
            ("int own = 0; shmem_init(); shmem_int_inc(&own, 1);", 2,
             r"rank \d: shmem_int_inc \(.*main.c:3\): the address is not symmetric"),
            ("shmem_quiet();", 2, "before shmem_init"),
            ("static int flag; shmem_init(); shmem_int_wait(&flag, 0);", 3, r"in shmem_wait_until \(.*main.c:3\)"),
            ("shmem_init(); if (shmem_my_pe() == 1) shmem_global_exit(5);", 5, "shmem_global_exit"),
        ]
        for body, status, message in cases:
            with self.subTest(body):
                build_main(body)
                result = run(2)
                self.assertEqual(result.returncode, status)
                self.assertRegex(result.stderr, message)


if __name__ == "__main__":
    unittest.main()
