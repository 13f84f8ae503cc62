load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/bazel:layers.bzl", "OPT_IN")

package(default_visibility = ["//visibility:public"])

EVERY_PART = ["//:papi"] + ["//:" + folder for folder in OPT_IN]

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
    # tools/demo installs only what ping_pong needs.
    deps = ["//:smpisim"] + (["//:xml"] if name == "ping_pong" else EVERY_PART),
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
