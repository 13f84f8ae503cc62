load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:tests.bzl", "unity_source")
load("//tools/runtime:mpi_program.bzl", "LIBRARY_COPTS")

package(default_visibility = ["//visibility:public"])

# Installed in lib/smpisim/include.
filegroup(
    name = "headers",
    srcs = glob(["include/**"]),
)

cc_library(
    name = "interface",
    hdrs = [":headers"],
    strip_include_prefix = "include",
)

unity_source(
    name = "unit",
    srcs = glob(["*.cpp"]),
)

cc_library(
    name = "bindings",
    srcs = ["unit"],
    copts = LIBRARY_COPTS,
    textual_hdrs = glob(["*pp"]),
    deps = [
        ":interface",
        "//runtime:process",
    ],
    alwayslink = True,
)
