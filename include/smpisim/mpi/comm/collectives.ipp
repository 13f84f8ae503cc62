// The collective calls of Comm.
#pragma once

#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/comm/data_movement.hpp"
#include "smpisim/mpi/comm/reductions.hpp"

namespace smpisim {

template <class V>
Task<> BasicComm<V>::barrier(Location where) const {
  return detail::barrier<void>({port(), calls::barrier, where});
}

template <class V>
Task<> BasicComm<V>::bcast(Buffer data, int root, Location where) const {
  return detail::bcast<void>({port(), calls::bcast, where}, data, root);
}

template <class V>
Task<> BasicComm<V>::reduce(ConstBuffer in, Buffer out, Op op, int root, Location where) const {
  return detail::reduce<void>({port(), calls::reduce, where}, in, out, op, root);
}

template <class V>
Task<> BasicComm<V>::allreduce(ConstBuffer in, Buffer out, Op op, Location where) const {
  return detail::allreduce<void>({port(), calls::allreduce, where}, in, out, op);
}

template <class V>
Task<> BasicComm<V>::scan(ConstBuffer in, Buffer out, Op op, Location where) const {
  return detail::scan<void>({port(), calls::scan, where}, in, out, op);
}

template <class V>
Task<> BasicComm<V>::exscan(ConstBuffer in, Buffer out, Op op, Location where) const {
  return detail::scan<void>({port(), calls::exscan, where}, in, out, op);
}

template <class V>
Task<> BasicComm<V>::reduce_scatter(ConstBuffer in, Buffer out, Counts counts, Op op, Location where) const {
  return detail::reduce_scatter<void>({port(), calls::reduce_scatter, where}, in, out, counts, op);
}

template <class V>
Task<> BasicComm<V>::reduce_scatter_block(ConstBuffer in, Buffer out, Op op, Location where) const {
  return detail::reduce_scatter<void>({port(), calls::reduce_scatter_block, where}, in, out, std::nullopt, op);
}

template <class V>
Task<> BasicComm<V>::gather(ConstBuffer own, Buffer all, int root, Location where) const {
  return detail::gather<void>({port(), calls::gather, where}, own, all, root);
}

template <class V>
Task<> BasicComm<V>::gatherv(ConstBuffer own, const Blocks& all, int root, Location where) const {
  return detail::gather<void>({port(), calls::gatherv, where}, own, all, root);
}

template <class V>
Task<> BasicComm<V>::scatter(ConstBuffer all, Buffer own, int root, Location where) const {
  return detail::scatter<void>({port(), calls::scatter, where}, all, own, root);
}

template <class V>
Task<> BasicComm<V>::scatterv(const ConstBlocks& all, Buffer own, int root, Location where) const {
  return detail::scatter<void>({port(), calls::scatterv, where}, all, own, root);
}

template <class V>
Task<> BasicComm<V>::allgather(ConstBuffer own, Buffer all, Location where) const {
  return detail::allgather<void>({port(), calls::allgather, where}, own, all);
}

template <class V>
Task<> BasicComm<V>::allgatherv(ConstBuffer own, const Blocks& all, Location where) const {
  return detail::allgather<void>({port(), calls::allgatherv, where}, own, all);
}

template <class V>
Task<> BasicComm<V>::alltoall(ConstBuffer in, Buffer out, Location where) const {
  return detail::alltoall<void>({port(), calls::alltoall, where}, in, out);
}

template <class V>
Task<> BasicComm<V>::alltoallv(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::alltoall<void>({port(), calls::alltoallv, where}, in, out);
}

template <class V>
Task<> BasicComm<V>::alltoallw(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::alltoall<void>({port(), calls::alltoallw, where}, in, out);
}

template <class V>
Task<Request> BasicComm<V>::ibarrier(Location where) const {
  return detail::barrier<Request>({port(), calls::ibarrier, where});
}

template <class V>
Task<Request> BasicComm<V>::ibcast(Borrowed<Buffer> data, int root, Location where) const {
  return detail::bcast<Request>({port(), calls::ibcast, where}, data, root);
}

template <class V>
Task<Request> BasicComm<V>::ireduce(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op, int root,
                                    Location where) const {
  return detail::reduce<Request>({port(), calls::ireduce, where}, in, out, op, root);
}

template <class V>
Task<Request> BasicComm<V>::iallreduce(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op, Location where) const {
  return detail::allreduce<Request>({port(), calls::iallreduce, where}, in, out, op);
}

template <class V>
Task<Request> BasicComm<V>::iscan(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op, Location where) const {
  return detail::scan<Request>({port(), calls::iscan, where}, in, out, op);
}

template <class V>
Task<Request> BasicComm<V>::iexscan(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op, Location where) const {
  return detail::scan<Request>({port(), calls::iexscan, where}, in, out, op);
}

template <class V>
Task<Request> BasicComm<V>::ireduce_scatter(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Counts counts, Op op,
                                            Location where) const {
  return detail::reduce_scatter<Request>({port(), calls::ireduce_scatter, where}, in, out, counts, op);
}

template <class V>
Task<Request> BasicComm<V>::ireduce_scatter_block(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                                                  Location where) const {
  return detail::reduce_scatter<Request>({port(), calls::ireduce_scatter_block, where}, in, out, std::nullopt, op);
}

template <class V>
Task<Request> BasicComm<V>::igather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all, int root, Location where) const {
  return detail::gather<Request>({port(), calls::igather, where}, own, all, root);
}

template <class V>
Task<Request> BasicComm<V>::igatherv(Borrowed<ConstBuffer> own, const Blocks& all, int root, Location where) const {
  return detail::gather<Request>({port(), calls::igatherv, where}, own, all, root);
}

template <class V>
Task<Request> BasicComm<V>::iscatter(Borrowed<ConstBuffer> all, Borrowed<Buffer> own, int root, Location where) const {
  return detail::scatter<Request>({port(), calls::iscatter, where}, all, own, root);
}

template <class V>
Task<Request> BasicComm<V>::iscatterv(const ConstBlocks& all, Borrowed<Buffer> own, int root, Location where) const {
  return detail::scatter<Request>({port(), calls::iscatterv, where}, all, own, root);
}

template <class V>
Task<Request> BasicComm<V>::iallgather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all, Location where) const {
  return detail::allgather<Request>({port(), calls::iallgather, where}, own, all);
}

template <class V>
Task<Request> BasicComm<V>::iallgatherv(Borrowed<ConstBuffer> own, const Blocks& all, Location where) const {
  return detail::allgather<Request>({port(), calls::iallgatherv, where}, own, all);
}

template <class V>
Task<Request> BasicComm<V>::ialltoall(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Location where) const {
  return detail::alltoall<Request>({port(), calls::ialltoall, where}, in, out);
}

template <class V>
Task<Request> BasicComm<V>::ialltoallv(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::alltoall<Request>({port(), calls::ialltoallv, where}, in, out);
}

template <class V>
Task<Request> BasicComm<V>::ialltoallw(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::alltoall<Request>({port(), calls::ialltoallw, where}, in, out);
}

}  // namespace smpisim
