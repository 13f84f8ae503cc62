"""Header-only, any number of translation units may include the library: none defines a symbol that would clash."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path


class EveryHeader(unittest.TestCase):
    def test_all_of_them_compile_together_and_define_only_what_is_inline(self):
        source = "".join(f'#include "{path.relative_to("include")}"\n' for path in Path("include").rglob("*.hpp"))
        unit = Path(self.enterContext(tempfile.TemporaryDirectory()), "unit.o")
        command = ["g++", "-std=c++20", "-Og", "-Wall", "-Wextra", "-Werror", "-DFMT_HEADER_ONLY", "-Iinclude", "-c"]
        subprocess.run([*command, "-o", unit, "-xc++", "-"], input=source + "int own;\n", text=True, check=True)
        symbols = subprocess.run(["nm", "-C", unit], capture_output=True, text=True, check=True).stdout
        self.assertEqual(re.findall(r"^\w+ [BDRT] (.*)", symbols, re.MULTILINE), ["own"])


if __name__ == "__main__":
    unittest.main()
