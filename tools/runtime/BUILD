load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

# What the C interfaces build on.
cc_library(
    name = "process",
    hdrs = ["process.hpp"],
    deps = ["//:fiber"],
)
