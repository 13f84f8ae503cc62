"""The one rule of bazel_skylib that Bazel's own BUILD files load."""

def bzl_library(name, visibility = None, **_kwargs):
    native.filegroup(name = name, visibility = visibility)
