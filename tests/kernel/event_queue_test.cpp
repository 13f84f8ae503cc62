#include "smpisim/kernel/event_queue.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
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

TEST_CASE("under random scheduling, moving and cancelling, the earliest event always comes out next") {
  for (const unsigned distinct_dates : {3U, 50U, 1'000'000U}) {
    std::mt19937 random{distinct_dates};
    std::vector<Event> events(200);
    std::vector<double> dates(events.size(), infinity);
    EventQueue queue;
    for (int step = 0; step < 5000; ++step) {
      const std::size_t chosen = random() % events.size();
      const auto action = random() % 4;
      if (action == 0) {
        queue.cancel(events[chosen]);
        dates[chosen] = infinity;
      } else if (action == 1 && !queue.empty()) {
        const double date = queue.next_date();
        REQUIRE(date == *std::min_element(dates.begin(), dates.end()));
        REQUIRE(std::exchange(dates[static_cast<std::size_t>(&queue.pop() - events.data())], infinity) == date);
      } else {
        queue.schedule(events[chosen], dates[chosen] = static_cast<double>(random() % distinct_dates));
      }
      REQUIRE(queue.empty() == (*std::min_element(dates.begin(), dates.end()) == infinity));
    }
  }
}

}  // namespace event_queue_test
