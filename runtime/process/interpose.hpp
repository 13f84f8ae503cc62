// The simulator's library comes before libc in a program's search order, so a function that it defines replaces libc's
// for the program and all its libraries. Each replacement acts for the running rank, and without one defers to libc.
#pragma once

#include <dlfcn.h>

namespace smpisim::runtime {

template <auto Function>
decltype(Function) next_definition(const char* name) {
  static void* const found = dlsym(RTLD_NEXT, name);
  return reinterpret_cast<decltype(Function)>(found);
}

}  // namespace smpisim::runtime

/// The function that `name` would mean without the simulator.
#define SMPISIM_REAL(name) (::smpisim::runtime::next_definition<&::name>(#name))
