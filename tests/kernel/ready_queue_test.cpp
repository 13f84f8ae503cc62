#include "smpisim/kernel/ready_queue.hpp"

#include <doctest/doctest.h>

#include <vector>

namespace ready_queue_test {

using namespace smpisim;

TEST_CASE("ready events keep their order, until 8,192 of them take that of their strands") {
  for (const std::uint32_t count : {8191U, 8192U}) {
    std::vector<Callback> callbacks(count);
    ReadyQueue queue;
    for (std::uint32_t strand = count; strand-- > 0;) queue.push(callbacks[strand], strand);
    queue.sort_if_long();
    for (std::uint32_t turn = 0; turn < count; ++turn)
      REQUIRE(&queue.pop() == &callbacks[count < 8192 ? count - 1 - turn : turn]);
  }
}

}  // namespace ready_queue_test
