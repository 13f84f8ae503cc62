// A libFuzzer target for the readers of adjustment files and of smpi/papi-events.
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "smpisim/measure/adjustment_table.hpp"
#include "smpisim/measure/event_list.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(data), size};
  try {
    const smpisim::AdjustmentTable table{text, "input", size % 2 == 0};
    for (const auto& [key, row] : table.rows()) {
      if (!(row.speed_up > 0 && row.speed_up < smpisim::infinity) || row.line < 2) std::abort();
    }
  } catch (const smpisim::InputError& error) {
    if (!std::string_view{error.what()}.starts_with("input:")) std::abort();
  }
  try {
    for (const std::string& event : smpisim::parse_event_list("default:" + std::string{text})) {
      if (event.empty()) std::abort();
    }
  } catch (const smpisim::InputError&) {
    return 0;
  }
  return 0;
}
