#include "smpisim/kernel/event_queue.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

namespace event_queue_test {

using namespace smpisim;

TEST_CASE("events of one date come out in the order in which they were scheduled") {
  std::vector<Event> events(100);
  EventQueue queue;
  for (std::size_t i = 0; i < events.size(); ++i) queue.schedule(events[i], i % 2 == 0 ? 2 : 1);
  for (const std::size_t first : {1, 0}) {
    for (std::size_t i = first; i < events.size(); i += 2) CHECK(&queue.pop() == &events[i]);
  }
  CHECK(queue.empty());
}

TEST_CASE("under random scheduling, moving and cancelling, events come out by date and then by scheduling") {
  using Place = std::pair<double, int>;
  constexpr Place nowhere{infinity, 0};
  // The cache of dates has 256 entries, so it hits with the first count of dates, and both hits and misses with the
  // next.
  for (const unsigned distinct_dates : {3U, 50U, 400U, 1'000'000U}) {
    std::mt19937 random{distinct_dates};
    std::vector<Event> events(1500);
    std::vector<Place> places(events.size(), nowhere);
    EventQueue queue;
    const auto pop_earliest = [&] {
      const auto earliest = std::min_element(places.begin(), places.end());
      REQUIRE(queue.next_date() == earliest->first);
      REQUIRE(&queue.pop() - events.data() == earliest - places.begin());
      *earliest = nowhere;
    };
    for (int step = 0; step < 12'000; ++step) {
      const std::size_t chosen = random() % events.size();
      const auto action = random() % 10;
      if (action == 0) {
        queue.cancel(events[chosen]);
        places[chosen] = nowhere;
      } else if (action == 1 && !queue.empty()) {
        pop_earliest();
      } else {
        places[chosen] = {static_cast<double>(random() % distinct_dates), step};
        queue.schedule(events[chosen], places[chosen].first);
      }
    }
    while (!queue.empty()) pop_earliest();
    CHECK(*std::min_element(places.begin(), places.end()) == nowhere);
  }
}

}  // namespace event_queue_test
