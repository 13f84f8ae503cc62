// A libFuzzer target for the reader of platforms.
#include <cstddef>
#include <cstdint>

#include "tests/xml/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  smpisim::xml_test::exercise_platform({reinterpret_cast<const char*>(data), size});
  return 0;
}
