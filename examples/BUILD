load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//visibility:public"])

EXAMPLES = [source[:-len(".cpp")] for source in glob(
    ["*.cpp"],
    allow_empty = True,
)]

[cc_binary(
    name = name,
    srcs = [name + ".cpp"],
    data = glob(
        ["**/*.xml"],
        allow_empty = True,
    ),
    # tools/demo installs only what ping_pong needs, which also shows the library header-only.
    deps = [
        "//:smpisim",
        "//:xml",
    ] if name == "ping_pong" else [
        "//:papi",
        "//:precompiled",
    ],
) for name in EXAMPLES]

filegroup(
    name = "programs",
    srcs = EXAMPLES,
)

filegroup(
    name = "sources",
    srcs = glob(
        ["**"],
        allow_empty = True,
        exclude = ["BUILD"],
    ),
)
