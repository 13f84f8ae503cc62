// getopt for each rank. libc has no re-entrant form and hides how far a scan has got, so when another rank has used it
// in the meantime, the calls that this rank has made so far are silently made again.
#include <getopt.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/process/interpose.hpp"
#include "runtime/process/job.hpp"
#include "runtime/process/libc_state.hpp"

extern "C" int __posix_getopt(int count, char* const* arguments, const char* letters) noexcept;  // NOLINT

namespace smpisim::runtime {
namespace {

/// `optind` and its fellows. The linker may have moved them into the program, and then each rank has a copy.
struct GetoptVariables {
  static GetoptVariables of(std::size_t rank) {
    const Images& images = Job::instance()->images();
    return {*images.in_rank(&optind, rank), *images.in_rank(&opterr, rank), *images.in_rank(&optopt, rank),
            *images.in_rank(&optarg, rank)};
  }

  void give_to(std::size_t rank) const {
    const Images& images = Job::instance()->images();
    *images.in_rank(&optind, rank) = index;
    *images.in_rank(&opterr, rank) = prints_errors;
    *images.in_rank(&optopt, rank) = letter;
    *images.in_rank(&optarg, rank) = value;
  }

  int index;
  int prints_errors;
  int letter;
  char* value;
};

constexpr std::size_t libc_itself = 0;  // uses the variables of the original program

int make(const GetoptCall& call, int* long_index) {
  return call.function(call.count, call.arguments, call.letters, call.long_options, long_index);
}

void bring_libc_up_to_date(const LibcState& state, const GetoptCall& next) {
  GetoptCall reset = state.getopt_calls.empty() ? next : state.getopt_calls.front();
  std::ranges::copy(state.getopt_order, const_cast<char**>(reset.arguments));  // NOLINT(*-const-cast): as getopt does
  reset.count = 1;
  optind = 0;
  opterr = 0;
  make(reset, nullptr);
  for (const GetoptCall& call : state.getopt_calls) {
    optind = call.index;
    make(call, nullptr);
  }
}

int scan(GetoptCall call, int* long_index) {
  static const LibcState* latest_scanner = nullptr;
  LibcState* state = libc_state();
  if (state == nullptr || call.count < 1) return make(call, long_index);

  const auto rank = static_cast<std::size_t>(running_process()->index());
  const GetoptVariables displaced = GetoptVariables::of(libc_itself);
  const GetoptVariables own = GetoptVariables::of(rank);
  call.index = own.index;
  const bool continues = !state->getopt_calls.empty() && state->getopt_calls.back().arguments == call.arguments &&
                         own.index >= state->getopt_calls.back().index;
  if (!continues) {
    state->getopt_calls.clear();
    state->getopt_order.assign(call.arguments, call.arguments + call.count);
  }
  if (std::exchange(latest_scanner, state) != state) bring_libc_up_to_date(*state, call);

  own.give_to(libc_itself);
  const int result = make(call, long_index);
  const GetoptVariables after = GetoptVariables::of(libc_itself);
  displaced.give_to(libc_itself);
  after.give_to(rank);

  state->getopt_calls.push_back(call);
  if (result == -1) state->getopt_calls.clear();
  return result;
}

int gnu_order(int count, char* const* arguments, const char* letters, const option* /*unused*/, int* /*unused*/) {
  return SMPISIM_REAL(getopt)(count, arguments, letters);
}

int posix_order(int count, char* const* arguments, const char* letters, const option* /*unused*/, int* /*unused*/) {
  return SMPISIM_REAL(__posix_getopt)(count, arguments, letters);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
extern "C" {

int getopt(int count, char* const* arguments, const char* letters) noexcept {
  return scan({gnu_order, count, arguments, letters, nullptr}, nullptr);
}

int __posix_getopt(int count, char* const* arguments, const char* letters) noexcept {
  return scan({posix_order, count, arguments, letters, nullptr}, nullptr);
}

int getopt_long(int count, char* const* arguments, const char* letters, const option* options, int* index) noexcept {
  return scan({SMPISIM_REAL(getopt_long), count, arguments, letters, options}, index);
}

int getopt_long_only(int count, char* const* arguments, const char* letters, const option* options,
                     int* index) noexcept {
  return scan({SMPISIM_REAL(getopt_long_only), count, arguments, letters, options}, index);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)

}  // namespace smpisim::runtime
