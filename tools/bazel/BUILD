# The system's libraries. doctest, nlohmann-json and range-v3 are headers alone, and need no target.

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files(["layers.bzl"])

cc_library(
    name = "fmt",
    defines = ["FMT_HEADER_ONLY"],
)

cc_library(
    name = "pugixml",
    linkopts = ["-lpugixml"],
)

cc_library(
    name = "boost_context",
    # Linked statically, a switch of stacks is a direct call.
    linkopts = ["-l:libboost_context.a"],
)
