"""Unmodified C and C++ MPI programs as Bazel targets."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

# For all that goes into the simulator's shared library. It is always loaded at start-up, so it can reach thread-local
# variables without a call. It defines functions of libc that fortified headers would define too.
LIBRARY_COPTS = ["-ftls-model=initial-exec", "-fno-plt", "-U_FORTIFY_SOURCE"]

def mpi_binary(name, copts = [], linkopts = [], deps = [], **kwargs):
    """A cc_binary built as smpisim-cc builds it, for `smpisim run`.

    Args:
      name: of the program.
      copts: further compiler flags.
      linkopts: further linker flags.
      deps: libraries; one that includes mpi.h depends on @smpisim//tools/runtime:mpi itself.
      **kwargs: passed to cc_binary, such as `srcs`.
    """
    cc_binary(
        name = name,
        copts = ["-g1", "-fPIC", "-fstack-clash-protection"] + copts,
        linkopts = ["-pie", "-lm"] + linkopts,
        deps = deps + [Label("//tools/runtime:mpi")],
        **kwargs
    )

def _quoted(word):
    return "'" + word.replace("'", "'\\''") + "'"

def _simulated_test_impl(ctx):
    flags = [ctx.expand_location(flag, ctx.attr.data) for flag in ctx.attr.flags]
    simulator, program = ["./" + file.short_path for file in [ctx.executable._simulator, ctx.executable.program]]
    command = [simulator, "run", "-np", str(ctx.attr.ranks)] + flags + [program]
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(launcher, '#!/bin/sh\nexec %s "$@"\n' % " ".join([_quoted(word) for word in command]), True)
    runfiles = ctx.runfiles(ctx.files.data)
    for target in [ctx.attr._simulator, ctx.attr.program] + ctx.attr.data:
        runfiles = runfiles.merge(target[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

_simulated_test = rule(
    implementation = _simulated_test_impl,
    test = True,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "flags": attr.string_list(),
        "program": attr.label(executable = True, cfg = "target", mandatory = True),
        "ranks": attr.int(mandatory = True),
        "_simulator": attr.label(default = "//cli:smpisim", executable = True, cfg = "target"),
    },
)

def mpi_test(name, ranks, flags = [], args = [], data = [], size = "small", tags = [], **kwargs):
    """Builds a program and simulates it. The test passes if every rank ends with status 0.

    Args:
      name: of the test. The program is NAME_program.
      ranks: how many.
      flags: for `smpisim run`, such as ["-platform", "$(rootpath cluster.xml)"].
      args: for the program.
      data: files that the run reads.
      size: of the test.
      tags: of the test.
      **kwargs: passed to mpi_binary, such as `srcs` and `deps`.
    """
    mpi_binary(name = name + "_program", testonly = True, **kwargs)
    _simulated_test(
        name = name,
        program = name + "_program",
        ranks = ranks,
        flags = flags,
        args = args,
        data = data,
        size = size,
        tags = tags,
    )
