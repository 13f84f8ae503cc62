load("//tools/bazel:tests.bzl", "python_test")

exports_files(["harness.py"])

python_test(
    name = "cli",
    src = "cli_test.py",
    data = [
        "harness.py",
        "simgrid_subset.c",
        "//:manual",
    ],
    installed = "//tools:prefix",
)
