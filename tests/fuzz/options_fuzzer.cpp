// A libFuzzer target for options, one on each line.
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "smpisim/config/option_table.hpp"
#include "smpisim/config/options.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace smpisim;
  Config config;
  const auto table = option_table(config);
  for (std::string_view rest{reinterpret_cast<const char*>(data), size}; !rest.empty();) {
    const std::string_view line = take_field(rest, '\n');
    if (line.empty()) continue;
    // Most lines name their option by one byte, so that the values get the attention.
    const std::size_t row = static_cast<unsigned char>(line.front()) % (table.size() + 8);
    try {
      const bool is_set =
          row < table.size() ? set_option(config, table[row].key, line.substr(1)) : set_option(config, line.substr(1));
      if (row < table.size() && !is_set) std::abort();
      for (const Option& option : table) static_cast<void>(option.field.text());
      check_options(config);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
  }
  return 0;
}
