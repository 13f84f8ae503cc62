"""mpi.h as a whole: its dialects, its symbols, the manual's table of it, and the messages of fatal errors."""
import os
import re
import unittest
from pathlib import Path

from tests.runtime.harness import RunTest, build, line_of

MISTAKES = str(Path(__file__).resolve().parent / "mistakes.c")
HEADERS = Path(os.environ["SMPISIM_PREFIX"]) / "lib/smpisim/include"


def declared(macro):
    text = "".join(header.read_text() for header in HEADERS.glob("smpisim_mpi_*.h"))
    return set(re.findall(rf"^SMPISIM_(?:{macro})\((?:\w+, )?(MPI_\w+),", text, re.MULTILINE))


SIMULATED = declared("CALL|RETURNS")
UNSIMULATED = declared("UNSIMULATED")


class Interface(RunTest):
    def test_the_manual_lists_each_function_once_and_on_the_right_side(self):
        page = Path("docs/mpi-functions.md").read_text()
        sections = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", page, re.MULTILINE | re.DOTALL))
        for title, functions in ("Simulated", SIMULATED), ("Not simulated", UNSIMULATED):
            rows = "".join(re.findall(r"^\|.*", sections[title], re.MULTILINE))
            self.assertEqual(sorted("MPI_" + name for name in re.findall(r"`(\w+)`", rows)), sorted(functions))
            self.assertIn(f"{len(functions)} functions", sections[title])

    def test_each_function_links_under_both_names_in_old_and_new_dialects(self):
        names = [prefix + name for name in SIMULATED | UNSIMULATED for prefix in ("", "P")]
        self.assertGreater(len(names), 800)
        table = "".join(f"(Any){name},\n" for name in names)
        source = (f"#include <mpi.h>\ntypedef void (*Any)(void);\nAny all[] = {{{table}0}};\n"
                  "MPI_Comm comm = MPI_COMM_WORLD;\nint main(void) { return comm == MPI_COMM_NULL; }\n")
        for wrapper, file, dialect in ("cc", "all.c", "c89"), ("c++", "all.cpp", "c++98"), ("c++", "all.cpp", "c++20"):
            self.expect(f"smpisim-{wrapper}", f"-std={dialect}", "-pedantic", "-Wall", "-Wextra", "-Werror",
                        self.write(file, source))


class Mistakes(RunTest):
    def check(self, mistake, call, complaint, status=2):
        result = self.simulate(2, build(MISTAKES), mistake, status=status)
        line = Path(line_of(MISTAKES, f'"{mistake}"')).name
        self.assertRegex(result.stderr, rf"rank \d: {call} \(\S*{line}\){re.escape(complaint)}")
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_a_bad_argument_names_the_rank_the_call_the_line_and_itself(self):
        self.assertIn("rank 1: ", self.check("count", "MPI_Send", ": count is -3, which is negative [MPI_ERR_COUNT]"))
        self.check("rank", "MPI_Isend", ": destination 2 is not a rank of this communicator of 2 [MPI_ERR_RANK]")
        self.check("type", "MPI_Sendrecv", ": recvtype has not been committed [MPI_ERR_TYPE]")
        self.check("comm", "MPI_Barrier", ": comm is MPI_COMM_NULL [MPI_ERR_COMM]")
        self.check("op", "MPI_Allreduce", ": op (bor) is not defined on MPI_FLOAT [MPI_ERR_OP]")
        self.assertIn("[MPI_ERR_TRUNCATE]", self.check("truncate", "MPI_Recv", ": a receive of 4 bytes from rank 0"))

    def test_a_call_at_the_wrong_time_ends_the_run(self):
        self.check("early", "MPI_Comm_rank", " was called before MPI_Init")
        self.check("again", "MPI_Init", " was called when MPI was already initialised")
        self.check("late", "MPI_Barrier", " was called after MPI_Finalize")

    def test_abort_gives_its_code_and_never_reads_as_success(self):
        self.check("abort", "MPI_Abort", " ended the run with code 7", status=7)
        self.check("abort256", "MPI_Abort", " ended the run with code 256", status=1)

    def test_errors_can_be_returned_from_the_start_but_a_file_still_ends_the_run(self):
        returning = ["--cfg=smpi/errors-are-fatal:no", build(MISTAKES)]
        self.assertEqual(self.simulate(2, *returning, "count").stdout, "returned 2\n")
        stopped = self.simulate(2, *returning, "file", status=2)
        self.assertRegex(stopped.stderr, r"MPI_File_open \(.*\) is not simulated")


if __name__ == "__main__":
    unittest.main()
