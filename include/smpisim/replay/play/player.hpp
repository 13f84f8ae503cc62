// The state of a replay and of each of its ranks, on which the actions work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "smpisim/data/derived.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/mpi/window.hpp"
#include "smpisim/replay/format/trace_parser.hpp"
#include "smpisim/replay/play/open_requests.hpp"

namespace smpisim::detail::ti {

/// What the ranks of one replay share.
class ReplayState {
 public:
  explicit ReplayState(const TraceData& data) : trace{data} {
    for (std::size_t code = 0; code < type_sizes.size(); ++code) coded_types_[code] = &type_of_size(type_sizes[code]);
    default_type_ = &type_of_size(data.default_type_size);
  }

  /// The type in a field of the current action, or the default one if the line stops short of it.
  const Datatype& type(std::size_t field) {
    if (field >= action.size()) return *default_type_;
    const int code = action.integer(field);
    if (code >= 0 && static_cast<std::size_t>(code) < coded_types_.size()) [[likely]] {
      return *coded_types_[static_cast<std::size_t>(code)];
    }
    if (code != derived_code) action.reject(code, " is no datatype code; they go from -1 to ", coded_types_.size() - 1);
    remark("SimGrid does not record the size of a derived datatype (-1), so such messages are replayed empty");
    return type_of_size(0);
  }

  /// No payload is moved, so a type is only its size, and the number of basic values in it.
  const Datatype& type_of_size(std::size_t bytes, std::size_t values = 1) {
    const auto extent = static_cast<std::ptrdiff_t>(bytes);
    const TypeFacts facts{
        .size = bytes, .extent = extent, .true_extent = extent, .primitives = values, .kind = Kind::uint8};
    return types_.try_emplace({bytes, values}, facts).first->second;
  }

  /// Some algorithms treat a derived type apart.
  const Datatype& derived_type_of_size(std::size_t bytes) {
    if (!derived_types_.contains(bytes)) derived_types_.emplace(bytes, types::contiguous(1, type_of_size(bytes)));
    return derived_types_.at(bytes);
  }

  void remark(const char* text) { remarks.add(action.where(), text); }

  const TraceData& trace;
  Action action;  ///< the line that is being started; any wait may replace it with another rank's
  Remarks remarks;

 private:
  std::map<std::pair<std::size_t, std::size_t>, Datatype> types_;
  std::map<std::size_t, SharedType> derived_types_;
  std::array<const Datatype*, type_sizes.size()> coded_types_{};
  const Datatype* default_type_ = nullptr;
};

/// The communicator, source, tag and size of a message that a matched probe has reserved.
using MessageName = std::tuple<const Context*, int, int, std::size_t>;

/// What a collective with a count for each rank borrows.
struct Lists {
  std::vector<int> sent;
  std::vector<int> received;
  std::vector<int> ranks;
  std::vector<std::ptrdiff_t> offsets;
  std::vector<const Datatype*> types;
};

struct ReplayedWindow {
  Window window;
  bool has_ended_early = false;  ///< a test has ended the exposure, so the wait that follows does nothing
};

/// What few traces need, kept apart so that a rank stays small.
struct OptionalState {
  Location previous_location;
  Location location;
  Lists lists;  ///< of the collective that is being started
  std::vector<std::pair<const Pending*, Lists>> kept_lists;
  std::unordered_map<int, Comm> communicators;
  std::unordered_map<int, ReplayedWindow> windows;
  std::multimap<MessageName, Message> probed;
};

/// What last completed requests that a later `wait` may still name.
enum class EarlyCompletion : std::uint8_t { none, by_test, by_unnamed_wait };

class Player {
 public:
  Player(ReplayState& shared, Rank& own_rank)
      : replay{shared},
        self{own_rank},
        world{own_rank.world()},
        reader_{shared.trace.spool, static_cast<std::size_t>(world.rank())},
        file_{shared.trace.file_of(static_cast<std::size_t>(world.rank()))} {}

  /// Puts the rank's next line in `replay.action`; false after the last.
  bool advance() {
    const std::string_view packed = reader_.next();
    if (packed.empty()) return false;
    replay.action.unpack(packed, file_);
    if (!uses_source_lines) where = replay.action.where();
    return true;
  }

  /// The communicator of the current action.
  const Comm& comm(Key key = Key::comm) {
    const int number = replay.action.integer_or(key, 0);
    if (number == 0) [[likely]] {
      return world;
    }
    const auto found = optional().communicators.find(number);
    if (found == optional().communicators.end()) replay.action.reject("this rank has made no communicator ", number);
    return found->second;
  }

  OptionalState& optional() {
    if (!optional_) optional_ = std::make_unique<OptionalState>();
    return *optional_;
  }

  // An action starts at most one task, which the rank then awaits.

  void start(Task<> task) { plain_task = std::move(task); }
  void start(Task<Status> task) { status_task = std::move(task); }
  /// The request gets the line's number if it has one, and else `name`.
  void start(Task<Request> task, RequestName name) {
    request_name = replay.action.has(Key::req) ? RequestName::numbered(replay.action.integer_or(Key::req, 0)) : name;
    request_task = std::move(task);
  }

  ReplayState& replay;
  Rank& self;
  const Comm world;
  Location where;  ///< of the calls that the current action makes

  Task<> plain_task;
  Task<Status> status_task;
  Task<Request> request_task;
  RequestName request_name{};

  bool uses_source_lines = false;  ///< `where` follows the `location` lines
  EarlyCompletion early_completion = EarlyCompletion::none;
  bool has_sourceless_start = false;
  bool is_gathering = false;  ///< `awaited` is being filled, by `wait` lines that end in more=1
  OpenRequests requests;
  std::vector<Request> awaited;

 private:
  RankSpool::Reader reader_;
  const char* file_;
  std::unique_ptr<OptionalState> optional_;
};

}  // namespace smpisim::detail::ti
