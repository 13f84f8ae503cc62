load("//tools/bazel:tests.bzl", "python_test")
load("//tools/runtime:mpi_program.bzl", "mpi_test")

[mpi_test(
    name = name,
    srcs = [
        name + ".c",
        "checks.h",
        "//tests/runtime:programs/expect.h",
    ],
    flags = ["--cfg=smpi/simulate-computation:no"],
    ranks = ranks,
    tags = ["library"],
) for name, ranks in {
    "collectives": 3,
    "communicators": 4,
    "datatypes": 1,
    "messages": 2,
    "objects": 2,
}.items()]

python_test(
    name = "interface",
    src = "interface_test.py",
    data = [
        "mistakes.c",
        "//:manual",
        "//tests/runtime:harness.py",
    ],
    installed = "//tools:prefix",
)
