"""Each rank is its own process, as far as it can tell."""
import json
import os
import unittest

from tests.runtime.harness import PROGRAMS, UNTIMED, RunTest, build, cluster, execute


class Variables(RunTest):
    def check(self, ranks, what, *flags):
        self.assertEqual(self.simulate(ranks, build("isolation.c", *flags), what).stdout, "isolated\n")

    def test_variables_and_the_state_of_libc_are_private(self):
        self.check(6, "all")

    def test_with_one_rank(self):
        self.check(1, "all")

    def test_however_the_program_was_linked(self):
        for flags in (["-O2", "-fPIC"], ["-s", "-no-pie"], ["-Wl,-z,pack-relative-relocs"], ["-fuse-ld=gold"]):
            with self.subTest(flags):
                self.check(3, "all", *flags)

    def test_an_array_of_800_megabytes_costs_only_what_is_touched(self):
        self.check(500, "variables", "-DLARGE_COUNT=100000000")

    def test_more_ranks_than_the_system_has_mappings_for(self):
        self.check(20000, "variables", "-DLARGE_COUNT=10000")

    def test_a_lone_static_variable_is_not_mistaken_for_padding(self):
        source = self.write("lone.c", "#include <mpi.h>\nint main(void) { static char calls; return calls++; }")
        for flags in ([], ["-s"], ["-Wl,-x"]):
            self.expect("smpisim-cc", source, "-o", "lone", *flags)
            self.simulate(3, "lone")


class Objects(RunTest):
    def check(self, program):
        lines = self.simulate(4, program).stdout.splitlines()
        for rank, says in enumerate([["says 0.5"], ["says 0.50"], [], ["says 0.5"]]):
            own = [line[2:] for line in lines if line.startswith(f"{rank} ")]
            self.assertEqual(own, says + ["thread_local", "atexit", "static", "global"])
        self.assertEqual(len(lines), 19)

    def test_in_one_executable(self):
        self.check(build("objects.cpp", "-std=c++17", "-O2", PROGRAMS / "library.cpp"))

    def test_with_a_shared_library_that_the_wrapper_never_saw(self):
        self.expect("c++", "-shared", "-fPIC", PROGRAMS / "library.cpp", "-o", "libown.so")
        self.check(build("objects.cpp", "-std=c++17", f"-L{self.folder}", "-lown", f"-Wl,-rpath,{self.folder}"))


class Clocks(RunTest):
    def test_all_clocks_follow_the_platform(self):
        for bandwidth, seconds in (("1MBps", 4), ("100MBps", 0.04)):
            platform = self.write("platform.xml", cluster(bandwidth))
            result = self.simulate(2, "-platform", platform, build("clocks.cpp"))
            self.assertEqual(result.stdout.split(), [f"{seconds:.4f}", f"{seconds + 700:.4f}"])
            self.assertNotIn("warning", result.stderr)

    @unittest.skipUnless(os.uname().machine == "x86_64", "needs rdtsc")
    def test_a_clock_that_cannot_be_simulated_draws_a_warning(self):
        source = self.write("tsc.c", '#include <stdio.h>\nint main(void) { printf("%llu", __builtin_ia32_rdtsc()); }')
        self.expect("smpisim-cc", "-O2", source, "-o", "tsc")
        self.assertIn("cycle counter", self.simulate(1, "tsc").stderr)


class Kernel(RunTest):
    def finish_times(self, ranks, *options):
        self.simulate(ranks, *(f"--cfg={option}" for option in options), "--json", "c.json", build("pattern.c"))
        as_coroutines = self.expect(PROGRAMS.parent / "pattern_as_coroutines", ranks, *options).stdout.split()
        return json.loads((self.folder / "c.json").read_text())["finish_times"], list(map(float, as_coroutines))

    def test_skipping_the_spins_of_c_ranks_moves_no_time_by_more_than_the_precision(self):
        for skipped, polled in zip(*self.finish_times(7, "surf/precision:1e-15"), strict=True):
            self.assertAlmostEqual(skipped, polled, delta=1e-13)

    def test_c_ranks_and_coroutines_take_exactly_the_same_times(self):
        for ranks, model in ((7, "SMPI"), (200, "raw")):
            as_c, as_coroutines = self.finish_times(ranks, "smpisim/defaults:simgrid", f"network/model:{model}")
            self.assertEqual(as_c, as_coroutines)
            self.assertGreater(len(set(as_c)), 1)

    def test_computation_is_timed_by_default(self):
        def predicted(*words):
            self.expect("smpisim", "run", "-np", 2, "--json", "r.json", *words)
            return json.loads((self.folder / "r.json").read_text())["makespan"]

        program = build("scenes.c", "-pthread")
        self.assertGreater(predicted(program, "work"), 1e-3)
        self.assertLess(predicted(UNTIMED, program, "work"), 1e-4)


class Streams(RunTest):
    def test_lines_stay_whole(self):
        result = self.scene(3, "lines", flags=["-quiet"])
        self.assertCountEqual(result.stdout.splitlines(), [f"{r}.0 {r}.1 {r}.2" for r in range(3)])
        self.assertCountEqual(result.stderr.splitlines(), [f"e{r} e{r} e{r}" for r in range(3)])

    def test_a_rank_redirects_or_closes_only_its_own_output(self):
        self.assertCountEqual(self.scene(5, "redirect").stdout.splitlines(), ["from 0", "from 4"])
        self.assertEqual((self.folder / "one.txt").read_text(), "from 1\n")

    def test_only_rank_0_has_input(self):
        lines = self.scene(2, "input", input="11 22\n").stdout.splitlines()
        self.assertCountEqual(lines, ["0 read 11", "0 read 22", "1 read -1", "1 read -1"])


class Stacks(RunTest):
    def test_a_rank_has_the_stack_of_a_process(self):
        limited = ["sh", "-c", 'ulimit -S -s 8192 && exec "$@"', "sh", "smpisim", "run", "-np", "2"]
        program = build("scenes.c", "-pthread")
        self.expect(*limited, program, "deep", 7000)
        self.assertIn("overflowed its stack of 8", execute(*limited, program, "deep", 9000).stderr)
        self.expect(*limited, "--cfg=contexts/stack-size:16384", program, "deep", 9000)


if __name__ == "__main__":
    unittest.main()
