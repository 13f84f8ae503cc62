load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/bazel:tests.bzl", "unity_source")

unity_source(
    name = "unit",
    srcs = glob(["*.cpp"]),
)

cc_library(
    name = "sources",
    textual_hdrs = glob(["*pp"]),
)

cc_binary(
    name = "smpisim",
    srcs = ["unit"],
    # It reads flags and writes tables; all that takes time is in the libraries.
    copts = ["-Og"],
    visibility = ["//visibility:public"],
    deps = [
        ":sources",
        "//runtime:launch",
        "//runtime:session",
    ],
)
