load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:tests.bzl", "folder_test")

folder_test(
    name = "platform",
    deps = [
        ":support",
        "//:precompiled",
    ],
)

cc_library(
    name = "support",
    testonly = True,
    hdrs = ["routes.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//:precompiled"],
)
