// Counters that move only when told to, for tests that assert exact times.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/measure/counter_totals.hpp"

namespace smpisim {

class MockCounters {
 public:
  MockCounters(std::initializer_list<const char*> names) {
    for (const char* name : names) add_event(name);
  }

  void add_event(std::string name) {
    names_.push_back(std::move(name));
    totals_.push_back(0);
  }

  /// The rank whose code is running is credited. Throws InputError for an event that it was not given.
  void add(std::string_view event, std::int64_t count) { totals_[detail::event_index(names_, event)] += count; }

  [[nodiscard]] std::span<const std::string> names() const { return names_; }
  void read(std::span<std::int64_t> totals) const { std::copy(totals_.begin(), totals_.end(), totals.begin()); }

 private:
  std::vector<std::string> names_;
  std::vector<std::int64_t> totals_;
};

}  // namespace smpisim
