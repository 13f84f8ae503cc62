load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/bazel:tests.bzl", "folder_test", "python_test")

cc_library(
    name = "software_pmu",
    srcs = ["software_pmu.cpp"],
    visibility = ["//bench:__pkg__"],
    alwayslink = True,
)

folder_test(
    name = "measure",
    data = ["speed_ups.csv"],
    linkopts = [
        "-lsde",
        "-pthread",
    ],
    deps = [
        ":software_pmu",
        "//:papi",
        "//:precompiled",
        "//runtime:working_set",
    ],
)

cc_binary(
    name = "no_counters",
    testonly = True,
    srcs = ["no_counters.cpp"],
    deps = ["//:precompiled"],
)

python_test(
    name = "no_counters_test",
    src = "no_counters_test.py",
    data = [
        ":no_counters",
        "//examples:cpi",
    ],
)
