// What libc hides in static variables, for one rank. It is made when the rank first needs any of it.
#pragma once

#include <getopt.h>
#include <search.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "runtime/process/process.hpp"

namespace smpisim::runtime {

/// One call of getopt or a relative.
struct GetoptCall {
  using Function = int (*)(int, char* const*, const char*, const option*, int*);

  Function function;
  int count;
  char* const* arguments;
  const char* letters;
  const option* long_options;
  int index = 0;  ///< `optind` before the call
};

struct LibcState {
  static constexpr Slot slot = Slot::libc;

  LibcState() { initstate_r(1, reinterpret_cast<char*>(random_table.data()), sizeof random_table, &random); }

  std::array<std::int32_t, 32> random_table{};
  random_data random{};
  drand48_data drand48{};
  char* strtok_rest = nullptr;
  hsearch_data hash_table{};
  std::tm broken_down_time{};
  std::array<char, 32> time_text{};

  std::vector<GetoptCall> getopt_calls;  ///< of the scan under way
  std::vector<char*> getopt_order;       ///< the arguments before that scan permuted them

  std::vector<char*> environment;  ///< ends with null; empty until the rank changes it
  int directory = -1;              ///< a descriptor, once the rank has changed it
};

/// Null if no rank is running.
inline LibcState* libc_state() {
  Process* process = running_process();
  return process == nullptr ? nullptr : &process->state<LibcState>();
}

}  // namespace smpisim::runtime
