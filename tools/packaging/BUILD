# What CMake and pkg-config read to find an installation.

package(default_visibility = ["//tools:__pkg__"])

[genrule(
    name = "generate_" + file.split("/")[-1],
    srcs = [
        file + ".in",
        "//:include/smpisim/base/version.hpp",
    ],
    outs = [file],
    cmd = """version=$$(grep ' version = ' $(location //:include/smpisim/base/version.hpp) | cut -d'"' -f2)
             sed "s/@VERSION@/$${version:?}/" $(location %s.in) > $@""" % file,
) for file in [
    "cmake/smpisim-config-version.cmake",
    "smpisim-precompiled.pc",
    "smpisim-xml.pc",
    "smpisim.pc",
]]

exports_files(["cmake/smpisim-config.cmake"])
