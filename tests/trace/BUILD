load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/bazel:tests.bzl", "folder_test", "python_test")

folder_test(
    name = "trace",
    deps = [
        "//:precompiled",
        "//tests/mpi:harness",
    ],
)

genrule(
    name = "gathered_examples",
    srcs = [
        "gather_examples.py",
        "//examples:sources",
    ],
    outs = ["gathered_examples.cpp"],
    cmd = "python3 $(location gather_examples.py) examples/*.cpp > $@",
)

cc_binary(
    name = "traced_programs",
    testonly = True,
    srcs = [
        "gathered_examples.cpp",
        "traced_programs.hpp",
    ],
    visibility = ["//tests/analysis:__pkg__"],
    deps = [
        "//:papi",
        "//:precompiled",
        "//tests/analysis:mixed_program",
    ],
)

python_test(
    name = "readers",
    src = "readers_test.py",
    data = [
        ":traced_programs",
        "//examples:sources",
    ],
    installed = "//tools:prefix",
)
