// The neighbourhood collectives of Comm, under any topology. Blocks are in the order of `neighbors()`, and a plain
// buffer is one equal block for each neighbour. A rank posts all of its messages at once.
#pragma once

#include "smpisim/mpi/topologies.hpp"

namespace smpisim {

/// CallInfo::bytes is all that the rank sends, and the details are CollectiveArguments.
namespace calls {
inline constexpr CallType neighbor_allgather{"neighbor_allgather", CallFamily::collective};
inline constexpr CallType neighbor_allgatherv{"neighbor_allgatherv", CallFamily::collective};
inline constexpr CallType neighbor_alltoall{"neighbor_alltoall", CallFamily::collective};
inline constexpr CallType neighbor_alltoallv{"neighbor_alltoallv", CallFamily::collective};
inline constexpr CallType neighbor_alltoallw{"neighbor_alltoallw", CallFamily::collective};
inline constexpr CallType ineighbor_allgather{"ineighbor_allgather", CallFamily::collective};
inline constexpr CallType ineighbor_allgatherv{"ineighbor_allgatherv", CallFamily::collective};
inline constexpr CallType ineighbor_alltoall{"ineighbor_alltoall", CallFamily::collective};
inline constexpr CallType ineighbor_alltoallv{"ineighbor_alltoallv", CallFamily::collective};
inline constexpr CallType ineighbor_alltoallw{"ineighbor_alltoallw", CallFamily::collective};
}  // namespace calls

template <class Handle>
class Neighborhoods : public Topologies<Handle> {
 public:
  using Topologies<Handle>::Topologies;

  Task<> neighbor_allgather(ConstBuffer own, Buffer all, Location where = Location::current()) const {
    return exchange<void>({*this, calls::neighbor_allgather, where}, ConstBlocks::repeated(own), all);
  }
  Task<> neighbor_allgatherv(ConstBuffer own, const Blocks& all, Location where = Location::current()) const {
    return exchange<void>({*this, calls::neighbor_allgatherv, where}, ConstBlocks::repeated(own), all);
  }
  Task<> neighbor_alltoall(ConstBuffer in, Buffer out, Location where = Location::current()) const {
    return exchange<void>({*this, calls::neighbor_alltoall, where}, in, out);
  }
  Task<> neighbor_alltoallv(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const {
    return exchange<void>({*this, calls::neighbor_alltoallv, where}, in, out);
  }
  Task<> neighbor_alltoallw(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const {
    return exchange<void>({*this, calls::neighbor_alltoallw, where}, in, out);
  }

  Task<Request> ineighbor_allgather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all,
                                    Location where = Location::current()) const {
    return exchange<Request>({*this, calls::ineighbor_allgather, where}, ConstBlocks::repeated(own), all);
  }
  Task<Request> ineighbor_allgatherv(Borrowed<ConstBuffer> own, const Blocks& all,
                                     Location where = Location::current()) const {
    return exchange<Request>({*this, calls::ineighbor_allgatherv, where}, ConstBlocks::repeated(own), all);
  }
  Task<Request> ineighbor_alltoall(Borrowed<ConstBuffer> in, Borrowed<Buffer> out,
                                   Location where = Location::current()) const {
    return exchange<Request>({*this, calls::ineighbor_alltoall, where}, in, out);
  }
  Task<Request> ineighbor_alltoallv(const ConstBlocks& in, const Blocks& out,
                                    Location where = Location::current()) const {
    return exchange<Request>({*this, calls::ineighbor_alltoallv, where}, in, out);
  }
  Task<Request> ineighbor_alltoallw(const ConstBlocks& in, const Blocks& out,
                                    Location where = Location::current()) const {
    return exchange<Request>({*this, calls::ineighbor_alltoallw, where}, in, out);
  }

 private:
  template <class B>
  static BasicBlocks<B> blocks_of(const detail::CollectiveCall& call, B all, std::size_t parts) {
    return call.split(all, static_cast<int>(parts));
  }
  template <class B>
  static BasicBlocks<B> blocks_of(const detail::CollectiveCall& call, Borrowed<B> all, std::size_t parts) {
    return call.split<B>(all, static_cast<int>(parts));
  }
  template <class B>
  static BasicBlocks<B> blocks_of(const detail::CollectiveCall& /*call*/, BasicBlocks<B> all, std::size_t /*parts*/) {
    return all;
  }

  template <class Result, class In, class Out>
  Task<Result> exchange(const detail::CollectiveCall& call, const In& in, const Out& out) const {
    call.require(this->topology() != TopologyKind::none, Misuse::topology, "the communicator has no topology");
    const Adjacency& own = this->neighbors();
    return detail::neighbor_exchange<Result>(
        call, {own.sources, own.destinations, this->topology() == TopologyKind::cartesian},
        blocks_of(call, in, own.destinations.size()), blocks_of(call, out, own.sources.size()));
  }
};

}  // namespace smpisim
