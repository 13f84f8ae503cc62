// A libFuzzer target for the reader of hostfiles. From the root of the checkout:
//   clang++-19 -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I. -Iinclude
//     tests/fuzz/hostfile_fuzzer.cpp -lpugixml -o fuzzer
//   ./fuzzer -dict=tests/fuzz/platform.dict -max_len=4096 $(mktemp -d) tests/xml/samples
#include <cstddef>
#include <cstdint>

#include "tests/xml/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  smpisim::xml_test::exercise_hostfile({reinterpret_cast<const char*>(data), size});
  return 0;
}
