load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "coll",
    data = ["recorded/times.txt"],
    deps = ["//:precompiled"],
)
