load("//tools/bazel:tests.bzl", "folder_test", "python_test")

folder_test(
    name = "study",
    tags = ["threads"],
    deps = [
        "//:study",
        "//:xml",
        "//tests/mpi:harness",
    ],
)

[python_test(
    name = command,
    src = command + "_test.py",
    data = [
        "harness.py",
        "steps.c",
    ],
    installed = "//tools:prefix",
    # Calibrating needs a core for each of its two ranks.
    tags = ["exclusive"] if command == "calibrate" else [],
) for command in [
    "calibrate",
    "compare",
    "sweep",
]]
