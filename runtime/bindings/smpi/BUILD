load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/runtime:mpi_program.bzl", "LIBRARY_COPTS")

package(default_visibility = ["//visibility:public"])

# Installed as lib/smpisim/include/smpi.
filegroup(
    name = "headers",
    srcs = glob(["include/**"]),
)

cc_library(
    name = "interface",
    hdrs = [":headers"],
    strip_include_prefix = "include",
)

cc_library(
    name = "serve",
    hdrs = ["serve.hpp"],
    deps = [
        "//runtime:process",
    ],
)

cc_library(
    name = "bindings",
    srcs = ["extensions.cpp"],
    copts = LIBRARY_COPTS,
    deps = [
        ":interface",
        ":serve",
    ],
    alwayslink = True,
)
