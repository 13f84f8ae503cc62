// One rank's handle on a communicator: a small value, to be copied freely.
//
// Calls return tasks, which do nothing until they are awaited. The buffers of a blocking call must live until its await
// ends, and those of any other until its request is completed. A bad argument throws UsageError.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "smpisim/data/blocks.hpp"
#include "smpisim/data/buffer.hpp"
#include "smpisim/data/groups.hpp"
#include "smpisim/data/op.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/mpi/comm/process_topology.hpp"
#include "smpisim/mpi/message.hpp"
#include "smpisim/p2p/endpoint.hpp"
#include "smpisim/p2p/request.hpp"

namespace smpisim {

template <class V = void>
class BasicComm;
using Comm = BasicComm<>;

namespace detail {
inline Comm comm_at(const Port& port);
/// Throws UsageError if the communicator is null or freed.
inline const Port& port_of(const Comm& comm);
}  // namespace detail

/// A template only so that a program compiles no call that it does not make.
template <class V>
class BasicComm {
  using Counts = std::span<const int>;
  using Outgoing = Borrowed<ConstBuffer>;

 public:
  /// The null communicator.
  BasicComm() = default;

  [[nodiscard]] bool is_null() const { return port_.context == nullptr; }
  [[nodiscard]] int rank() const { return port_.rank; }
  [[nodiscard]] int size() const { return group().size(); }
  [[nodiscard]] const Group& group() const { return context().group; }
  [[nodiscard]] bool is_inter() const { return context().is_inter(); }
  /// Whom a source or a destination names. Only for an inter-communicator is it not `group()`.
  [[nodiscard]] const Group& remote_group() const { return context().peers; }
  [[nodiscard]] int remote_size() const { return remote_group().size(); }
  /// How calls and messages name it to an observer.
  [[nodiscard]] const Context& context() const { return *port().context; }

  // Point to point. docs/model.md gives what each costs. A truncated message throws UsageError.

