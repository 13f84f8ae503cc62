"""smpisim-cc and smpisim-c++ stand in for mpicc under the usual build systems, and `smpisim run` for mpirun."""
import os
import shutil
import unittest
from pathlib import Path

from tests.runtime.harness import RunTest

COUNT = """#include <mpi.h>
#include <stdio.h>
int total;
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, one = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d ranks", total);
  for (int i = 1; i < argc && rank == 0; ++i) printf(" [%s]", argv[i]);
  return MPI_Finalize();
}
"""

CMAKE = """cmake_minimum_required(VERSION 3.13)
project(count C)
find_package(MPI REQUIRED)
add_executable(count count.c)
target_link_libraries(count MPI::MPI_C)
"""

AUTOCONF = """AC_INIT([count], [1])
AC_PROG_CC
AC_CHECK_FUNC([MPI_Init], [], [AC_MSG_ERROR([no MPI])])
AC_CHECK_FUNC([MPI_No_such_function], [AC_MSG_ERROR([anything links])])
AC_RUN_IFELSE([AC_LANG_PROGRAM([#include <mpi.h>], [MPI_Init(0, 0); return MPI_Finalize();])], [],
              [AC_MSG_ERROR([cannot run])])
AC_RUN_IFELSE([AC_LANG_PROGRAM([], [return 1;])], [AC_MSG_ERROR([anything runs])])
AC_OUTPUT
"""


class Wrappers(RunTest):
    def setUp(self):
        super().setUp()
        self.write("count.c", COUNT)

    def check(self, program):
        self.assertEqual(self.simulate(5, program).stdout, "5 ranks")

    def test_make_compiles_and_links_in_two_steps(self):
        self.write("Makefile", "CFLAGS = -Wall -Werror\nLDLIBS = -lmpi\ncount: count.o\n")
        self.assertEqual(self.expect("make", "CC=smpisim-cc").stderr, "")
        self.check("./count")

    def test_autoconf(self):
        self.write("configure.ac", AUTOCONF)
        self.expect("autoconf")
        self.expect("./configure", "CC=smpisim-cc")

    def test_cmake_finds_an_installation_under_a_path_with_blanks(self):
        prefix = shutil.copytree(os.environ["SMPISIM_PREFIX"], self.folder / "my prefix")
        self.write("CMakeLists.txt", CMAKE)
        self.expect("cmake", "-B", "build", f"-DMPI_C_COMPILER={prefix}/bin/smpisim-cc")
        self.expect("cmake", "--build", "build")
        self.check("build/count")

    def test_a_link_to_the_wrapper_works_and_show_prints_a_working_command(self):
        (self.folder / "mpicxx").symlink_to(Path(os.environ["SMPISIM_PREFIX"]) / "bin/smpisim-c++")
        command = self.expect("./mpicxx", "-show", "count.c", "-o", "a $b").stdout
        self.assertTrue(command.startswith("c++ "), command)
        self.expect("sh", "-c", command)
        self.check("a $b")

    def test_executed_directly_a_program_is_one_rank(self):
        self.expect("smpisim-cc", "count.c")
        self.assertEqual(self.expect("./a.out", "-np", "3").stdout, "1 ranks [-np] [3]")

    def test_arguments_arrive_unchanged_but_for_options(self):
        self.expect("smpisim-cc", "count.c")
        result = self.simulate(2, "-wrapper", "env A=1", "a.out", "a b", "", "--cfg=smpi/wtime:0", "-np")
        self.assertEqual(result.stdout, "2 ranks [a b] [] [-np]")

    def test_what_the_wrapper_did_not_build_is_refused(self):
        self.assertIn("not built for smpisim", self.simulate(2, "true", status=2).stderr)
        self.assertIn("not built for smpisim", self.simulate(2, "count.c", status=2).stderr)
        self.assertIn("No such file", self.simulate(2, "./absent", status=2).stderr)
        self.assertIn("is a script", self.simulate(2, self.write("go.sh", "#!/bin/sh\n"), status=2).stderr)
        self.assertIn("-static", self.expect("smpisim-cc", "-static", "count.c", status=2).stderr)

    def test_a_library_that_was_built_for_another_mpi_is_refused(self):
        self.expect("cc", "-shared", "-fPIC", self.write("other.c", "int other;"), "-o", "libmpi.so.40")
        self.expect("smpisim-cc", "count.c", "-Wl,--no-as-needed", self.folder / "libmpi.so.40", "-Xlinker", "-E")
        self.assertIn("also loads libmpi.so.40", self.simulate(2, "a.out", status=2).stderr)

    def test_variables_at_fixed_addresses_are_refused_rather_than_shared(self):
        command = self.expect("smpisim-cc", "-show", "count.c").stdout
        self.expect("sh", "-c", command.replace(" -pie ", " -no-pie "))
        self.assertIn("not position-independent", self.simulate(2, "a.out", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
