// Creating, comparing and freeing communicators and groups.
#include "runtime/bindings/mpi/communicators.hpp"

#include <vector>

#include "runtime/bindings/mpi/rank_state.hpp"
#include "runtime/bindings/mpi/requests.hpp"

namespace smpisim::bindings {
namespace {

static_assert(MPI_CONGRUENT == static_cast<int>(Similarity::congruent) &&
              MPI_SIMILAR == static_cast<int>(Similarity::similar) &&
              MPI_UNEQUAL == static_cast<int>(Similarity::unequal));

struct GroupObject : Object {
  using CHandle = MPI_Group;
  static constexpr HandleKind kind = HandleKind::group;

  explicit GroupObject(Group group) : members{std::move(group)} {}

  Group members;
};

MPI_Comm adopt_comm(const Comm& created, MPI_Comm parent) {
  if (created.is_null()) return MPI_COMM_NULL;
  MPI_Comm comm = make<CommObject>(created);
  inherit_errhandler(number(parent), number(comm));
  return comm;
}

/// Gives a duplicate its attributes. `newcomm` is null if a callback fails.
void finish_duplicate(MPI_Comm original, MPI_Comm& newcomm) {
  MPI_Comm copy = std::exchange(newcomm, MPI_COMM_NULL);
  copy_attributes(number(original), number(copy));
  newcomm = copy;
}

void duplicate_comm(MPI_Comm comm, MPI_Comm* newcomm, Location here) {
  create_comm(newcomm, comm, comm_of(comm).dup(here));
  finish_duplicate(comm, *newcomm);
}

[[gnu::always_inline]] inline int free_comm(MPI_Comm* comm, const char* function = __builtin_FUNCTION(),
                                            const void* caller = __builtin_return_address(0)) {
  const auto body = [&](Location here) {
    const Comm freed = comm_of(at(comm, "comm"));
    free_handle(*comm, "comm");
    block_on(freed.free(here));
  };
  return call(comm == nullptr ? nullptr : *comm, body, function, caller);
}

Comm inter_comm_of(MPI_Comm comm) {
  const Comm inter = comm_of(comm);
  if (!inter.is_inter()) fail(MPI_ERR_COMM, "comm is not an inter-communicator");
  return inter;
}

std::vector<RankRange> ranges_of(int n, int ranges[][3]) {
  std::vector<RankRange> list;
  for (const int* range : array(ranges, non_negative(n, "n"), "ranges")) list.push_back({range[0], range[1], range[2]});
  return list;
}

}  // namespace

void create_comm(MPI_Comm* newcomm, MPI_Comm parent, Task<Comm> creation) {
  at(newcomm, "newcomm") = MPI_COMM_NULL;
  *newcomm = adopt_comm(block_on(std::move(creation)), parent);
}

const Group& group_of(MPI_Group group, const char* argument) {
  static constinit const Group empty;
  return group == MPI_GROUP_EMPTY ? empty : object<GroupObject>(group, argument).members;
}

MPI_Group make_group(const Group& members) {
  return members.size() == 0 ? MPI_GROUP_EMPTY : make<GroupObject>(members);
}

SMPISIM_DEFINE(MPI_Comm_remote_size)(MPI_Comm comm, int* size) {
  return call(comm, [&] { at(size, "size") = inter_comm_of(comm).remote_size(); });
}

SMPISIM_DEFINE(MPI_Comm_group)(MPI_Comm comm, MPI_Group* group) {
  return call(comm, [&] { at(group, "group") = make_group(comm_of(comm).group()); });
}

SMPISIM_DEFINE(MPI_Comm_remote_group)(MPI_Comm comm, MPI_Group* group) {
  return call(comm, [&] { at(group, "group") = make_group(inter_comm_of(comm).remote_group()); });
}

SMPISIM_DEFINE(MPI_Comm_test_inter)(MPI_Comm comm, int* flag) {
  return call(comm, [&] { at(flag, "flag") = comm_of(comm).is_inter(); });
}

SMPISIM_DEFINE(MPI_Comm_compare)(MPI_Comm comm1, MPI_Comm comm2, int* result) {
  return call(comm1, [&] {
    at(result, "result") = static_cast<int>(comm_of(comm1, "comm1").compare(comm_of(comm2, "comm2")));
  });
}

SMPISIM_DEFINE(MPI_Comm_dup)(MPI_Comm comm, MPI_Comm* newcomm) {
  return call(comm, [&](Location here) { duplicate_comm(comm, newcomm, here); });
}

SMPISIM_DEFINE(MPI_Comm_dup_with_info)(MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    check_info(info);
    duplicate_comm(comm, newcomm, here);
  });
}

SMPISIM_DEFINE(MPI_Comm_idup)(MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* request) {
  return call(comm, [&](Location here) {
    MPI_Comm& out = at(newcomm, "newcomm");
    Comm copy;
    issue(request, comm, MPI_DATATYPE_NULL, comm_of(comm).idup(copy, here));
    out = adopt_comm(copy, comm);
    finish_duplicate(comm, out);
  });
}

SMPISIM_DEFINE(MPI_Comm_create)(MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm) {
  return call(comm, [&](Location here) { create_comm(newcomm, comm, comm_of(comm).create(group_of(group), here)); });
}

SMPISIM_DEFINE(MPI_Comm_create_group)(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* newcomm) {
  return call(
      comm, [&](Location here) { create_comm(newcomm, comm, comm_of(comm).create_group(group_of(group), tag, here)); });
}

