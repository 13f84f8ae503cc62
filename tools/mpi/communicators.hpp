// From a program's communicators to the library's.
#pragma once

#include "smpisim/mpi/rank.hpp"
#include "tools/mpi/entry.hpp"

namespace smpisim::bindings {

static_assert(MPI_ANY_SOURCE == any_source && MPI_ANY_TAG == any_tag && MPI_PROC_NULL == proc_null);

struct CommObject : Object {
  using CHandle = MPI_Comm;
  static constexpr Sort sort = Sort::comm;

  explicit CommObject(const Comm& value) : comm{value} {}

  Comm comm;
};

inline Rank& self() { return process().rank(); }

[[gnu::always_inline]] inline Comm comm_of(MPI_Comm comm, const char* argument = "comm") {
  if (comm == MPI_COMM_WORLD) return self().world();
  return object<CommObject>(comm, argument).comm;
}

}  // namespace smpisim::bindings
