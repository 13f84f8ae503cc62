load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "comm",
    tags = ["library"],
    deps = ["//tests/mpi:harness"],
)
