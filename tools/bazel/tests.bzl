"""The two kinds of test: a folder of doctest cases, and a Python script."""

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load(":layers.bzl", "LAYERS")

# The engine and the point-to-point path, where g++ compiles coroutines differently without optimisation.
_CORE_TESTS = ["base", "kernel", "flow", "p2p", "mpi"]

def _unity_source_impl(ctx):
    source = ctx.actions.declare_file(ctx.label.name + ".cpp")
    lines = ['#include "%s"\n' % file.short_path for file in ctx.files.srcs]
    ctx.actions.write(source, "".join(lines))
    return [DefaultInfo(files = depset([source]))]

unity_source = rule(
    doc = "A source file that includes all of `srcs`, so that the headers they share are compiled once.",
    implementation = _unity_source_impl,
    attrs = {"srcs": attr.label_list(allow_files = True, allow_empty = False)},
)

def folder_test(name, deps, cases = None, srcs = [], tags = [], **kwargs):
    """One doctest binary from a folder's *_test.cpp files, compiled as a single translation unit.

    It runs from the root of the checkout, so `data` is found at paths such as "tests/xml/cluster.xml".
    The tests of a library folder are tagged `library`, and CI repeats them under the sanitizers; those tagged `core`
    are also repeated at -O0.

    Args:
      name: the test's name, by custom that of the folder.
      deps: the libraries under test.
      cases: the files to include, if not all the *_test.cpp.
      srcs: files to compile on their own and link in.
      tags: further tags; `threads` has CI repeat the test under ThreadSanitizer.
      **kwargs: passed to cc_test, such as `data` and `linkopts`.
    """
    cases = cases or native.glob(["*_test.cpp"])
    folder = native.package_name().split("/")[-1]
    unity_source(name = name + "_unity", srcs = cases, testonly = True)
    cc_library(
        name = name + "_cases",
        testonly = True,
        textual_hdrs = cases + native.glob(["**/*.hpp", "**/*.h"], allow_empty = True),
    )
    implied = (["library"] if folder in LAYERS else []) + (["core"] if folder in _CORE_TESTS else [])
    cc_test(
        name = name,
        srcs = [name + "_unity"] + srcs,
        deps = deps + [name + "_cases", "//tests:doctest_main"],
        tags = tags + [tag for tag in implied if tag not in tags],
        **kwargs
    )

_LAUNCHER = """#!/bin/sh
export PYTHONPATH="$PWD" PYTHONDONTWRITEBYTECODE=1 TMPDIR="$TEST_TMPDIR"
{installed}exec python3 {script} --verbose "$@"
"""

def _python_test_impl(ctx):
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    installed = ""
    if ctx.file.installed:
        prefix = "$PWD/" + ctx.file.installed.short_path
        installed = 'export SMPISIM_PREFIX="%s" PATH="%s/bin:$PATH"\n' % (prefix, prefix)
    ctx.actions.write(launcher, _LAUNCHER.format(installed = installed, script = ctx.file.src.short_path), True)
    runfiles = ctx.runfiles(ctx.files.src + ctx.files.data + ctx.files.installed)
    for target in ctx.attr.data:
        runfiles = runfiles.merge(target[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

python_test = rule(
    doc = "Runs `src` with the system's python3, from the root of the checkout, which is also on PYTHONPATH.",
    implementation = _python_test_impl,
    test = True,
    attrs = {
        "data": attr.label_list(allow_files = True, doc = "Files, programs and Python modules that the script uses."),
        "installed": attr.label(
            allow_single_file = True,
            doc = "An installed tree, usually //tools:prefix. It is $SMPISIM_PREFIX, and its bin/ leads PATH.",
        ),
        "src": attr.label(allow_single_file = [".py"], mandatory = True),
    },
)
