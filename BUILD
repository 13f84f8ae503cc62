load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/bazel:layers.bzl", "LAYERS")

package(default_visibility = ["//visibility:public"])

PAPI_HEADERS = glob(
    ["include/smpisim/measure/papi_*.hpp"],
    allow_empty = True,
)

# One library for each folder: //:base, //:kernel, ..., //:xml, //:replay and so on.
# `includes` would make these system headers, and so hide every warning in them.
[cc_library(
    name = folder,
    hdrs = glob(
        ["include/smpisim/%s/**" % folder],
        allow_empty = True,
        exclude = PAPI_HEADERS,
    ),
    strip_include_prefix = "include",
    deps = deps,
) for folder, deps in LAYERS.items()]

# <smpisim/smpisim.hpp>, which needs nothing linked.
cc_library(
    name = "smpisim",
    hdrs = glob(
        ["include/smpisim/*.hpp"],
        allow_empty = True,
    ),
    strip_include_prefix = "include",
    deps = [":mpi"],
)

# The same and the opt-in folders but for fiber, with their definitions compiled once rather than in each program.
alias(
    name = "precompiled",
    actual = "//src:smpisim",
)

cc_library(
    name = "papi",
    linkopts = ["-lpapi"],
    deps = [":papi_headers"],
)

# For a program that loads libpapi itself.
cc_library(
    name = "papi_headers",
    hdrs = PAPI_HEADERS,
    strip_include_prefix = "include",
    deps = [":measure"],
)

exports_files(["include/smpisim/base/version.hpp"])

filegroup(
    name = "headers",
    srcs = glob(["include/**"]),
)

filegroup(
    name = "manual",
    srcs = glob(
        [
            "*.md",
            "docs/**",
        ],
        allow_empty = True,
    ),
)
