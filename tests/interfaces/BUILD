load("//tools/bazel:tests.bzl", "python_test")

python_test(
    name = "interfaces",
    src = "interfaces_test.py",
    data = glob([
        "*.c",
        "*.h",
    ]) + ["//examples:sources"],
    installed = "//tools:prefix",
)
