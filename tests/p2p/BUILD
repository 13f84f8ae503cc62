load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "p2p",
    deps = ["//:precompiled"],
)
