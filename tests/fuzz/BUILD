# libFuzzer targets. Each file says how to run it. What they call is also compiled and run by the tests of its folder.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "platform_readers",
    testonly = True,
    srcs = [
        "hostfile_fuzzer.cpp",
        "platform_fuzzer.cpp",
        "profile_fuzzer.cpp",
    ],
    linkstatic = True,
    tags = ["manual"],
    deps = ["//tests/xml:exercise"],
)

cc_library(
    name = "adjustments",
    testonly = True,
    srcs = ["adjustments_fuzzer.cpp"],
    linkstatic = True,
    tags = ["manual"],
    deps = ["//:measure"],
)

cc_library(
    name = "traces_and_options",
    testonly = True,
    srcs = [
        "options_fuzzer.cpp",
        "trace_fuzzer.cpp",
    ],
    linkstatic = True,
    tags = ["manual"],
    deps = [
        "//:replay",
        "//:smpisim",
    ],
)

cc_library(
    name = "measurements",
    testonly = True,
    srcs = ["measurements_fuzzer.cpp"],
    linkstatic = True,
    tags = ["manual"],
    deps = ["//:study"],
)
