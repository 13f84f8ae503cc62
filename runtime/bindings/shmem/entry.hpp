// How a function of shmem.h reaches its PE. OpenSHMEM has no error codes, so any misuse ends the run.
#pragma once

#include <shmem.h>

#include <optional>
#include <string_view>

#include "runtime/process/process.hpp"
#include "smpisim/shmem/shmem.hpp"

/// The Site of the call of the function that it is written in.
#define SMPISIM_HERE (smpisim::shmem_bindings::Site{__func__, __builtin_return_address(0)})

namespace smpisim::shmem_bindings {

using runtime::block_on;
using shmem::Pe;

struct Site {
  const char* function;
  const void* caller;
};

struct RankState {
  static constexpr runtime::Slot slot = runtime::Slot::shmem;

  std::optional<Pe> pe;  // between shmem_init and shmem_finalize
  bool began_mpi = false;
  int thread_level = SHMEM_THREAD_SINGLE;
};

inline RankState& rank_state() { return runtime::current_process().state<RankState>(); }

[[noreturn, gnu::cold]] inline void refuse(Site site, std::string_view why) {
  runtime::refuse_call(site.function, site.caller, why);
}

inline const Pe& pe_for(Site site) {
  const RankState& state = rank_state();
  if (!state.pe) refuse(site, "it was called before shmem_init or after shmem_finalize");
  return *state.pe;
}

/// Awaits the task that `make(pe, location)` gives.
template <class Make>
auto perform(Site site, Make make) {
  const runtime::CallScope scope;
  const Pe& pe = pe_for(site);
  try {
    const runtime::OffTheMeter off;
    return block_on(make(pe, runtime::call_site(site.caller)));
  } catch (const UsageError& error) {
    refuse(site, error.reason());
  }
}

/// Within `perform`. To the library a null pointer would be a phantom.
inline Buffer buffer(const void* data, std::size_t count, const Datatype& type) {
  if (data == nullptr && count > 0) throw_usage_error(Misuse::buffer, "a buffer is null");
  if (count > PTRDIFF_MAX / 2 / std::max<std::size_t>(type.size(), 1)) {
    throw_usage_error(Misuse::count, "the count is negative or too large");
  }
  return {const_cast<void*>(runtime::stable_address(data)), count, type};
}

/// An active set as C programs give it.
struct Members {
  operator shmem::ActiveSet() const {
    constexpr int widest = 30;
    if (log_stride < 0 || log_stride > widest || size < 1)
      throw_usage_error(Misuse::group, "the active set is invalid");
    return {start, 1 << log_stride, size};
  }

  int start;
  int log_stride;
  int size;
};

}  // namespace smpisim::shmem_bindings
