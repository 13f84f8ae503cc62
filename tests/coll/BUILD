load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:tests.bzl", "folder_test")

cc_library(
    name = "traffic",
    hdrs = ["traffic.hpp"],
    visibility = ["//bench:__pkg__"],
    deps = ["//:precompiled"],
)

folder_test(
    name = "coll",
    data = [
        "recorded/openmpi.txt",
        "recorded/times.txt",
    ],
    deps = [
        "//:precompiled",
        "//tests/mpi:harness",
    ],
)
