load("//tools/bazel:tests.bzl", "python_test")

python_test(
    name = "measuring",
    src = "measuring_test.py",
    data = [
        "calendar.cpp",
        "counting.c",
        "stepping_papi.c",
        "//tests/cli:harness.py",
    ],
    installed = "//tools:prefix",
)

python_test(
    name = "placement",
    src = "placement_test.py",
    data = ["//tests/cli:harness.py"],
    installed = "//tools:prefix",
)
