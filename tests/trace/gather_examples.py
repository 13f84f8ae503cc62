"""Prints one source file that holds all the given examples, each with its main renamed and its simulations traced."""

import re
import sys
from pathlib import Path


def main(paths: list[Path]) -> None:
    include = re.compile(r"^#include .*\n", re.MULTILINE)
    sources = {path.stem: path.read_text(encoding="utf-8") for path in paths}
    print(*sorted({line for text in sources.values() for line in include.findall(text)}), sep="")
    print('#include "tests/trace/traced_programs.hpp"\n#define Simulation TracedSimulation')
    for name, text in sources.items():
        # Only a real main may end without a return.
        body, count = re.subn(r"^int main(\(.*?)^}", r"int run\1return 0;\n}", include.sub("", text), flags=re.M | re.S)
        if count != 1:
            sys.exit(f"{name} has no main")
        print(f"namespace example_{name} {{\n{body}}}")
        print(f'const bool added_{name} = traced::add_example("{name}", example_{name}::run);')
    print("int main(int argc, char** argv) { return traced::run_named({argv + 1, argv + argc}); }")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
