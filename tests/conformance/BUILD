load("//tools/bazel:tests.bzl", "python_test")

python_test(
    name = "conformance",
    src = "conformance_test.py",
    data = glob(["cases/**"]),
    installed = "//tools:prefix",
)
