load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//visibility:public"])

# What a command needs in order to declare its flags. Only this target compiles CLI11.
cc_library(
    name = "command",
    srcs = ["flags.cpp"],
    hdrs = [
        "command.hpp",
        "commands.hpp",
    ],
    # It runs once, on a few words, and optimising CLI11 takes long.
    copts = ["-O0"],
    deps = ["//:trace"],
)

# What the commands that simulate share.
cc_library(
    name = "session",
    srcs = [
        "json.cpp",
        "observers.cpp",
        "session.cpp",
        "session_flags.cpp",
        "setup.cpp",
        "summary.cpp",
    ],
    hdrs = [
        "session.hpp",
        "setup.hpp",
    ],
    deps = [
        ":command",
        "//:mpi",
        "//:xml",
    ],
)

cc_binary(
    name = "smpisim",
    srcs = [
        "main.cpp",
        "options_command.cpp",
    ],
    deps = [
        ":command",
        ":session",
    ],
)
