load("//tools/bazel:tests.bzl", "python_test")

[python_test(
    name = name,
    src = name + "_test.py",
    data = glob(["programs/*"]) + ["//tests/cli:harness.py"],
    installed = "//tools:prefix",
) for name in [
    "outputs",
    "program",
]]
