workspace(name = "smpisim")

# Compilers and libraries come from the system, so with these stand-ins the build downloads nothing.
[local_repository(
    name = name,
    path = "tools/offline",
) for name in [
    "bazel_skylib",
    "remote_coverage_tools",
    "rules_cc",
    "rules_java",
    "rules_python",
]]
