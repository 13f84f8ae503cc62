load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "mpi",
    deps = ["//:precompiled"],
)

cc_library(
    name = "harness",
    testonly = True,
    hdrs = ["harness.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//:precompiled"],
)
