// A libFuzzer target that reads a time-independent trace and replays it.
#include <cstddef>
#include <cstdint>

#include "smpisim/replay/replay.hpp"
#include "smpisim/smpisim.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace smpisim;
  try {
    const Trace trace = parse_trace({reinterpret_cast<const char*>(data), size}, "trace", size % 2 == 0 ? 1 : 1 << 20);
    if (trace.ranks() > 8) return 0;
    Replay replay{trace};
    Config config;
    config.poll_limit = 1000;
    Simulation simulation{default_platform(3), config};
    replay.launch(simulation);
    simulation.run();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
