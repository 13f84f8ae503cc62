# The library's .ipp files, compiled once. //:precompiled is its public name.

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:layers.bzl", "OPT_IN")

cc_library(
    name = "smpisim",
    srcs = glob(["*.cpp"]),
    copts = [
        "-ffunction-sections",  # so that a program can leave out what it does not call
        "-fdata-sections",
    ],
    defines = ["SMPISIM_PRECOMPILED"],
    linkstatic = True,
    visibility = ["//visibility:public"],
    deps = ["//:smpisim"] + ["//:" + folder for folder in OPT_IN if folder != "fiber"],
)

filegroup(
    name = "sources",
    srcs = glob(["*.cpp"]),
    visibility = ["//tests/project:__pkg__"],
)
