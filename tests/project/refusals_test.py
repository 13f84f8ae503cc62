"""Mistakes that must not compile."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

RANK = '#include "smpisim/mpi/rank.hpp"\nsmpisim::Task<> program(smpisim::Rank& self) { %s; co_return; }\n'


def complaints(source, headers="include"):
    command = ["g++", "-std=c++20", "-Wall", "-Werror", "-DSMPISIM_PRECOMPILED", f"-I{headers}", "-fsyntax-only"]
    result = subprocess.run([*command, "-xc++", "-"], input=source, capture_output=True, text=True)
    return result.stderr if result.returncode != 0 else ""


class Refusals(unittest.TestCase):
    def test_a_forgotten_co_await(self):
        self.assertEqual(complaints(RANK % "co_await self.world().barrier()"), "")
        self.assertIn("write co_await", complaints(RANK % "self.world().barrier()"))

    def test_a_call_without_the_details_that_its_row_names(self):
        call = "co_await smpisim::detail::endpoint_of(self).boundary().call(smpisim::Call{smpisim::calls::sleep, {}}, "
        self.assertEqual(complaints(RANK % (call + "smpisim::nothing(), {1.5})")), "")
        self.assertIn("no matching function", complaints(RANK % (call + "smpisim::nothing())")))

    def test_a_kind_of_call_that_traces_have_no_line_for(self):
        headers = shutil.copytree("include", Path(self.enterContext(tempfile.TemporaryDirectory()), "include"))
        kinds = headers / "smpisim/call/call_type.hpp"
        text = kinds.read_text().replace("barrier, bcast,", "barrier, shuffle, bcast,")
        kinds.unlink()
        kinds.write_text(text)
        self.assertRegex(complaints('#include "smpisim/replay/format/fields.hpp"\n', headers), "shuffle. not handled")


if __name__ == "__main__":
    unittest.main()
