#include "smpisim/p2p/match_queue.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <random>
#include <vector>

#include "smpisim/p2p/message_state.hpp"

namespace match_queue_test {

using namespace smpisim;
using detail::Queued;

/// Grows and drains a queue several times, and holds each search to a linear one over a plain list.
template <Queued queued>
void check_against_list(unsigned seed) {
  std::mt19937 random{seed};
  const unsigned sources = 1U << random() % 8;
  const auto envelope = [&](bool is_pattern) {
    Envelope made{static_cast<std::uint32_t>(random() % 2), static_cast<int>(random() % sources),
                  static_cast<int>(random() % 6)};
    if (is_pattern && random() % 5 == 0) made.source = any_source;
    if (is_pattern && random() % 9 == 0) made.tag = any_tag;
    return made;
  };
  detail::Pool pool;
  detail::MatchQueue<queued> queue;
  std::deque<MessageState> transfers;
  std::vector<MessageState*> list;
  for (int step = 0; step < 4000; ++step) {
    if (random() % 10 < (step / 500 % 2 == 0 ? 8U : 1U)) {
      MessageState& added = transfers.emplace_back();
      added.envelope = envelope(queued == Queued::receives);
      queue.push(added.envelope, added, pool);
      list.push_back(&added);
      continue;
    }
    const Envelope wanted = envelope(queued == Queued::messages);
    const auto expected = std::find_if(list.begin(), list.end(), [&](const MessageState* held) {
      return queued == Queued::messages ? wanted.accepts(held->envelope) : held->envelope.accepts(wanted);
    });
    const std::uint32_t found = queue.find(wanted);
    REQUIRE((found == queue.none) == (expected == list.end()));
    if (expected == list.end()) continue;
    REQUIRE(&queue.take(found, pool) == *expected);
    list.erase(expected);
  }
}

TEST_CASE("a receive finds the earliest message that fits, however long the queue") {
  for (unsigned seed = 0; seed < 12; ++seed) check_against_list<Queued::messages>(seed);
}

TEST_CASE("a message finds the earliest receive that fits, however long the queue") {
  for (unsigned seed = 0; seed < 12; ++seed) check_against_list<Queued::receives>(seed);
}

}  // namespace match_queue_test
