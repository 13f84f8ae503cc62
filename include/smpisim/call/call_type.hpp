// What one row of the table of calls says.
//
// Code that treats calls differently switches on the family and then on the kind, with no default, so that a new one
// does not compile until each such place has a case for it. A new call of a known kind needs none.
#pragma once

#include <array>
#include <cstdint>

#include "smpisim/data/envelope.hpp"

namespace smpisim {

enum class CallFamily : std::uint8_t {
  local,
  point_to_point,
  probe,
  completion,
  collective,
  communicator,
  one_sided,
  window,
  shmem
};

/// What a call does, within its family. The blocking and the immediate form of a call are of one kind.
namespace call_kinds {

// clang-format off
enum class Local : std::uint8_t { init, finalize, compute, sleep, wtime, spin, migrate, other };
enum class PointToPoint : std::uint8_t { send, recv, sendrecv, mrecv, prepare, start };
enum class Probe : std::uint8_t { probe, iprobe, mprobe, improbe };
enum class Completion : std::uint8_t {
  wait, wait_all, wait_any, wait_some, test, test_all, test_any, test_some, get_status, cancel
};
enum class Collective : std::uint8_t {
  barrier, bcast, reduce, allreduce, scan, exscan, reduce_scatter, reduce_scatter_block, gather, gatherv, scatter,
  scatterv, allgather, allgatherv, alltoall, alltoallv, alltoallw, neighbors
};
enum class Communicator : std::uint8_t {
  dup, dup_and_barrier, split, split_type, create, create_group, create_inter, merge, free
};
enum class OneSided : std::uint8_t { put, get, accumulate, get_accumulate, compare_and_swap };
enum class WindowControl : std::uint8_t {
  create, create_shared, free, fence, post, start, complete, wait, test, lock, unlock, lock_all, unlock_all, flush,
  flush_all, flush_local, flush_local_all, sync
};
// clang-format on

constexpr CallFamily family_of(Local /*kind*/) { return CallFamily::local; }
constexpr CallFamily family_of(PointToPoint /*kind*/) { return CallFamily::point_to_point; }
constexpr CallFamily family_of(Probe /*kind*/) { return CallFamily::probe; }
constexpr CallFamily family_of(Completion /*kind*/) { return CallFamily::completion; }
constexpr CallFamily family_of(Collective /*kind*/) { return CallFamily::collective; }
constexpr CallFamily family_of(Communicator /*kind*/) { return CallFamily::communicator; }
constexpr CallFamily family_of(OneSided /*kind*/) { return CallFamily::one_sided; }
constexpr CallFamily family_of(WindowControl /*kind*/) { return CallFamily::window; }

}  // namespace call_kinds

/// A value of one of those enumerations, or a family that has no kinds.
class CallKind {
 public:
  constexpr CallKind(CallFamily family) : family_{family} {}
  template <class Kind>
  constexpr CallKind(Kind kind) : family_{call_kinds::family_of(kind)}, value_{static_cast<std::uint8_t>(kind)} {}

  [[nodiscard]] constexpr CallFamily family() const { return family_; }

  /// `Kind` is the enumeration of its family.
  template <class Kind>
  [[nodiscard]] constexpr Kind as() const {
    return static_cast<Kind>(value_);
  }

  constexpr bool operator==(const CallKind&) const = default;

 private:
  CallFamily family_;
  std::uint8_t value_ = 0;
};

enum class CallForm : std::uint8_t { blocking, immediate };

/// To be combined with |.
namespace call_traits {
inline constexpr unsigned polls = 1;     ///< time that passes in it for no other cause is polling
inline constexpr unsigned idles = 2;     ///< likewise, sleeping
inline constexpr unsigned hidden = 4;    ///< a timeline does not show it as a call
inline constexpr unsigned rewrites = 8;  ///< it writes all that it sends, even if the values are those of last time
}  // namespace call_traits

/// Each is a constant in `calls`, and is identified by its address.
struct CallType {
  [[nodiscard]] constexpr CallFamily family() const { return kind.family(); }
  [[nodiscard]] constexpr bool is_immediate() const { return form == CallForm::immediate; }
  [[nodiscard]] constexpr bool has(unsigned trait) const { return (traits & trait) != 0; }

  const char* name;
  CallKind kind;
  CallForm form = CallForm::blocking;  ///< an immediate call gives a request
  SendMode mode = SendMode::standard;
  unsigned traits = 0;
  const char* action = nullptr;                 ///< its word in a time-independent trace, if it has a line of its own
  const char* state = nullptr;                  ///< its name in a timeline, if that is not the name of an MPI function
  std::array<double, 3> colour{0.5, 0.5, 0.5};  ///< red, green and blue there
};

/// A row with the type of its details, which the compiler then asks of each place that makes the call.
template <class Details>
struct CallTypeWith : CallType {};

}  // namespace smpisim
