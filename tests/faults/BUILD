load("//tools/bazel:tests.bzl", "python_test")

python_test(
    name = "faults",
    src = "faults_test.py",
    data = glob([
        "*.c",
        "*.cpp",
        "*/*",
    ]) + ["//tests/runtime:harness.py"],
    installed = "//tools:prefix",
)
