load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/runtime:mpi_program.bzl", "LIBRARY_COPTS")

package(default_visibility = ["//visibility:public"])

exports_files(["include/papi.h"])

# For programs alone: it hides the system's papi.h, which the simulator itself needs.
cc_library(
    name = "interface",
    hdrs = ["include/papi.h"],
    strip_include_prefix = "include",
)

cc_library(
    name = "bindings",
    srcs = glob(["*pp"]) + ["include/papi.h"],
    copts = LIBRARY_COPTS,
    deps = [
        "//runtime/bindings/smpi:serve",
    ],
    alwayslink = True,
)
