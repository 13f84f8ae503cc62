// From a program's communicators to the library's.
#pragma once

#include "runtime/bindings/mpi/entry.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim::bindings {

static_assert(MPI_ANY_SOURCE == any_source && MPI_ANY_TAG == any_tag && MPI_PROC_NULL == proc_null);

struct CommObject : Object {
  using CHandle = MPI_Comm;
  static constexpr HandleKind kind = HandleKind::comm;

  explicit CommObject(const Comm& value) : comm{value} {}

  Comm comm;
};

inline Rank& self() { return process().rank(); }

[[gnu::always_inline]] inline Comm comm_of(MPI_Comm comm, const char* argument = "comm") {
  if (comm == MPI_COMM_WORLD) return self().world();
  if (comm == MPI_COMM_SELF) [[unlikely]] {
    return self().comm_self();
  }
  return object<CommObject>(comm, argument).comm;
}

/// Awaits the creation of a communicator, which inherits the error handler of `parent`.
void create_comm(MPI_Comm* newcomm, MPI_Comm parent, Task<Comm> creation);

const Group& group_of(MPI_Group group, const char* argument = "group");
MPI_Group make_group(const Group& members);

/// For a rank in a group or a grid, which the library gives as a negative number if there is none.
constexpr int rank_or_undefined(int rank) { return rank == Group::not_a_member ? MPI_UNDEFINED : rank; }

}  // namespace smpisim::bindings
