load("//tools/bazel:tests.bzl", "python_test")

python_test(
    name = "cli",
    src = "cli_test.py",
    data = [
        "simgrid_subset.c",
        "//:manual",
    ],
    installed = "//tools:prefix",
)
