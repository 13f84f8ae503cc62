# libFuzzer targets. As tests they try a fixed number of inputs; CONTRIBUTING.md says how to fuzz for longer.

load("@rules_cc//cc:defs.bzl", "cc_test")

FUZZERS = [source[:-len("_fuzzer.cpp")] for source in glob(["*_fuzzer.cpp"])]

[cc_test(
    name = name,
    srcs = [name + "_fuzzer.cpp"],
    args = [
        "-seed=1",
        "-runs=1000",
    ],
    linkopts = [
        "-fsanitize=fuzzer",
        "-nostdlib++",  # Bazel adds it later; the sanitizers' library must come first
    ],
    tags = ["manual"],  # only clang has libFuzzer
    deps = ["//tests/xml:exercise"],
) for name in FUZZERS]

test_suite(
    name = "fuzz",
    tags = ["manual"],
    tests = FUZZERS,
)
