load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "doctest_main",
    testonly = True,
    srcs = ["doctest_main.cpp"],
    copts = ["-Og"],  # optimising the test runner takes longer than it could ever save
    linkopts = ["-pthread"],
    linkstatic = True,
    visibility = ["//visibility:public"],
)
