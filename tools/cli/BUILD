load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//visibility:public"])

# What a command needs in order to declare its flags.
cc_library(
    name = "command",
    srcs = ["command.cpp"],
    hdrs = [
        "command.hpp",
        "commands.hpp",
    ],
    deps = ["//:trace"],
)

# Only this target compiles CLI11. It runs once, on a few words, and would take long to optimise.
cc_library(
    name = "flags",
    srcs = ["flags.cpp"],
    copts = ["-O0"],
    deps = [":command"],
)

# What the commands that simulate share.
cc_library(
    name = "session",
    srcs = [
        "algorithms.cpp",
        "counters.cpp",
        "explain_observers.cpp",
        "json.cpp",
        "observers.cpp",
        "progress.cpp",
        "recording.cpp",
        "session.cpp",
        "session_flags.cpp",
        "setup.cpp",
        "summary.cpp",
    ],
    hdrs = [
        "counters.hpp",
        "explain_observers.hpp",
        "progress.hpp",
        "reruns.hpp",
        "session.hpp",
        "setup.hpp",
    ],
    deps = [
        ":command",
        "//:analysis",
        "//:mpi",
        "//:papi_headers",
        "//:replay",
        "//:xml",
    ],
)

cc_binary(
    name = "smpisim",
    srcs = [
        "calibrate_command.cpp",
        "compare_command.cpp",
        "compare_variants.cpp",
        "compare_variants.hpp",
        "explain_command.cpp",
        "main.cpp",
        "options_command.cpp",
        "platform_command.cpp",
        "replay_command.cpp",
        "run_command.cpp",
        "subprocess.cpp",
        "subprocess.hpp",
        "sweep_command.cpp",
        "sweep_store.cpp",
        "sweep_store.hpp",
    ],
    deps = [
        ":flags",
        ":session",
        "//:replay",
        "//:study",
        "//tools/runtime:launch",
    ],
)
