# Stands in for the rule sets that Bazel would otherwise download, by forwarding to the rules built into Bazel 4 to 7.

[filegroup(
    name = name,
    visibility = ["//visibility:public"],
) for name in [
    "coverage_report_generator",
    "lcov_merger",
]]
