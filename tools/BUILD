load("//tools/bazel:installed_tree.bzl", "installed_tree")

package(default_visibility = ["//visibility:public"])

# Everything that is installed. tools/install and tools/package copy this tree, and tests run it in place.
installed_tree(
    name = "prefix",
    layout = {
        "bin/smpisim": "//cli:smpisim",
        "bin/smpisim-c++": "//tools/runtime:compiler_wrapper.sh",
        "bin/smpisim-cc": "//tools/runtime:compiler_wrapper.sh",
        "include/smpisim/": "//:headers",
        "lib/cmake/smpisim/smpisim-config-version.cmake": "//tools/packaging:cmake/smpisim-config-version.cmake",
        "lib/cmake/smpisim/smpisim-config.cmake": "//tools/packaging:cmake/smpisim-config.cmake",
        "lib/libsmpisim.a": "//src:smpisim",
        "lib/pkgconfig/smpisim-precompiled.pc": "//tools/packaging:smpisim-precompiled.pc",
        "lib/pkgconfig/smpisim-xml.pc": "//tools/packaging:smpisim-xml.pc",
        "lib/pkgconfig/smpisim.pc": "//tools/packaging:smpisim.pc",
        "lib/smpisim/include/": "//runtime/bindings/mpi:headers",
        "lib/smpisim/include/./": "//runtime/bindings/shmem:headers",  # the same folder, under a key of its own
        "lib/smpisim/include/papi.h": "//runtime/bindings/papi:include/papi.h",
        "lib/smpisim/include/smpi/": "//runtime/bindings/smpi:headers",
        "lib/smpisim/libsmpisim-mpi.so": "//runtime:libsmpisim-mpi.so",
        "share/doc/smpisim/": "//:manual",
        "share/smpisim/calibrate/measure.c": "//cli/calibrate:measure.c",
        "share/smpisim/examples/": "//examples:sources",
    },
)
