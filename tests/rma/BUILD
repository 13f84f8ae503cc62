load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "rma",
    data = ["recorded.txt"],
    deps = ["//tests/mpi:harness"],
)