SMPISIM_DEFINE(MPI_Comm_split)(MPI_Comm comm, int color, int key, MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    if (color != MPI_UNDEFINED) non_negative(color, "color");
    create_comm(newcomm, comm, comm_of(comm).split(color == MPI_UNDEFINED ? no_color : color, key, here));
  });
}

SMPISIM_DEFINE(MPI_Comm_split_type)(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    check_info(info);
    if (split_type != MPI_COMM_TYPE_SHARED && split_type != MPI_UNDEFINED) {
      fail(MPI_ERR_ARG, "split_type is ", split_type, ", not MPI_COMM_TYPE_SHARED or MPI_UNDEFINED");
    }
    create_comm(newcomm, comm, comm_of(comm).split_by_host(key, split_type != MPI_UNDEFINED, here));
  });
}

SMPISIM_DEFINE(MPI_Intercomm_create)(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader,
                                     int tag, MPI_Comm* newcomm) {
  return call(local_comm, [&](Location here) {
    const Comm local = comm_of(local_comm, "local_comm");
    const Comm peer = local.rank() == local_leader ? comm_of(peer_comm, "peer_comm") : Comm{};
    create_comm(newcomm, local_comm, local.create_inter(local_leader, peer, remote_leader, tag, here));
  });
}

SMPISIM_DEFINE(MPI_Intercomm_merge)(MPI_Comm comm, int high, MPI_Comm* newcomm) {
  return call(comm, [&](Location here) { create_comm(newcomm, comm, comm_of(comm).merge(high != 0, here)); });
}

SMPISIM_DEFINE(MPI_Comm_free)(MPI_Comm* comm) { return free_comm(comm); }

// All ranks belong to one job, so there is nothing to sever.
SMPISIM_DEFINE(MPI_Comm_disconnect)(MPI_Comm* comm) { return free_comm(comm); }

SMPISIM_DEFINE(MPI_Comm_get_parent)(MPI_Comm* parent) {
  return call(no_subject, [&] { at(parent, "parent") = MPI_COMM_NULL; });
}

SMPISIM_DEFINE(MPI_Group_size)(MPI_Group group, int* size) {
  return call(no_subject, [&] { at(size, "size") = group_of(group).size(); });
}

SMPISIM_DEFINE(MPI_Group_rank)(MPI_Group group, int* rank) {
  return call(no_subject, [&] { at(rank, "rank") = rank_or_undefined(group_of(group).rank_of(self().id())); });
}

SMPISIM_DEFINE(MPI_Group_translate_ranks)(MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]) {
  return call(no_subject, [&] {
    const Group& from = group_of(group1, "group1");
    const Group& to = group_of(group2, "group2");
    int* out = array(ranks2, non_negative(n, "n"), "ranks2").data();
    for (const int rank : array(ranks1, non_negative(n, "n"), "ranks1"))
      *out++ = rank_or_undefined(groups::translate(from, rank, to));
  });
}

SMPISIM_DEFINE(MPI_Group_compare)(MPI_Group group1, MPI_Group group2, int* result) {
  return call(no_subject, [&] {
    at(result, "result") = static_cast<int>(groups::compare(group_of(group1, "group1"), group_of(group2, "group2")));
  });
}

#define SMPISIM_DEFINE_COMBINATION(name, combine)                                                             \
  SMPISIM_DEFINE(name)(MPI_Group group1, MPI_Group group2, MPI_Group * newgroup) {                            \
    return call(no_subject, [&] {                                                                             \
      at(newgroup, "newgroup") = make_group(combine(group_of(group1, "group1"), group_of(group2, "group2"))); \
    });                                                                                                       \
  }

SMPISIM_DEFINE_COMBINATION(MPI_Group_union, groups::unite)
SMPISIM_DEFINE_COMBINATION(MPI_Group_intersection, groups::intersect)
SMPISIM_DEFINE_COMBINATION(MPI_Group_difference, groups::subtract)

#define SMPISIM_DEFINE_SELECTIONS(by_rank, by_range, select)                                                 \
  SMPISIM_DEFINE(by_rank)(MPI_Group group, int n, const int ranks[], MPI_Group* newgroup) {                  \
    return call(no_subject, [&] {                                                                            \
      at(newgroup, "newgroup") =                                                                             \
          make_group(groups::select(group_of(group), array(ranks, non_negative(n, "n"), "ranks")));          \
    });                                                                                                      \
  }                                                                                                          \
  SMPISIM_DEFINE(by_range)(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup) {                   \
    return call(no_subject, [&] {                                                                            \
      at(newgroup, "newgroup") = make_group(groups::select##_ranges(group_of(group), ranges_of(n, ranges))); \
    });                                                                                                      \
  }

SMPISIM_DEFINE_SELECTIONS(MPI_Group_incl, MPI_Group_range_incl, include)
SMPISIM_DEFINE_SELECTIONS(MPI_Group_excl, MPI_Group_range_excl, exclude)

SMPISIM_DEFINE(MPI_Group_free)(MPI_Group* group) {
  return call(no_subject, [&] {
    // Any operation on groups may give the empty one, and its result is to be freed.
    if (at(group, "group") != MPI_GROUP_EMPTY) free_handle(*group, "group");
    *group = MPI_GROUP_NULL;
  });
}

}  // namespace smpisim::bindings
