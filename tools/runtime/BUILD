# How programs are built against the runtime.

package(default_visibility = ["//visibility:public"])

exports_files(["compiler_wrapper.sh"])

# mpi.h and the library behind it. mpi_program.bzl adds it to a program.
alias(
    name = "mpi",
    actual = "//runtime:mpi",
)
