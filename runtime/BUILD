# The shared library that existing programs link. A folder uses only those before it: session, loader, process, and
# then libc, start and bindings.

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/bazel:tests.bzl", "unity_source")
load("//tools/runtime:mpi_program.bzl", "LIBRARY_COPTS")

package(default_visibility = ["//visibility:public"])

unity_source(
    name = "session_unit",
    srcs = glob(["session/*.cpp"]),
)

# From flags to results. The command shares it.
cc_library(
    name = "session",
    srcs = ["session_unit"],
    textual_hdrs = glob(["session/*"]),
    deps = [
        "//:papi_headers",
        "//:precompiled",
    ],
)

# What `smpisim run` needs in order to start a program.
cc_library(
    name = "launch",
    hdrs = [
        "loader/elf_file.hpp",
        "loader/launch.hpp",
    ],
)

# When to warm the caches, which is tested on its own.
cc_library(
    name = "working_set",
    hdrs = ["process/working_set.hpp"],
)

PROCESS_FOLDERS = [
    "libc",
    "loader",
    "process",
    "start",
]

unity_source(
    name = "process_unit",
    srcs = glob([folder + "/*.cpp" for folder in PROCESS_FOLDERS]),
)

# A process for each rank. The C interfaces build on it.
cc_library(
    name = "process",
    srcs = ["process_unit"],
    copts = LIBRARY_COPTS,
    linkopts = ["-lbacktrace"],
    textual_hdrs = glob([folder + "/*" for folder in PROCESS_FOLDERS]),
    deps = [
        ":session",
        "//:fiber",
    ],
    alwayslink = True,
)

cc_binary(
    name = "libsmpisim-mpi.so",
    linkopts = [
        "-Wl,-soname,libsmpisim-mpi.so",
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,-z,initfirst,-z,now,-z,defs,-Bsymbolic-functions,--gc-sections",
    ],
    linkshared = True,
    deps = [
        "exports.lds",
        ":process",
        "//runtime/bindings/mpi:bindings",
        "//runtime/bindings/papi:bindings",
        "//runtime/bindings/shmem:bindings",
        "//runtime/bindings/smpi:bindings",
    ],
)

cc_library(
    name = "mpi",
    srcs = ["libsmpisim-mpi.so"],
    deps = [
        "//runtime/bindings/mpi:interface",
        "//runtime/bindings/papi:interface",
        "//runtime/bindings/shmem:interface",
    ],
)
