load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/bazel:tests.bzl", "python_test")
load("//tools/runtime:mpi_program.bzl", "mpi_test")

exports_files([
    "harness.py",
    "programs/expect.h",
])

cc_binary(
    name = "pattern_as_coroutines",
    testonly = True,
    srcs = ["pattern_as_coroutines.cpp"],
    deps = ["//:precompiled"],
)

[python_test(
    name = name,
    src = name + "_test.py",
    data = glob(["programs/*"]) + [
        "harness.py",
        "pattern_as_coroutines",
    ],
    installed = "//tools:prefix",
) for name in [
    "endings",
    "process",
    "wrappers",
]]

mpi_test(
    name = "macro",
    srcs = [
        "programs/expect.h",
        "programs/isolation.c",
    ],
    args = ["variables"],
    flags = ["--cfg=smpi/simulate-computation:no"],
    ranks = 4,
)
