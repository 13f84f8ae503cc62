load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:tests.bzl", "folder_test", "python_test")

cc_library(
    name = "mixed_program",
    testonly = True,
    hdrs = ["mixed_program.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//:precompiled"],
)

folder_test(
    name = "analysis",
    deps = [
        "//:precompiled",
        "//tests/mpi:harness",
    ],
)

python_test(
    name = "commands",
    src = "commands_test.py",
    data = [
        "browser.py",
        "unsafe.c",
        "//examples:sources",
        "//tests/trace:traced_programs",
    ],
    installed = "//tools:prefix",
)
