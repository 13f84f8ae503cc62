"""papi.h, SMPI's own interfaces and the options of measurement, through the installed commands."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path("tests/interfaces")
WORK = Path(tempfile.mkdtemp())
OWN_PAPI = Path(os.environ["SMPISIM_PREFIX"], "lib/smpisim/include/papi.h")
DECLARED = "--cfg=smpi/simulate-computation:no"


def build(source, name, *flags, compiler="smpisim-cc"):
    subprocess.run([compiler, "-Wall", "-Wextra", "-Wshadow", "-Werror", "-o", WORK / name, *flags, source], check=True)


def run(ranks, *words, status=0, env=None):
    command = ["smpisim", "run", "-np", str(ranks), "--json", "out.json", *words]
    result = subprocess.run(command, cwd=WORK, capture_output=True, text=True, env=env)
    assert result.returncode == status, f"status {result.returncode}\n{result.stdout}{result.stderr}"
    return result


def last_json():
    return json.loads((WORK / "out.json").read_text())


class Papi(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        build("examples/cpi_papi.c", "cpi", "-O2", "-lpapi")
        build(HERE / "papi_program.c", "papi", "-Wl,--no-as-needed", "-lsde")

    def test_each_rank_reads_its_own_exact_counts(self):
        for charging in ([], [DECLARED]):
            result = run(2, *charging, "./papi")
            self.assertIn("cannot count NO_SUCH_EVENT", result.stderr)
            self.assertEqual(last_json()["counters"]["sde:::program::work"], [63 + 7, 126 + 7])

    def test_counted_charging_from_the_command_line(self):
        run(2, "--cfg=smpi/flops-per-event:sde:::program::work=1e10", "./papi")
        for finish, work in zip(last_json()["finish_times"], [70, 133]):
            self.assertAlmostEqual(finish, 1000 + work, delta=0.01)

    def test_cpi_even_if_linked_with_the_real_library(self):
        build("examples/cpi_papi.c", "cpi_real", "-Wl,--no-as-needed", "-l:libpapi.so")
        for program in ("./cpi", "./cpi_real"):
            output = run(4, program, "100000").stdout
            self.assertIn("pi is about 3.14159", output)
            self.assertRegex(output, r"rank 3: \d+ us, ETH0_TX_PACKETS 1, ETH0_RX_PACKETS 1")

    def test_a_configure_script_finds_the_functions_without_the_header(self):
        (WORK / "probe.c").write_text("char PAPI_library_init();\nint main(void) { return PAPI_library_init(); }\n")
        build(WORK / "probe.c", "probe", "-lpapi")

    def test_constants_have_the_values_of_the_real_header(self):
        text = OWN_PAPI.read_text()
        names = re.findall(r"#define (PAPI_\w+) ", text) + ["PAPI_" + name for name in re.findall(r"F\((\w+)\)", text)]
        names = [name for name in names if not name.startswith("PAPI_VER") or name.startswith("PAPI_VERB")]
        self.assertGreater(len(names), 150)
        lines = "".join(f'printf("{name} %d\\n", (int){name});' for name in names if name != "PAPI_EMULPASS")
        outputs = []
        for header in (f'"{OWN_PAPI}"', "<papi.h>"):
            (WORK / "constants.c").write_text(f"#include {header}\n#include <stdio.h>\nint main(void) {{ {lines} }}\n")
            build(WORK / "constants.c", "constants", compiler="cc")
            outputs.append(subprocess.check_output([WORK / "constants"], text=True).splitlines())
        self.assertEqual(*outputs)


class Smpi(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        build(HERE / "smpi_program.c", "smpi", "-O1")

    def test_declared_computation(self):
        run(1, DECLARED, "--cfg=smpi/host-speed:20Gf", "./smpi", "declare")

    def test_sampling_in_c_and_cpp(self):
        build(HERE / "smpi_program.c", "smpi_cpp", "-Wno-error=deprecated", "-xc++", compiler="smpisim-c++")
        run(3, "./smpi", "sample")
        run(3, DECLARED, "./smpi_cpp", "sample")

    def test_a_call_in_a_sampled_block_is_an_error(self):
        result = subprocess.run(["smpisim", "run", "-np", "2", WORK / "smpi", "call-in-sample"], capture_output=True)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr.decode(), r"no MPI call .* inside the sampled block at \S*program.c:200")

    def test_shared_allocations_take_little_memory(self):
        command = ["smpisim", "run", "-quiet", "-np", "1024", WORK / "smpi", "share"]
        _, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, command[0], list(map(str, command))), 0)
        self.assertEqual(status, 0)
        self.assertLess(usage.ru_maxrss, 2**20)

    def test_a_bad_free_is_named(self):
        self.assertRegex(run(1, "./smpi", "bad-free", status=2).stderr, "rank 0: SMPI_SHARED_FREE: .* is not a shared")

    def test_a_speed_up_applies_between_its_lines_alone(self):
        (WORK / "slow.csv").write_text("key,ratio\nsmpi_program.c:100:smpi_program.c:102,1e-9\na.c:1:a.c:2,3\n")
        result = run(1, "--cfg=smpi/comp-adjustment-file:slow.csv", "./smpi", "time")
        slowed, unmeasured = map(float, result.stdout.split())
        self.assertGreater(slowed, 1000)
        self.assertLess(unmeasured, 20 * slowed * 1e-9)
        self.assertIn("slow.csv:3: no computation", result.stderr)

    def test_a_speed_up_applies_in_a_replay(self):
        (WORK / "fast.csv").write_text('"start:stop","ratio"\n"a.c:10:a.c:20",4\n')
        actions = ["init", "location x/a.c 10", "location a.c 20", "compute 1e10", "sleep 1", "finalize"]
        (WORK / "trace.txt").write_text("".join(f"0 {action}\n" for action in actions))
        command = ["smpisim", "replay", "--cfg=smpi/comp-adjustment-file:fast.csv", "--json", "out.json", "trace.txt"]
        subprocess.run(command, cwd=WORK, check=True, capture_output=True)
        self.assertEqual(last_json()["makespan"], 0.5)

    def test_bad_files_and_events_are_refused(self):
        (WORK / "bad.csv").write_text("key,ratio\na.c:1:a.c:2,fast\n")
        for option, message in [
            ("comp-adjustment-file:bad.csv", "bad.csv:2: "),
            ("papi-events:default:PAPI_NO_SUCH", "cannot count PAPI_NO_SUCH: "),
            ("papi-events:PAPI_TOT_CYC", "expected default:EVENT"),
        ]:
            self.assertIn(message, run(1, f"--cfg=smpi/{option}", "./smpi", "nothing", status=2).stderr)

    def test_libpapi_is_loaded_only_for_its_own_events(self):
        traced = {**os.environ, "LD_DEBUG": "files"}
        result = run(2, "--cfg=smpi/papi-events:default:ETH0_RX_PACKETS", "./smpi", "sample", env=traced)
        self.assertNotIn("libpapi", result.stderr)
        self.assertEqual(last_json()["counters"], {"ETH0_RX_PACKETS": [2, 2]})
        result = run(1, "--cfg=smpi/papi-events:default:PAPI_NO_SUCH", "./smpi", "nothing", status=2, env=traced)
        self.assertIn("libpapi", result.stderr)


if __name__ == "__main__":
    unittest.main()
