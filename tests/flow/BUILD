load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "flow",
    deps = ["//:precompiled"],
)
