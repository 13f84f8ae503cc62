// The collective calls of Comm. docs/collectives.md gives their algorithms.
//
// Where MPI allows MPI_IN_PLACE, pass `in_place`. Buffers, lists, datatypes and operations are borrowed until the call,
// or its request, is complete. A bad argument throws UsageError, and so does a call that differs from another rank's in
// kind, root, operation or size.
#pragma once

#include <optional>
#include <span>

#include "smpisim/mpi/collectives_moving.hpp"
#include "smpisim/mpi/collectives_reducing.hpp"
#include "smpisim/mpi/point_to_point.hpp"

namespace smpisim {

/// A template only so that a program compiles no call that it does not make.
template <class = void>
class BasicCollectives : public PointToPoint {
  using Counts = std::span<const int>;

 public:
  using PointToPoint::PointToPoint;

  Task<> barrier(Location where = Location::current()) const {
    return detail::barrier<void>({*this, calls::barrier, where});
  }
  Task<> bcast(Buffer data, int root, Location where = Location::current()) const {
    return detail::bcast<void>({*this, calls::bcast, where}, data, root);
  }
  /// `out` is used on the root alone.
  Task<> reduce(ConstBuffer in, Buffer out, Op op, int root, Location where = Location::current()) const {
    return detail::reduce<void>({*this, calls::reduce, where}, in, out, op, root);
  }
  Task<> allreduce(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const {
    return detail::allreduce<void>({*this, calls::allreduce, where}, in, out, op);
  }
  Task<> scan(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const {
    return detail::scan<void>({*this, calls::scan, where}, in, out, op, coll::Prefix::inclusive);
  }
  /// Rank 0's `out` is left as it is.
  Task<> exscan(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const {
    return detail::scan<void>({*this, calls::exscan, where}, in, out, op, coll::Prefix::exclusive);
  }
  /// Rank k gets `counts[k]` elements. In place, `out` holds the whole operand and gets the result at its start.
  Task<> reduce_scatter(ConstBuffer in, Buffer out, Counts counts, Op op, Location where = Location::current()) const {
    return detail::reduce_scatter<void>({*this, calls::reduce_scatter, where}, in, out, counts, op);
  }
  Task<> reduce_scatter_block(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const {
    return detail::reduce_scatter<void>({*this, calls::reduce_scatter_block, where}, in, out, std::nullopt, op);
  }
  /// `all` is used on the root alone, and holds an equal block for each rank.
  Task<> gather(ConstBuffer own, Buffer all, int root, Location where = Location::current()) const {
    return detail::gather<void>({*this, calls::gather, where}, own, all, root);
  }
  Task<> gatherv(ConstBuffer own, const Blocks& all, int root, Location where = Location::current()) const {
    return detail::gather<void>({*this, calls::gatherv, where}, own, all, root);
  }
  /// It is `own` that the root may give in place.
  Task<> scatter(ConstBuffer all, Buffer own, int root, Location where = Location::current()) const {
    return detail::scatter<void>({*this, calls::scatter, where}, all, own, root);
  }
  Task<> scatterv(const ConstBlocks& all, Buffer own, int root, Location where = Location::current()) const {
    return detail::scatter<void>({*this, calls::scatterv, where}, all, own, root);
  }
  Task<> allgather(ConstBuffer own, Buffer all, Location where = Location::current()) const {
    return detail::allgather<void>({*this, calls::allgather, where}, own, all);
  }
  Task<> allgatherv(ConstBuffer own, const Blocks& all, Location where = Location::current()) const {
    return detail::allgather<void>({*this, calls::allgatherv, where}, own, all);
  }
  Task<> alltoall(ConstBuffer in, Buffer out, Location where = Location::current()) const {
    return detail::alltoall<void>({*this, calls::alltoall, where}, in, out);
  }
  Task<> alltoallv(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const {
    return detail::alltoall<void>({*this, calls::alltoallv, where}, in, out);
  }
  Task<> alltoallw(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const {
    return detail::alltoall<void>({*this, calls::alltoallw, where}, in, out);
  }

  Task<Request> ibarrier(Location where = Location::current()) const {
    return detail::barrier<Request>({*this, calls::ibarrier, where});
  }
  Task<Request> ibcast(Borrowed<Buffer> data, int root, Location where = Location::current()) const {
    return detail::bcast<Request>({*this, calls::ibcast, where}, data, root);
  }
  Task<Request> ireduce(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op, int root,
                        Location where = Location::current()) const {
    return detail::reduce<Request>({*this, calls::ireduce, where}, in, out, op, root);
  }
  Task<Request> iallreduce(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                           Location where = Location::current()) const {
    return detail::allreduce<Request>({*this, calls::iallreduce, where}, in, out, op);
  }
  Task<Request> iscan(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                      Location where = Location::current()) const {
    return detail::scan<Request>({*this, calls::iscan, where}, in, out, op, coll::Prefix::inclusive);
  }
  Task<Request> iexscan(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                        Location where = Location::current()) const {
    return detail::scan<Request>({*this, calls::iexscan, where}, in, out, op, coll::Prefix::exclusive);
  }
  Task<Request> ireduce_scatter(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Counts counts, Op op,
                                Location where = Location::current()) const {
    return detail::reduce_scatter<Request>({*this, calls::ireduce_scatter, where}, in, out, counts, op);
  }
  Task<Request> ireduce_scatter_block(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                                      Location where = Location::current()) const {
    return detail::reduce_scatter<Request>({*this, calls::ireduce_scatter_block, where}, in, out, std::nullopt, op);
  }
  Task<Request> igather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all, int root,
                        Location where = Location::current()) const {
    return detail::gather<Request>({*this, calls::igather, where}, own, all, root);
  }
  Task<Request> igatherv(Borrowed<ConstBuffer> own, const Blocks& all, int root,
                         Location where = Location::current()) const {
    return detail::gather<Request>({*this, calls::igatherv, where}, own, all, root);
  }
  Task<Request> iscatter(Borrowed<ConstBuffer> all, Borrowed<Buffer> own, int root,
                         Location where = Location::current()) const {
    return detail::scatter<Request>({*this, calls::iscatter, where}, all, own, root);
  }
  Task<Request> iscatterv(const ConstBlocks& all, Borrowed<Buffer> own, int root,
                          Location where = Location::current()) const {
    return detail::scatter<Request>({*this, calls::iscatterv, where}, all, own, root);
  }
  Task<Request> iallgather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all,
                           Location where = Location::current()) const {
    return detail::allgather<Request>({*this, calls::iallgather, where}, own, all);
  }
  Task<Request> iallgatherv(Borrowed<ConstBuffer> own, const Blocks& all, Location where = Location::current()) const {
    return detail::allgather<Request>({*this, calls::iallgatherv, where}, own, all);
  }
  Task<Request> ialltoall(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Location where = Location::current()) const {
    return detail::alltoall<Request>({*this, calls::ialltoall, where}, in, out);
  }
  Task<Request> ialltoallv(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const {
    return detail::alltoall<Request>({*this, calls::ialltoallv, where}, in, out);
  }
  Task<Request> ialltoallw(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const {
    return detail::alltoall<Request>({*this, calls::ialltoallw, where}, in, out);
  }
};

using Collectives = BasicCollectives<>;

}  // namespace smpisim
