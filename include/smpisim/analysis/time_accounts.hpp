// Adds up the time of each rank and of each site, for the profile.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "smpisim/analysis/parts.hpp"
#include "smpisim/call/transfer.hpp"
#include "smpisim/trace/sites.hpp"

namespace smpisim::detail {

/// A stretch of one rank's time. Those of a rank come in order, and leave no gap.
struct Interval {
  double begin;
  double end;
  RankId rank;
  SiteId site;
  Part part;
};

struct PathStep;

/// For a report, which wants more than the totals.
class ActivityListener {
 public:
  virtual void on_interval(const Interval& interval) = 0;
  virtual void on_arrival(Transfer& transfer, const PathStep& step) = 0;

 protected:
  ~ActivityListener() = default;
};

class TimeAccounts {
 public:
  struct Algorithm {
    const char* name;
    std::uint64_t count;
    std::size_t least_bytes;
    std::size_t most_bytes;
  };
  struct Account {
    Breakdown parts{};
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::vector<Algorithm> algorithms{};
  };

  TimeAccounts(RankId ranks, ActivityListener* listener) : ranks_(ranks), listener_{listener} {}

  SiteId site(const CallType& type, Location where) {
    const SiteId id = sites_.find(&type, where);
    if (id == accounts_.size()) [[unlikely]] {
      accounts_.emplace_back();
    }
    return id;
  }

  void count(SiteId site, std::size_t bytes) {
    ++accounts_[site].count;
    accounts_[site].bytes += bytes;
  }

  void count_algorithm(SiteId site, const char* name, std::size_t bytes) {
    std::vector<Algorithm>& used = accounts_[site].algorithms;
    auto entry = std::find_if(used.begin(), used.end(), [name](const Algorithm& other) { return other.name == name; });
    if (entry == used.end()) entry = used.insert(entry, {name, 0, bytes, bytes});
    *entry = {name, entry->count + 1, std::min(entry->least_bytes, bytes), std::max(entry->most_bytes, bytes)};
  }

  [[gnu::always_inline]] void book(const Interval& interval) {
    ranks_[interval.rank][interval.part] += interval.end - interval.begin;
    accounts_[interval.site].parts[interval.part] += interval.end - interval.begin;
    if (listener_ != nullptr) listener_->on_interval(interval);
  }

  /// For receive overheads that a test spent, which is known only once it has succeeded.
  void rebook_as_overhead(RankId rank, SiteId site, double seconds) {
    for (Breakdown* parts : {&ranks_[rank], &accounts_[site].parts}) {
      (*parts)[Part::polling] = std::max(0.0, (*parts)[Part::polling] - seconds);
      (*parts)[Part::overhead] += seconds;
    }
  }

  [[nodiscard]] const SiteTable& sites() const { return sites_; }
  [[nodiscard]] const std::vector<Account>& by_site() const { return accounts_; }
  [[nodiscard]] std::vector<Breakdown>& ranks() { return ranks_; }

 private:
  SiteTable sites_;
  std::vector<Account> accounts_;
  std::vector<Breakdown> ranks_;
  ActivityListener* listener_;
};

}  // namespace smpisim::detail
