load("//tools/bazel:tests.bzl", "folder_test", "python_test")

folder_test(
    name = "study",
    tags = ["threads"],
    deps = [
        "//:precompiled",
        "//tests/mpi:harness",
    ],
)

[python_test(
    name = command,
    src = command + "_test.py",
    data = [
        "harness.py",
        "steps.c",
        "//tests/cli:harness.py",
    ],
    installed = "//tools:prefix",
) for command in [
    "calibrate",
    "compare",
    "sweep",
]]
