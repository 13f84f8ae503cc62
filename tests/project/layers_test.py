"""Holds the include lines of include/smpisim to the order of dependence in tools/bazel/layers.bzl."""

import graphlib
import re
import runpy
import subprocess
import unittest
from pathlib import Path

TABLE = runpy.run_path("tools/bazel/layers.bzl")  # it is valid Python too
LAYERS, OPT_IN = TABLE["LAYERS"], TABLE["OPT_IN"]
UMBRELLA = "smpisim/smpisim.hpp"
SOURCES = {str(path.relative_to("include")): path.read_text() for path in Path("include").rglob("*") if path.is_file()}
INCLUDES = {name: re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE) for name, text in SOURCES.items()}
SLOW_TO_COMPILE = {"filesystem", "format", "fstream", "iostream", "ranges", "regex"}


def folder_of(header):
    return header.split("/")[1]


def reached_from(start, edges):
    reached, waiting = set(), [start]
    while waiting:
        fresh = set(edges.get(waiting.pop(), [])) - reached
        reached |= fresh
        waiting += fresh
    return reached


class Layers(unittest.TestCase):
    def test_every_folder_has_its_place_in_the_order(self):
        self.assertEqual({folder_of(header) for header in SOURCES if header != UMBRELLA} - set(LAYERS), set())

    def test_a_folder_includes_only_earlier_folders(self):
        faults = []
        for header in set(SOURCES) - {UMBRELLA}:
            allowed = reached_from(folder_of(header), LAYERS) | {folder_of(header)}
            faults += [f"{header} includes {other}" for other in INCLUDES[header]
                       if other.startswith("smpisim/") and folder_of(other) not in allowed]
        self.assertEqual(faults, [])

    def test_no_headers_include_each_other(self):
        # But for a header and the definitions that it ends with.
        definitions = {name: [other for other in INCLUDES[name] if other.endswith(".ipp")] for name in SOURCES}
        edges = {name: [other for other in INCLUDES[name] if name not in reached_from(other, definitions)]
                 for name in SOURCES}
        self.assertLessEqual(set(SOURCES), set(graphlib.TopologicalSorter(edges).static_order()))

    def test_all_definitions_are_both_included_and_precompiled(self):
        definitions = {name for name in SOURCES if name.endswith(".ipp")}
        units = {unit: re.findall('#include "(.+)"', unit.read_text()) for unit in Path("src").glob("*.cpp")}
        edges = {name: INCLUDES[name] for name in definitions} | units
        for starts in (units, [name for name in SOURCES if name.endswith(".hpp")]):
            direct = {other for start in starts for other in (units | INCLUDES)[start]} & definitions
            self.assertEqual(direct.union(*(reached_from(name, edges) for name in direct)) & definitions, definitions)

    def test_own_headers_are_named_by_their_full_path(self):
        quoted = [(header, other) for header, text in SOURCES.items() for other in re.findall('#include "(.+)"', text)]
        self.assertEqual([pair for pair in quoted if pair[1] not in SOURCES], [])

    def test_a_header_opens_with_its_purpose_and_is_read_once(self):
        opening = re.compile(r"(//.*\n)+\n?#pragma once\n")
        headers = {name: text for name, text in SOURCES.items() if name.endswith("pp")}
        self.assertEqual([name for name, text in headers.items() if not opening.match(text)], [])


class Umbrella(unittest.TestCase):
    def test_it_includes_nothing_that_is_opt_in(self):
        own = reached_from(UMBRELLA, INCLUDES) & set(SOURCES)
        self.assertIn("smpisim/base/error.hpp", own)
        self.assertEqual({header for header in own if folder_of(header) in OPT_IN}, set())
        self.assertNotIn("smpisim/coll/catalog.hpp", own)

    def test_it_includes_no_other_library_and_nothing_slow_to_compile(self):
        foreign = reached_from(UMBRELLA, INCLUDES) - set(SOURCES)
        libraries = re.compile(r"(boost|CLI|fmt|nlohmann|range)/|papi|pugi")
        self.assertEqual({header for header in foreign if header in SLOW_TO_COMPILE or libraries.match(header)}, set())

    def test_forgetting_cxx20_gives_one_error(self):
        result = subprocess.run(["g++", "-std=c++17", "-Iinclude", "-fsyntax-only", "-xc++", "-"],
                                input=f"#include <{UMBRELLA}>\n", capture_output=True, text=True)
        errors = [line for line in result.stderr.splitlines() if re.search(r": (fatal )?error: ", line)]
        self.assertEqual(len(errors), 1, errors[:3])
        self.assertIn("-std=c++20", errors[0])


if __name__ == "__main__":
    unittest.main()
