// What the recorder keeps for one rank: where its lines go, and the numbers of its requests, communicators and windows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "smpisim/base/slots.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/replay/format/recording.hpp"
#include "smpisim/replay/format/request_name.hpp"

namespace smpisim::detail::ti {

/// A request, or the receive of a blocking call.
struct RecordedRequest {
  static constexpr int unwritten = -1;

  int number = unwritten;  ///< one on proc_null is written only if it comes to be tested, which takes time
  RequestName name{-1, -1, -1};
  std::uint64_t line = 0;
  bool has_wildcard = false;
  bool is_cancel_written = false;
};

class RankRecorder {
 public:
  RankRecorder(Recording& recording, const Rank& own_rank) : rank{own_rank}, recording_{recording} {}

  Line line(std::string_view action) { return recording_.start_line(rank.id(), action); }
  Line line(const CallType& call) { return line(call.action); }
  Line last_line() { return recording_.last_line(rank.id()); }
  [[nodiscard]] std::uint64_t line_count() const { return recording_.line_count(rank.id()); }
  void amend(const Outcome& outcome) { recording_.amend(rank.id(), outcome); }

  /// The number of a communicator or a window. Call it before starting the line, for it may write one.
  int number_of(const Context& context) {
    if (&context == &rank.world_context()) return 0;
    if (const auto found = contexts_.find(context.id); found != contexts_.end()) return found->second;
    if (context.group.size() > 1) refuse(rank.last_call());
    line("comm_self").key(Key::made, next_made());  // the only one that no call makes
    return contexts_[context.id] = made_;
  }

  /// Keeping only the time that such a call took would make every other replay silently wrong.
  [[noreturn]] void refuse(const CallSummary& call) const {
    throw_usage_error(concat(rank.name(), ": ", rank.simulation().describe(call)), Misuse::other,
                      "a time-independent trace holds the calls of MPI alone, and not those of OpenSHMEM");
  }

  /// Ends the line of a call on the communicator `number`.
  void end_on(int number) {
    if (number != 0) last_line().key(Key::comm, number);
  }

  int next_made() { return ++made_; }
  void note_made(const Context* context) {
    if (context != nullptr) contexts_[context->id] = made_;
  }
  void forget(const Context& context) { contexts_.erase(context.id); }

  [[nodiscard]] int rank_in(const Context& context) const { return context.group.rank_of(rank.id()); }

  /// Gives the request that the last line starts a number. Numbers are used again once released.
  RecordedRequest number_request(RequestName name = {-1, -1, -1}, bool has_wildcard = false) {
    const int number = static_cast<int>(numbers_.add()) - 1;
    last_line().key(Key::req, number);
    return {number, name, line_count(), has_wildcard};
  }

  void release(const RecordedRequest& request) {
    if (request.number != RecordedRequest::unwritten) numbers_.free(static_cast<std::uint32_t>(request.number) + 1);
  }

  [[nodiscard]] std::size_t open_requests() const { return numbers_.in_use(); }

  /// A `wait` or `test` line. SimGrid reads the message's name, and smpisim the number.
  Line line_on(const CallType& call, const RecordedRequest& request) {
    return (line(call) << request.name.source << request.name.destination << request.name.tag)
        .key(Key::req, request.number);
  }

  const Rank& rank;
  std::vector<RecordedRequest> starting;      ///< the requests that the call under way will give
  RecordedRequest receiving;                  ///< the receive or the probe that it blocks on, if its line is not 0
  const CallType* completing = nullptr;       ///< that call, if it is a wait or a test
  std::vector<const CallType*> opaque_calls;  ///< those under way that the format has no word for
  double opaque_since = 0;
  bool is_probing = false;
  bool is_located = false;  ///< the `location` line of the coming call has been written

 private:
  Recording& recording_;
  std::unordered_map<std::uint32_t, int> contexts_;
  SlotNumbers numbers_;
  int made_ = 0;
};

}  // namespace smpisim::detail::ti
