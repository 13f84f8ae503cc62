"""Ranks land where mpirun and srun would put them."""

import re
import unittest

from tests.cli.harness import FolderTest

SIMGRID = "--cfg=smpisim/defaults:simgrid"
# Hosts a, b and c have 3, 1 and 2 cores.
PLATFORM = '<platform version="4.1"><zone id="z" routing="Full">{}</zone></platform>'.format(
    "".join(f'<host id="{name}" speed="1Gf" core="{cores}"/>' for name, cores in zip("abc", (3, 1, 2))))
PROGRAM = """#include <mpi.h>
#include <stdio.h>
int main(void) {
  char name[MPI_MAX_PROCESSOR_NAME];
  int rank, length;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Get_processor_name(name, &length);
  printf("%d %s\\n", rank, name);
  smpi_execute_flops(1e9);
  return MPI_Finalize();
}
"""


class Placement(FolderTest):
    def setUp(self):
        super().setUp()
        self.write("p.xml", PLATFORM)
        self.write("hosts", "c:2\na\nc\n")
        self.write("where.c", PROGRAM)
        self.command("smpisim-cc", "where.c", "-o", "where")

    def hosts(self, flags, platform=("-platform", "p.xml")):
        run = self.smpisim("run", "-map", *platform, *flags.split(), "./where")
        lines = sorted((int(rank), name) for rank, name in map(str.split, run.stdout.splitlines()))
        names = [name for _, name in lines]
        self.assertEqual(re.findall(r"\] -> (\S+)", run.stderr), names)
        return "".join(names)

    def test_each_rule_with_and_without_a_hostfile(self):
        for flags, expected in [
            ("-np 8", "aaabccaa"),
            ("", "aaabcc"),
            ("-np 5 --map-by core", "aaabc"),
            ("-np 8 --map-by node", "abcacaab"),
            ("-np 7 -ppn 2", "aabbcca"),
            ("-ppn 2", "aabbcc"),
            ("-np 3 --ntasks-per-node=2", "aab"),
            ("-np 3 --map-by ppr:1:node", "abc"),
            ("-np 5 -ppn 2 --map-by node", "abcab"),
            (f"-np 5 {SIMGRID}", "abcab"),
            (SIMGRID, "abc"),
            (f"-np 5 {SIMGRID} --map-by slot", "aaabc"),
            ("-np 5 -hostfile hosts", "ccacc"),
            ("-np 5 -hostfile hosts --map-by slot", "cccac"),
            ("-hostfile hosts --map-by node", "cacc"),
            ("-hostfile hosts -ppn 2", "ccaa"),
        ]:
            with self.subTest(flags):
                self.assertEqual(self.hosts(flags), expected)

    def test_the_built_in_hosts_get_a_core_for_each_rank(self):
        self.assertEqual(self.hosts("-np 3 -ppn 2", platform=()), "node-0node-0node-1")
        results = self.results("run", "-np", "3", "-ppn", "2", "--cfg=smpi/simulate-computation:no", "./where")
        self.assertAlmostEqual(results["makespan"], 0.1)

    def test_replay_compare_and_sweep_place_alike(self):
        flags = ["-platform", "p.xml", "--cfg=smpi/simulate-computation:no"]
        self.write("trace", "".join(f"{rank} compute 1e9\n" for rank in range(4)))
        for rule, seconds in (([], 1), (["-ppn", "2"], 2)):  # two ranks then share b's core
            self.assertAlmostEqual(self.results("replay", *flags[:2], *rule, "trace")["makespan"], seconds)
            compared = self.results("compare", "-np", "4", *flags[:2], *rule, "--scale", "speed=2", "-replay", "trace")
            self.assertAlmostEqual(compared["makespan"], seconds)
            self.smpisim("sweep", "-np", "4", *flags, *rule, "./where")
            self.assertAlmostEqual(float(re.search(r'"makespan": (\S+),', self.read("sweep/sweep.json"))[1]), seconds)

    def test_what_cannot_be_placed_is_refused(self):
        for flags, message in [
            ("-np 7 --ntasks-per-node 2", "7 ranks do not fit on 3 hosts with 2 on each"),
            ("-np 3 -hostfile hosts --map-by ppr:1:node", "3 ranks do not fit on 2 hosts"),
            ("-ppn 0", "'0' is not a whole number"),
            ("-ppn 2000000000", "cannot launch 6000000000"),
            ("--map-by socket", "'socket' is not core, slot, node or ppr:N:node"),
            ("--map-by ppr:2:socket", "is not core, slot"),
        ]:
            self.assertIn(message, self.refusal("run", "-platform", "p.xml", *flags.split(), "./where"))


if __name__ == "__main__":
    unittest.main()
