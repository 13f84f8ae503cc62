# For projects that take smpisim with FetchContent or add_subdirectory. It only names the headers: Bazel is the build.
cmake_minimum_required(VERSION 3.16)
project(smpisim LANGUAGES CXX)
include(tools/packaging/cmake/smpisim-config.cmake)
