"""Gives the traces of the examples, under the combinations of tracing options, to the programs that read them."""

import collections
import hashlib
import itertools
import json
import os
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DRIVER = os.environ.get("TRACED_PROGRAMS", "tests/trace/traced_programs")
EXAMPLES = sorted(source.stem for source in Path("examples").glob("*.cpp"))
# These change the events of a run. The others change only how the platform is declared and how containers end.
EVENT_OPTIONS = [
    "tracing/smpi/computing:yes",
    "tracing/smpi/sleeping:yes",
    "tracing/smpi/internals:yes",
    "tracing/smpi/display-sizes:yes",
    "smpi/trace-call-location:yes",
    "tracing/smpi/group:yes",
    "tracing/uncategorized:yes",
]
PLATFORM_OPTIONS = [
    "tracing/platform:yes",
    "tracing/platform/topology:no",
    "tracing/disable_link:yes",
    "tracing/disable_power:yes",
    "tracing/disable-destroy:yes",
]
CHROME = "tracing/smpi/format:Chrome"


def subsets(options):
    return [list(chosen) for count in range(len(options) + 1) for chosen in itertools.combinations(options, count)]


def traces(program, option_lists):
    """Yields (options, text), but only once for lists of options that give the same text."""
    seen = set()
    for first in range(0, len(option_lists), 128):
        batch = option_lists[first:first + 128]
        with tempfile.TemporaryDirectory() as folder:
            words = [word for i, options in enumerate(batch) for word in (f"{folder}/{i}", ",".join(options))]
            subprocess.run([DRIVER, program, *words], check=True, stdout=subprocess.DEVNULL)
            for i, options in enumerate(batch):
                text = Path(folder, str(i)).read_bytes()
                if (digest := hashlib.sha1(text).digest()) not in seen:
                    seen.add(digest)
                    yield options, text


def traces_of_c_program(source, option_lists):
    with tempfile.TemporaryDirectory() as folder:
        program, trace = Path(folder, "program"), Path(folder, "trace")
        subprocess.run(["smpisim-cc", "-O2", source, "-o", program, "-lm"], check=True)
        for options in option_lists:
            flags = ["-np", "3", "-trace", "-trace-file", trace, *(f"--cfg={option}" for option in options)]
            subprocess.run(["smpisim", "run", *flags, program], check=True, capture_output=True)
            yield options, trace.read_bytes()


def pj_dump(text):
    return subprocess.run(["pj_dump"], input=text, capture_output=True)


class Paje(unittest.TestCase):
    def check_all(self, program, option_lists, write=traces):
        def complaint(trace):
            options, text = trace
            result = pj_dump(text)
            if result.returncode != 0 or result.stderr or b"\nState, rank-0, " not in result.stdout:
                return f"{program} {options}: {result.stderr[-300:]!r} {result.stdout[-300:]!r}"
            drawn = text.count(b"\n15 ")
            return None if result.stdout.count(b"\nLink, ") == drawn else f"{program} {options}: not {drawn} links"

        with ThreadPoolExecutor(2) as pool:
            self.assertEqual([text for text in pool.map(complaint, write(program, option_lists)) if text][:3], [])

    def test_every_family_of_calls_under_every_combination_of_all_options(self):
        self.check_all("every_family", subsets(EVENT_OPTIONS + PLATFORM_OPTIONS))

    def test_every_example_and_a_deadlock_under_every_combination_of_events(self):
        self.assertIn("ping_pong", EXAMPLES)
        declarations = [EVENT_OPTIONS + [option] for option in PLATFORM_OPTIONS] + [PLATFORM_OPTIONS]
        for program in EXAMPLES + ["loose_ends"]:
            with self.subTest(program):
                self.check_all(program, subsets(EVENT_OPTIONS) + declarations)
        for source in Path("examples").glob("*.c"):
            with self.subTest(source.name):
                self.check_all(source, subsets(EVENT_OPTIONS) + declarations, traces_of_c_program)

    def test_the_reader_refuses_a_message_without_an_end(self):
        [(_, text)] = traces("every_family", [[]])
        lines = text.splitlines(keepends=True)
        lines.remove(next(line for line in lines if line.startswith(b"16 ")))
        self.assertNotEqual(pj_dump(b"".join(lines)).returncode, 0)

    def test_times_never_go_back_and_every_kind_of_state_is_there(self):
        [(_, text)] = traces("every_family", [EVENT_OPTIONS])
        events = [line.split() for line in text.decode().splitlines() if line[0] not in "#%"]
        times = [float(event[1]) for event in events if int(event[0]) >= 6]
        self.assertEqual(times, sorted(times))
        states = {event[3] for event in events if event[0] == "5"}
        self.assertLessEqual({"PMPI_Put", "PMPI_Win_lock", "PMPI_Ibcast", "computing", "sleeping", "migration"}, states)


class Chrome(unittest.TestCase):
    def check(self, text):
        events = json.loads(text)["traceEvents"]
        depths = collections.Counter()
        flows = collections.defaultdict(str)
        timed = [event for event in events if event["ph"] != "M"]
        self.assertEqual([event["ts"] for event in timed], sorted(event["ts"] for event in timed))
        for event in timed:
            track = (event["pid"], event.get("tid"))
            if event["ph"] in "Esf":
                self.assertGreater(depths[track], 0, "Perfetto drops what lies in no slice")
            depths[track] += {"B": 1, "E": -1}.get(event["ph"], 0)
            if event["ph"] in "sf":
                flows[event["id"]] += event["ph"]
        self.assertEqual(set(depths.values()), {0})
        self.assertLessEqual(set(flows.values()), {"sf"})
        return events

    def test_slices_nest_and_flows_pair_up(self):
        for program in ["every_family", "loose_ends"]:
            for options, text in traces(program, [[CHROME, *options] for options in subsets(EVENT_OPTIONS)]):
                with self.subTest(program=program, options=options):
                    self.assertIn("s", {event["ph"] for event in self.check(text)})

    def test_it_shows_what_the_paje_trace_shows(self):
        [(_, paje), (_, chrome)] = traces("every_family", [EVENT_OPTIONS, [CHROME, *EVENT_OPTIONS]])
        events = self.check(chrome)
        ends = [float(line.split()[1]) for line in paje.splitlines() if line.startswith(b"16 ") and b"PTP" in line]
        flow_ends = [event["ts"] / 1e6 for event in events if event["ph"] == "f"]
        self.assertEqual(len(ends), len(flow_ends))
        for end, flow_end in zip(ends, flow_ends):
            self.assertAlmostEqual(end, flow_end, delta=1.1e-9)
        counters = {name for event in events if event["ph"] == "C" for name in event["args"]}
        self.assertEqual(counters, {"PAPI_FP_OPS", "bytes/s", "flops/s"})


if __name__ == "__main__":
    unittest.main()
