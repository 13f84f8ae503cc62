# Tests of the project as a whole: its structure, its examples and its manual.

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//tools/bazel:layers.bzl", "OPT_IN")
load("//tools/bazel:tests.bzl", "folder_test", "python_test", "unity_source")

python_test(
    name = "layers",
    src = "layers_test.py",
    data = [
        "//:headers",
        "//tools/bazel:layers.bzl",
    ],
)

python_test(
    name = "examples",
    src = "examples_test.py",
    data = [
        "//examples:programs",
        "//examples:sources",
    ],
)

python_test(
    name = "manual",
    size = "large",
    src = "manual_test.py",
    data = [
        "fenced_blocks.py",
        "//:manual",
        "//examples:sources",
    ],
    installed = "//tools:prefix",
)

unity_source(
    name = "every_header",
    srcs = ["//:headers"],
    as_header = True,
)

cc_test(
    name = "two_units",
    srcs = [
        "other_unit.cpp",
        "other_unit.hpp",
        "two_units_test.cpp",
        ":every_header",
    ],
    copts = [
        "-O0",  # so that inline functions are emitted, and meet at the link
        "-U_FORTIFY_SOURCE",
        "-include",
        "tests/project/every_header.hpp",
    ],
    deps = [
        "//:papi",
        "//:smpisim",
        "//tests:doctest_main",
    ] + ["//:" + folder for folder in OPT_IN],
)

folder_test(
    name = "threads",
    cases = ["threads_test.cpp"],
    tags = ["threads"],
    deps = ["//:smpisim"],
)