  /// Returns at once below the detached threshold, and otherwise when the message has arrived.
  Task<> send(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const;
  /// Returns when the message has arrived, whatever its size.
  Task<> ssend(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const;
  /// Returns at once, whatever its size. It needs no attached buffer.
  Task<> bsend(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const;
  /// Costs what a standard send costs.
  Task<> rsend(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const;

  Task<Request> isend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const;
  Task<Request> issend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const;
  Task<Request> ibsend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const;
  Task<Request> irsend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const;

  Task<Status> recv(Buffer data, int source, int tag = 0, Location where = Location::current()) const;
  Task<Request> irecv(Borrowed<Buffer> data, int source, int tag = 0, Location where = Location::current()) const;

  Task<Status> sendrecv(ConstBuffer out, int destination, int send_tag, Buffer in, int source, int receive_tag,
                        Location where = Location::current()) const;
  /// With both tags 0.
  Task<Status> sendrecv(ConstBuffer out, int destination, Buffer in, int source,
                        Location where = Location::current()) const {
    return sendrecv(out, destination, 0, in, source, 0, where);
  }
  Task<Status> sendrecv_replace(Buffer data, int destination, int send_tag, int source, int receive_tag,
                                Location where = Location::current()) const;
  /// One request for both halves. Its status is that of the receive.
  Task<Request> isendrecv(Outgoing out, int destination, int send_tag, Borrowed<Buffer> in, int source, int receive_tag,
                          Location where = Location::current()) const;

  /// Polls until a matching message has been posted.
  Task<Status> probe(int source, int tag = 0, Location where = Location::current()) const;
  Task<std::optional<Status>> iprobe(int source, int tag = 0, Location where = Location::current()) const;
  /// These two also reserve the message.
  Task<Message> mprobe(int source, int tag = 0, Location where = Location::current()) const;
  Task<std::optional<Message>> improbe(int source, int tag = 0, Location where = Location::current()) const;

  /// Persistent requests take no time to make, so these two are not awaited. Rank::start starts them.
  Request send_init(Outgoing data, int destination, int tag = 0, SendMode mode = SendMode::standard,
                    Location where = Location::current()) const;
  Request recv_init(Borrowed<Buffer> data, int source, int tag = 0, Location where = Location::current()) const;

  // Collectives. docs/collectives.md gives their algorithms. Where MPI allows MPI_IN_PLACE, pass `in_place`. Lists,
  // datatypes and operations are borrowed as buffers are. A call that differs from another rank's in kind, root,
  // operation or size throws UsageError.

  Task<> barrier(Location where = Location::current()) const;
  Task<> bcast(Buffer data, int root, Location where = Location::current()) const;
  /// `out` is used on the root alone.
  Task<> reduce(ConstBuffer in, Buffer out, Op op, int root, Location where = Location::current()) const;
  Task<> allreduce(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const;
  Task<> scan(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const;
  /// Rank 0's `out` is left as it is.
  Task<> exscan(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const;
  /// Rank k gets `counts[k]` elements. In place, `out` holds the whole operand and gets the result at its start.
  Task<> reduce_scatter(ConstBuffer in, Buffer out, Counts counts, Op op, Location where = Location::current()) const;
  Task<> reduce_scatter_block(ConstBuffer in, Buffer out, Op op, Location where = Location::current()) const;
  /// `all` is used on the root alone, and holds an equal block for each rank.
  Task<> gather(ConstBuffer own, Buffer all, int root, Location where = Location::current()) const;
  Task<> gatherv(ConstBuffer own, const Blocks& all, int root, Location where = Location::current()) const;
  /// It is `own` that the root may give in place.
  Task<> scatter(ConstBuffer all, Buffer own, int root, Location where = Location::current()) const;
  Task<> scatterv(const ConstBlocks& all, Buffer own, int root, Location where = Location::current()) const;
  Task<> allgather(ConstBuffer own, Buffer all, Location where = Location::current()) const;
  Task<> allgatherv(ConstBuffer own, const Blocks& all, Location where = Location::current()) const;
  Task<> alltoall(ConstBuffer in, Buffer out, Location where = Location::current()) const;
  Task<> alltoallv(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const;
  Task<> alltoallw(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const;

  Task<Request> ibarrier(Location where = Location::current()) const;
  Task<Request> ibcast(Borrowed<Buffer> data, int root, Location where = Location::current()) const;
  Task<Request> ireduce(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op, int root,
                        Location where = Location::current()) const;
  Task<Request> iallreduce(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                           Location where = Location::current()) const;
  Task<Request> iscan(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                      Location where = Location::current()) const;
  Task<Request> iexscan(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                        Location where = Location::current()) const;
  Task<Request> ireduce_scatter(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Counts counts, Op op,
                                Location where = Location::current()) const;
  Task<Request> ireduce_scatter_block(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Op op,
                                      Location where = Location::current()) const;
  Task<Request> igather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all, int root,
                        Location where = Location::current()) const;
  Task<Request> igatherv(Borrowed<ConstBuffer> own, const Blocks& all, int root,
                         Location where = Location::current()) const;
  Task<Request> iscatter(Borrowed<ConstBuffer> all, Borrowed<Buffer> own, int root,
                         Location where = Location::current()) const;
  Task<Request> iscatterv(const ConstBlocks& all, Borrowed<Buffer> own, int root,
                          Location where = Location::current()) const;
  Task<Request> iallgather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all, Location where = Location::current()) const;
  Task<Request> iallgatherv(Borrowed<ConstBuffer> own, const Blocks& all, Location where = Location::current()) const;
  Task<Request> ialltoall(Borrowed<ConstBuffer> in, Borrowed<Buffer> out, Location where = Location::current()) const;
  Task<Request> ialltoallv(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const;
  Task<Request> ialltoallw(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const;

  // Creation. docs/communicators.md gives what each costs. Each is collective, and gives the null communicator to a
  // rank that is left out.

  /// The same ranks and topology, with messages of its own.
  Task<Comm> dup(Location where = Location::current()) const;
  /// Sets `result` at once, but it may be used only when the request is complete.
  Task<Request> idup(Comm& result, Location where = Location::current()) const;
  /// A communicator for each colour, ordered by key and then by rank.
  Task<Comm> split(int color, int key = 0, Location where = Location::current()) const;
  /// A communicator for each host, as MPI_COMM_TYPE_SHARED gives.
  Task<Comm> split_by_host(int key = 0, bool takes_part = true, Location where = Location::current()) const {
    return split_as_by_host(takes_part ? static_cast<int>(port().self->host().id()) : no_color, key, where);
  }
  /// The same with the host given as a colour, so that a replay under another placement makes the recorded parts.
  Task<Comm> split_as_by_host(int color, int key, Location where = Location::current()) const;
  /// All ranks call it. The members of a group name the same one; other ranks may name others, disjoint from it.
  Task<Comm> create(const Group& members, Location where = Location::current()) const;
  /// Only the members call it.
  Task<Comm> create_group(const Group& members, int tag = 0, Location where = Location::current()) const;
  /// Joins this communicator and a disjoint one. `peer`, in which the leaders reach each other, `remote_leader` and
  /// `tag` matter only at `leader`.
  Task<Comm> create_inter(int leader, const Comm& peer, int remote_leader, int tag = 0,
                          Location where = Location::current()) const;
  /// Both sides of an inter-communicator as one, with the side that says `high` last.
  Task<Comm> merge(bool high, Location where = Location::current()) const;
  /// Takes no time. Operations under way finish; the memory is given back after them, once all members have called it.
  Task<> free(Location where = Location::current()) const;

  [[nodiscard]] Similarity compare(const Comm& other) const;

  // Process topologies. Ranks keep their order. The spans that a creation is given must live until its await ends.

  /// Ranks beyond the size of the grid are left out.
  Task<Comm> cart_create(std::span<const int> dims, std::span<const int> periods = {},
                         Location where = Location::current()) const;
  /// Cuts the grid into grids of the dimensions for which `kept` is not 0.
  Task<Comm> cart_sub(std::span<const int> kept, Location where = Location::current()) const;
  /// See Graph for the arguments. Ranks beyond its nodes are left out.
  Task<Comm> graph_create(std::span<const int> index, std::span<const int> edges,
                          Location where = Location::current()) const;
  /// Each rank lists its own neighbours.
  Task<Comm> dist_graph_create_adjacent(const Adjacency& own, Location where = Location::current()) const;
  /// Each rank lists any edges. Neighbours are in the order in which their edges were given.
  Task<Comm> dist_graph_create(std::span<const Edge> edges, bool is_weighted = false,
                               Location where = Location::current()) const;

  [[nodiscard]] TopologyKind topology() const;

  // These throw UsageError if the communicator has no such topology.

  [[nodiscard]] const Grid& grid() const;
  [[nodiscard]] const Graph& graph() const;
  [[nodiscard]] std::vector<int> cart_coordinates() const { return grid().coordinates(rank()); }
  [[nodiscard]] Shift cart_shift(int dimension, int distance = 1) const {
    return grid().shift(rank(), dimension, distance);
  }
  /// This rank's, under any topology. In a grid they are the one before and the one after, for each dimension in turn.
  [[nodiscard]] const Adjacency& neighbors() const;

  // Neighbourhood collectives, under any topology. Blocks are in the order of `neighbors()`, and a plain buffer is one
  // equal block for each neighbour. A rank posts all of its messages at once.

  Task<> neighbor_allgather(ConstBuffer own, Buffer all, Location where = Location::current()) const;
  Task<> neighbor_allgatherv(ConstBuffer own, const Blocks& all, Location where = Location::current()) const;
  Task<> neighbor_alltoall(ConstBuffer in, Buffer out, Location where = Location::current()) const;
  Task<> neighbor_alltoallv(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const;
  Task<> neighbor_alltoallw(const ConstBlocks& in, const Blocks& out, Location where = Location::current()) const;

  Task<Request> ineighbor_allgather(Borrowed<ConstBuffer> own, Borrowed<Buffer> all,
                                    Location where = Location::current()) const;
  Task<Request> ineighbor_allgatherv(Borrowed<ConstBuffer> own, const Blocks& all,
                                     Location where = Location::current()) const;
  Task<Request> ineighbor_alltoall(Borrowed<ConstBuffer> in, Borrowed<Buffer> out,
                                   Location where = Location::current()) const;
  Task<Request> ineighbor_alltoallv(const ConstBlocks& in, const Blocks& out,
                                    Location where = Location::current()) const;
  Task<Request> ineighbor_alltoallw(const ConstBlocks& in, const Blocks& out,
                                    Location where = Location::current()) const;

 private:
  friend Comm detail::comm_at(const Port& port);
  friend const Port& detail::port_of(const Comm& comm);
  friend void note_result(CallResult& result, const BasicComm& comm) { result.created = comm.port_.context; }

  explicit BasicComm(const Port& port) : port_{port} {}

  [[nodiscard]] const Port& port() const {
    if (is_null() || port_.is_stale()) [[unlikely]] {
      throw_usage_error(Misuse::comm, is_null() ? "the communicator is null" : "the communicator was freed");
    }
    return port_;
  }

  Port port_;
};

inline Comm detail::comm_at(const Port& port) { return Comm{port}; }
inline const Port& detail::port_of(const Comm& comm) { return comm.port(); }

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/comm/collectives.ipp"
#include "smpisim/mpi/comm/communicators.ipp"
#include "smpisim/mpi/comm/neighborhoods.ipp"
#include "smpisim/mpi/comm/point_to_point.ipp"
#include "smpisim/mpi/comm/topologies.ipp"
#endif
