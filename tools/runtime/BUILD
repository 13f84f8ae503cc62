load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/bazel:tests.bzl", "unity_source")
load(":mpi_program.bzl", "LIBRARY_COPTS")

package(default_visibility = ["//visibility:public"])

exports_files(["compiler_wrapper.sh"])

# What the C interfaces build on.
cc_library(
    name = "process",
    hdrs = [
        "kernel_calls.hpp",
        "process.hpp",
    ],
    deps = ["//:fiber"],
)

# What `smpisim run` needs in order to start a program.
cc_library(
    name = "launch",
    hdrs = [
        "elf_file.hpp",
        "launch.hpp",
    ],
)

# Two translation units, of which only one has to compile the kernel.
WITH_KERNEL = [
    "kernel_calls.cpp",
    "simulate.cpp",
]

unity_source(
    name = "with_kernel",
    srcs = WITH_KERNEL,
)

unity_source(
    name = "without_kernel",
    srcs = glob(
        ["*.cpp"],
        exclude = WITH_KERNEL,
    ),
)

cc_library(
    name = "runtime",
    srcs = [
        "with_kernel",
        "without_kernel",
    ],
    copts = LIBRARY_COPTS,
    linkopts = ["-lbacktrace"],
    textual_hdrs = glob([
        "*.cpp",
        "*.hpp",
    ]),
    deps = [
        ":process",
        "//tools/cli:session",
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
        ":runtime",
        "//tools/mpi:bindings",
        "//tools/papi:bindings",
        "//tools/shmem:bindings",
        "//tools/smpi:bindings",
    ],
)

# mpi.h and the library behind it. mpi_program.bzl adds it to a program.
cc_library(
    name = "mpi",
    srcs = ["libsmpisim-mpi.so"],
    deps = [
        "//tools/mpi:interface",
        "//tools/papi:interface",
        "//tools/shmem:interface",
    ],
)
