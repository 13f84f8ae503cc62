"""The folders of include/smpisim in their order of dependence. A test holds the include lines to it."""

# A folder may include the folders of earlier rows. <smpisim/smpisim.hpp> draws on these alone.
CORE_ROWS = [
    ["base"],
    ["kernel", "data", "config"],
    ["platform", "measure"],
    ["flow"],
    ["call"],
    ["p2p"],
    ["coll"],
    ["rma"],
    ["mpi"],
]

# An opt-in folder may include the core, and the earlier opt-in folders named here. `//tools/bazel:...` are libraries
# of the system.
OPT_IN = {
    "io": [],
    "report": [],
    "xml": ["//tools/bazel:pugixml"],
    "trace": ["io"],
    "fiber": ["//tools/bazel:boost_context"],
    "replay": ["io"],
    "analysis": ["report", "trace"],
    "shmem": [],
    "study": ["report", "replay"],
}

def _layers():
    layers = {}
    earlier = []
    for row in CORE_ROWS:
        layers.update({folder: earlier for folder in row})
        earlier = earlier + row
    for folder, deps in OPT_IN.items():
        layers[folder] = earlier + deps + ["//tools/bazel:fmt"]
    return layers

# From each folder to what it depends on.
LAYERS = _layers()
