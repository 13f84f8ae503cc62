load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "replay",
    deps = [
        "//:precompiled",
    ],
)
