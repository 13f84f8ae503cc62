#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "smpisim/analysis/path_history.hpp"
#include "smpisim/analysis/time_bins.hpp"

namespace smpisim::detail {

TEST_CASE("the history keeps each path's totals, in memory that does not follow its length") {
  struct Head {
    StepId step = 0;
    double time = 0;
    std::array<double, 5> by_site{};
  };
  for (const unsigned one_in : {2U, 50U, 1'000'000U}) {  // how rarely one path takes over another
    std::mt19937 random{one_in};
    std::vector<Head> heads(12);
    PathHistory history{12, 1, 64};
    std::size_t most_steps = 0;
    for (int i = 0; i < 60'000; ++i) {
      const auto rank = static_cast<RankId>(random() % heads.size());
      Head& head = heads[rank];
      if (random() % one_in == 0) head = heads[random() % heads.size()];
      const auto site = static_cast<SiteId>(random() % head.by_site.size());
      const double length = 1 + static_cast<double>(random() % 9);
      PathStep& step = history.extend(head.step, rank, site);
      step.begin = head.time;
      step.end = head.time += length;
      head.by_site[site] += length;
      most_steps = std::max(most_steps, history.size());
      if (!history.wants_collection()) continue;
      history.collect([&](auto visit) {
        for (Head& root : heads) visit(root.step);
      });
    }
    CHECK(most_steps <= 8192);
    const Digest digest = history.finish(heads[3].step);
    std::array<double, 5> by_site{};
    for (const auto& [subject, index, amount] : digest.weights) {
      if (subject == Digest::Subject::site) by_site.at(index / all_parts.size()) += amount;
    }
    CHECK(by_site == heads[3].by_site);
    CHECK(digest.trail.size() <= 64);
    CHECK(std::ranges::is_sorted(digest.trail, {}, &PathPoint::time));
    CHECK(digest.trail.back().time == heads[3].time);
  }
}

TEST_CASE("time bins keep their amounts in place as they widen") {
  TimeBins bins{4, 2};
  bins.add(1, 0.25, 0.75, 6);
  bins.add(1, 1, 7, 12);
  CHECK(bins.cover(7) == 4);
  CHECK(bins.width() == 2);
  CHECK(std::ranges::equal(bins.lane(1), std::array{8.0, 4.0, 4.0, 2.0}));
  CHECK(std::ranges::equal(bins.lane(0), std::array{0.0, 0.0, 0.0, 0.0}));
}

}  // namespace smpisim::detail
