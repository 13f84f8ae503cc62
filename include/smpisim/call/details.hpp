// The arguments of calls beyond the peer, the tag and the size. The table of calls gives each call one of these types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <variant>

#include "smpisim/call/context.hpp"
#include "smpisim/data/blocks.hpp"
#include "smpisim/data/group.hpp"
#include "smpisim/data/op.hpp"

namespace smpisim {

class Host;
class Request;

struct NoDetails {};

/// The flops of a computation, or the seconds of a sleep.
struct Amount {
  double value;
};

/// Of a call that sends and receives. The call's own peer, tag and size are those of the send.
struct ReceiveHalf {
  int source;
  int tag;
  std::size_t bytes;
  bool is_local_copy;  ///< the rank would only receive its own message, so a blocking call sends none
};

/// Of the receive of what a matched probe found. The call's peer and tag are those of the message.
struct ProbedMessage {
  std::size_t bytes;
};

using RequestList = std::span<const Request>;

/// Whom a rank exchanges blocks with in a neighbourhood collective: ranks, or proc_null, in the order of the blocks. A
/// rank may appear more than once, and may be its own neighbour.
struct Neighbors {
  std::span<const int> sources{};
  std::span<const int> destinations{};
  /// The lists hold a lower and an upper neighbour for each dimension. What is sent down arrives from above, even where
  /// both are the same rank.
  bool is_grid = false;
};

/// The arguments of a collective as they were passed. A single buffer is `in[0]` or `out[0]`. The call's peer is the
/// root, and its size this rank's own block; for an alltoallv or among neighbours, all that the rank sends.
struct CollectiveArguments {
  ConstBlocks in{};
  ConstBlocks out{};
  std::span<const int> counts{};  ///< of a reduce_scatter
  Op op{};
  Neighbors neighbors{};
  const char* algorithm = "default";  ///< the one that was finally chosen
};

/// Each call sets the fields that it has an argument for. The peer and tag of an inter-communicator's creation are its
/// local leader and its tag.
struct CommCreation {
  int color = 0;  ///< for a split by host, its id or no_color; for a merge, 1 if high
  int key = 0;
  Group group{};                  ///< the members, where they are known beforehand
  int leading_ranks = 0;          ///< in place of the group, where the members are the first ranks of the parent
  const Context* peer = nullptr;  ///< with the next, at the leader of an inter-communicator's creation
  int remote_leader = 0;
  const Context* const* duplicate = nullptr;  ///< where an idup has put its result, once the call has ended
};

/// A place in a rank's part of a window. Without a type, the data there is shaped like the origin's buffer.
struct Target {
  int rank = 0;
  std::ptrdiff_t displacement = 0;  ///< in the target's units; in a dynamic window, an address
  std::size_t count = 0;
  const Datatype* type = nullptr;
};

enum class WindowFlavor : std::uint8_t { created, allocated, shared, dynamic };
enum class LockType : std::uint8_t { shared, exclusive };

/// Each call on a window sets the fields that it has an argument for. The call's context is the window's own, its peer
/// the target, and its size the bytes that move.
struct WindowCall {
  Target target{};  ///< with the count and the type filled in
  Op op{};
  unsigned assertions = 0;
  LockType lock = LockType::shared;
  Group group{};
};

/// A pointer to `Of<D>`, for any type D of details.
template <template <class> class Of>
using AnyDetails = std::variant<const Of<NoDetails>*, const Of<Amount>*, const Of<Host>*, const Of<ReceiveHalf>*,
                                const Of<ProbedMessage>*, const Of<RequestList>*, const Of<CollectiveArguments>*,
                                const Of<CommCreation>*, const Of<WindowCall>*>;

/// Refers to the details of any call.
class CallDetails {
 public:
  CallDetails() = default;
  template <class Details>
  explicit CallDetails(const Details& details) : details_{&details} {}

  /// Null if they are of another type: `if (const CollectiveArguments* given = call.details)`.
  template <class Details>
  operator const Details*() const {
    const Details* const* held = std::get_if<const Details*>(&details_);
    return held != nullptr ? *held : nullptr;
  }

  /// For a call whose row names that type.
  template <class Details>
  [[nodiscard]] const Details& as() const {
    return *std::get<const Details*>(details_);
  }

 private:
  AnyDetails<std::type_identity_t> details_;
};

}  // namespace smpisim
