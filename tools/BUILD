load("//tools/bazel:installed_tree.bzl", "installed_tree")

package(default_visibility = ["//visibility:public"])

# Everything that is installed. tools/install and tools/package copy this tree, and tests run it in place.
installed_tree(
    name = "prefix",
    layout = {
        "include/smpisim/": "//:headers",
    },
)
