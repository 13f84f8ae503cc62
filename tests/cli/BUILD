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

python_test(
    name = "real_mpi",
    src = "real_mpi_test.py",
    data = [
        "harness.py",
        "real_mpi.c",
    ],
    installed = "//tools:prefix",
)
