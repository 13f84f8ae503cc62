// What each rank's own code has counted, up to its latest call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"

namespace smpisim {

namespace detail {

/// An event that is not counted must never read as zero.
inline std::size_t event_index(std::span<const std::string> names, std::string_view event) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == event) return index;
  }
  std::string message = "the event '";
  message.append(event).append(names.empty() ? "' is not counted, nor is any other" : "' is not counted; these are:");
  for (const std::string& name : names) message.append(" ").append(name);
  throw InputError{message};
}

}  // namespace detail

class CounterTotals {
 public:
  /// Events may be appended during a run; an index, once given, stays.
  [[nodiscard]] std::span<const std::string> names() const { return names_; }

  /// Throws InputError for an event that is not counted.
  [[nodiscard]] std::size_t index_of(std::string_view event) const { return detail::event_index(names_, event); }

  /// In the order of `names`, and valid until an event or a rank is added.
  [[nodiscard]] std::span<const std::int64_t> of(std::uint32_t rank) const {
    return {totals_.data() + rank * names_.size(), names_.size()};
  }
  [[nodiscard]] std::span<std::int64_t> of(std::uint32_t rank) {
    return {totals_.data() + rank * names_.size(), names_.size()};
  }

  [[nodiscard]] std::int64_t of(std::uint32_t rank, std::string_view event) const {
    if (rank >= ranks_) throw_input_error("there is no rank ", static_cast<int>(rank), " among ", ranks_);
    return of(rank)[index_of(event)];
  }

  void set_rank_count(std::uint32_t ranks) {
    ranks_ = ranks;
    totals_.resize(ranks * names_.size());
  }

  /// Returns the index of the new event, which every rank has counted 0 times.
  std::size_t add_event(std::string name) {
    const std::size_t width = names_.size();
    std::vector<std::int64_t> wider(ranks_ * (width + 1));
    for (std::uint32_t rank = 0; rank < ranks_; ++rank) std::copy_n(of(rank).data(), width, &wider[rank * (width + 1)]);
    totals_ = std::move(wider);
    names_.push_back(std::move(name));
    return width;
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::int64_t> totals_;
  std::uint32_t ranks_ = 0;
};

}  // namespace smpisim
