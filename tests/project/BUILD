# Tests of the project as a whole: its structure, its examples and its manual.

load("//tools/bazel:tests.bzl", "folder_test", "python_test")

python_test(
    name = "layers",
    src = "layers_test.py",
    data = [
        "//:headers",
        "//src:sources",
        "//tools/bazel:layers.bzl",
    ],
)

python_test(
    name = "examples",
    src = "examples_test.py",
    data = [
        "//examples:programs",
        "//examples:sources",
    ],
)

python_test(
    name = "manual",
    size = "large",
    src = "manual_test.py",
    data = [
        "fenced_blocks.py",
        "//:manual",
        "//examples:sources",
    ],
    installed = "//tools:prefix",
)

[python_test(
    name = name,
    src = name + "_test.py",
    data = ["//:headers"],
) for name in [
    "inline",
    "refusals",
]]

folder_test(
    name = "two_units",
    srcs = ["other_unit.cpp"],
    cases = ["two_units_test.cpp"],
    deps = ["//:precompiled"],
)

folder_test(
    name = "threads",
    cases = ["threads_test.cpp"],
    tags = ["threads"],
    deps = ["//:precompiled"],
)
