// The neighbourhood collectives of Comm.
#pragma once

#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/comm/data_movement.hpp"

namespace smpisim {

namespace detail {

template <class B>
BasicBlocks<B> neighbor_blocks(const CollectiveCall& call, B all, std::size_t parts) {
  return call.split(all, static_cast<int>(parts));
}
template <class B>
BasicBlocks<B> neighbor_blocks(const CollectiveCall& call, Borrowed<B> all, std::size_t parts) {
  return call.split<B>(all, static_cast<int>(parts));
}
template <class B>
BasicBlocks<B> neighbor_blocks(const CollectiveCall& /*call*/, BasicBlocks<B> all, std::size_t /*parts*/) {
  return all;
}

template <class Result, class In, class Out>
Task<Result> with_neighbors(const Comm& comm, const CollectiveCall& call, const In& in, const Out& out) {
  call.require(comm.topology() != TopologyKind::none, Misuse::topology, "the communicator has no topology");
  const Adjacency& own = comm.neighbors();
  return neighbor_exchange<Result>(call, {own.sources, own.destinations, comm.topology() == TopologyKind::cartesian},
                                   neighbor_blocks(call, in, own.destinations.size()),
                                   neighbor_blocks(call, out, own.sources.size()));
}

}  // namespace detail

template <class V>
Task<> BasicComm<V>::neighbor_allgather(ConstBuffer own, Buffer all, Location where) const {
  return detail::with_neighbors<void>(*this, {port(), calls::neighbor_allgather, where}, ConstBlocks::repeated(own),
                                      all);
}

template <class V>
Task<> BasicComm<V>::neighbor_allgatherv(ConstBuffer own, const Blocks& all, Location where) const {
  return detail::with_neighbors<void>(*this, {port(), calls::neighbor_allgatherv, where}, ConstBlocks::repeated(own),
                                      all);
}

template <class V>
Task<> BasicComm<V>::neighbor_alltoall(ConstBuffer in, Buffer out, Location where) const {
  return detail::with_neighbors<void>(*this, {port(), calls::neighbor_alltoall, where}, in, out);
}

template <class V>
Task<> BasicComm<V>::neighbor_alltoallv(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::with_neighbors<void>(*this, {port(), calls::neighbor_alltoallv, where}, in, out);
}

template <class V>
Task<> BasicComm<V>::neighbor_alltoallw(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::with_neighbors<void>(*this, {port(), calls::neighbor_alltoallw, where}, in, out);
}

template <class V>
Task<Request> BasicComm<V>::ineighbor_allgather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all, Location where) const {
  return detail::with_neighbors<Request>(*this, {port(), calls::ineighbor_allgather, where}, ConstBlocks::repeated(own),
                                         all);
}

template <class V>
Task<Request> BasicComm<V>::ineighbor_allgatherv(Borrowed<ConstBuffer> own, const Blocks& all, Location where) const {
  return detail::with_neighbors<Request>(*this, {port(), calls::ineighbor_allgatherv, where},
                                         ConstBlocks::repeated(own), all);
}

template <class V>
Task<Request> BasicComm<V>::ineighbor_alltoall(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Location where) const {
  return detail::with_neighbors<Request>(*this, {port(), calls::ineighbor_alltoall, where}, in, out);
}

template <class V>
Task<Request> BasicComm<V>::ineighbor_alltoallv(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::with_neighbors<Request>(*this, {port(), calls::ineighbor_alltoallv, where}, in, out);
}

template <class V>
Task<Request> BasicComm<V>::ineighbor_alltoallw(const ConstBlocks& in, const Blocks& out, Location where) const {
  return detail::with_neighbors<Request>(*this, {port(), calls::ineighbor_alltoallw, where}, in, out);
}

}  // namespace smpisim
