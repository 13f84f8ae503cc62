// The way into each function of the per-rank papi.h.
//
// Each is also exported under PAPI's own name, for configure scripts and for code compiled with the system's header.
// The real libpapi, once loaded, then reaches these when it calls itself; it runs outside any rank, and is sent back.
#pragma once

#define SMPISIM_PAPI(type, name, parameters)                                                 \
  __attribute__((__visibility__("default"))) type name parameters __asm__("smpisim_" #name); \
  __asm__(".globl " #name "\n.set " #name ", smpisim_" #name)

#include "runtime/bindings/papi/include/papi.h"
#include "runtime/bindings/smpi/serve.hpp"
#include "runtime/session/counters.hpp"

namespace smpisim::runtime::papi {

/// A status for the program.
struct Failure {
  int status;
};

inline void require(bool holds, int status = PAPI_EINVAL) {
  if (!holds) throw Failure{status};
}

template <class Result, class... Arguments>
auto real_function(const char* name) {
  return reinterpret_cast<Result (*)(Arguments...)>(cli::loaded_papi_function(name));
}

/// Gives `action(process)` for a rank, and else what the real function does with `arguments`.
template <class Action, class... Arguments>
auto enter(const char* name, Action action, Arguments... arguments) {
  using Result = std::invoke_result_t<Action, Process&>;
  if (running_process() == nullptr) {
    if (const auto real = real_function<Result, Arguments...>(name)) return real(arguments...);
  }
  return serve(name, action);
}

}  // namespace smpisim::runtime::papi
