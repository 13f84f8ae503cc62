// A time-independent trace, read and checked. It can then be replayed any number of times, from any thread.
//
// The text is read once, from start to end. Beyond a few MiB the packed actions wait in a temporary file.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/io/rank_spool.hpp"

namespace smpisim {

namespace detail::ti {
struct TraceData;
}

/// Copies share their data.
class Trace {
 public:
  /// See load_trace and parse_trace.
  explicit Trace(std::shared_ptr<const detail::ti::TraceData> data) : data_{std::move(data)} {}

  [[nodiscard]] SMPISIM_INLINE int ranks() const;
  /// Where the trace was ambiguous or odd, and how it was understood.
  [[nodiscard]] SMPISIM_INLINE std::span<const std::string> remarks() const;
  /// Those that its actions were read from: one for all the ranks, or one for each.
  [[nodiscard]] SMPISIM_INLINE std::vector<std::string> files() const;
  /// Whether its files are named as SimGrid names them.
  [[nodiscard]] SMPISIM_INLINE bool is_from_simgrid() const;
  [[nodiscard]] const detail::ti::TraceData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::ti::TraceData> data_;
};

/// Reads a trace of all the ranks, or an index that lists one such trace or one for each rank. Throws InputError.
SMPISIM_INLINE Trace load_trace(const std::string& path, std::size_t memory_budget = detail::RankSpool::default_budget);

/// The same for the text of a trace. `name` stands for its file in messages.
SMPISIM_INLINE Trace parse_trace(std::string_view text, const std::string& name = "trace",
                                 std::size_t memory_budget = detail::RankSpool::default_budget);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/replay/format/trace.ipp"
#endif
