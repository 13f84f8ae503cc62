// The functions that are declared but not simulated. No error handler applies: going on would give a wrong time.
#include "runtime/bindings/mpi/entry.hpp"

namespace smpisim::bindings {
namespace {

[[noreturn]] void refuse_unsimulated(const char* function, const void* caller) {
  runtime::current_process();
  runtime::stop_run(cli::status_bad_input,
                    concat(runtime::describe_call(public_name(function), caller), " is not simulated"));
}

}  // namespace

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#undef SMPISIM_UNSIMULATED
#define SMPISIM_UNSIMULATED(name, parameters)                                                 \
  SMPISIM_DEFINE(name) parameters { refuse_unsimulated(#name, __builtin_return_address(0)); } \
  static_assert(true)
#include <smpisim_mpi_unsimulated.h>
#pragma GCC diagnostic pop

}  // namespace smpisim::bindings
