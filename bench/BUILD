load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "coroutines",
    srcs = [
        "coroutines.cpp",
        "patterns.hpp",
    ],
    deps = [
        "//:precompiled",
    ],
)

cc_binary(
    name = "platform_load",
    srcs = ["platform_load.cpp"],
    deps = ["//:precompiled"],
)

cc_binary(
    name = "measure",
    srcs = ["measure.cpp"],
    linkopts = [
        "-lbenchmark",
        "-lsde",
    ],
    deps = [
        "//:papi",
        "//:precompiled",
        "//tests/measure:software_pmu",
    ],
)

cc_binary(
    name = "tracing",
    srcs = [
        "patterns.hpp",
        "tracing.cpp",
    ],
    deps = [
        "//:precompiled",
    ],
)

cc_binary(
    name = "creation",
    srcs = ["creation.cpp"],
    deps = ["//:precompiled"],
)

cc_binary(
    name = "simulated_traffic",
    srcs = ["simulated_traffic.cpp"],
    deps = ["//tests/coll:traffic"],
)
