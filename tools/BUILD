load("//tools/bazel:installed_tree.bzl", "installed_tree")

package(default_visibility = ["//visibility:public"])

# Everything that is installed. tools/install and tools/package copy this tree, and tests run it in place.
installed_tree(
    name = "prefix",
    layout = {
        "bin/smpisim": "//tools/cli:smpisim",
        "bin/smpisim-c++": "//tools/runtime:compiler_wrapper.sh",
        "bin/smpisim-cc": "//tools/runtime:compiler_wrapper.sh",
        "include/smpisim/": "//:headers",
        "lib/cmake/smpisim/smpisim-config-version.cmake": "//tools/packaging:cmake/smpisim-config-version.cmake",
        "lib/cmake/smpisim/smpisim-config.cmake": "//tools/packaging:cmake/smpisim-config.cmake",
        "lib/pkgconfig/smpisim-xml.pc": "//tools/packaging:smpisim-xml.pc",
        "lib/pkgconfig/smpisim.pc": "//tools/packaging:smpisim.pc",
        "lib/smpisim/include/": "//tools/mpi:headers",
        "lib/smpisim/include/./": "//tools/shmem:headers",  # the same folder, under a key of its own
        "lib/smpisim/include/papi.h": "//tools/papi:include/papi.h",
        "lib/smpisim/include/smpi/": "//tools/smpi:headers",
        "lib/smpisim/libsmpisim-mpi.so": "//tools/runtime:libsmpisim-mpi.so",
        "share/doc/smpisim/": "//:manual",
        "share/smpisim/calibrate/measure.c": "//tools/calibrate:measure.c",
        "share/smpisim/examples/": "//examples:sources",
    },
)
