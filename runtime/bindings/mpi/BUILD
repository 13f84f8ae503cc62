load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:tests.bzl", "unity_source")
load("//tools/runtime:mpi_program.bzl", "LIBRARY_COPTS")

package(default_visibility = ["//visibility:public"])

# Installed as lib/smpisim/include.
filegroup(
    name = "headers",
    srcs = glob(["include/**"]),
)

# mpi.h alone. A program depends on //tools/runtime:mpi, which has the library too.
cc_library(
    name = "interface",
    hdrs = [":headers"],
    strip_include_prefix = "include",
    deps = ["//runtime/bindings/smpi:interface"],
)

# The translation units. "local" does without the kernel, and "messages" is kept small so that it inlines well.
UNITS = {
    "collective": [
        "collectives.cpp",
        "communicators.cpp",
        "one_sided.cpp",
        "topologies.cpp",
    ],
    "local": [
        "attributes.cpp",
        "buffers.cpp",
        "datatypes.cpp",
        "error_codes.cpp",
        "error_handlers.cpp",
        "handles.cpp",
        "info.cpp",
        "packing.cpp",
        "unsimulated.cpp",
    ],
    "messages": [
        "completion.cpp",
        "environment.cpp",
        "point_to_point.cpp",
        "requests.cpp",
        "spins.cpp",
    ],
}

[unity_source(
    name = name,
    srcs = files,
) for name, files in UNITS.items()]

cc_library(
    name = "bindings",
    srcs = UNITS.keys(),
    copts = LIBRARY_COPTS,
    textual_hdrs = glob([
        "*.cpp",
        "*.hpp",
    ]),
    deps = [
        ":interface",
        "//runtime:process",
    ],
    alwayslink = True,
)
