load("//tools/bazel:tests.bzl", "folder_test", "python_test")

folder_test(
    name = "shmem",
    deps = [
        "//:precompiled",
        "//tests/mpi:harness",
    ],
)

python_test(
    name = "programs",
    src = "programs_test.py",
    data = ["calls.c"],
    installed = "//tools:prefix",
)
