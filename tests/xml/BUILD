load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:tests.bzl", "folder_test", "python_test")

folder_test(
    name = "xml",
    data = [":samples"],
    deps = [
        ":exercise",
        "//tests/platform:support",
    ],
)

filegroup(
    name = "samples",
    srcs = glob([
        "recorded/*",
        "samples/*",
    ]),
    visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "exercise",
    testonly = True,
    hdrs = ["exercise.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//:precompiled"],
)

python_test(
    name = "command",
    src = "platform_command_test.py",
    data = [":samples"],
    installed = "//tools:prefix",
)
