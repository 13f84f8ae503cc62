// Starting and ending MPI, and what a rank can ask about itself.
#include <algorithm>
#include <cstdlib>

#include "runtime/bindings/mpi/communicators.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"
#include "runtime/process/kernel_calls.hpp"
#include "smpisim/base/version.hpp"

namespace smpisim::bindings {
namespace {

using runtime::Phase;

void begin_mpi(const char* function, const void* caller) {
  if (runtime::current_process().phase() != Phase::before_init) refuse_in_this_phase(function, caller);
  detail::endpoint_of(self()).message_layer().take_data_when_posted();
  process().set_phase(Phase::initialised);
}

}  // namespace

bool errors_start_fatal() { return self().simulation().config().process.errors_are_fatal; }

SMPISIM_DEFINE(MPI_Init)(int* /*argc*/, char*** /*argv*/) {
  begin_mpi(__func__, __builtin_return_address(0));
  return MPI_SUCCESS;
}

SMPISIM_DEFINE(MPI_Init_thread)(int* /*argc*/, char*** /*argv*/, int required, int* provided) {
  begin_mpi(__func__, __builtin_return_address(0));
  return call(no_subject, [&] {
    rank_state().thread_level = std::clamp(required, MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED);
    if (provided != nullptr) *provided = rank_state().thread_level;
  });
}

SMPISIM_DEFINE(MPI_Finalize)() {
  return call(no_subject, [&](Location here) {
    // Libraries hang their clean-up on these, and it may still communicate.
    delete_attributes(number(MPI_COMM_SELF));
    delete_attributes(number(MPI_COMM_WORLD));
    block_on(self().finalize(here));
    process().set_phase(Phase::finalised);
  });
}

SMPISIM_DEFINE(MPI_Abort)(MPI_Comm /*comm*/, int code) {
  constexpr int status_mask = 0xff;
  runtime::current_process();
  // A code such as 256 must not read as success.
  const int status = code != 0 && (code & status_mask) == 0 ? 1 : code & status_mask;
  runtime::stop_run(status, concat(runtime::describe_call(public_name(__func__), __builtin_return_address(0)),
                                   " ended the run with code ", code));
}

SMPISIM_DEFINE(MPI_Comm_rank)(MPI_Comm comm, int* rank) {
  return call(comm, [&] { at(rank, "rank") = comm_of(comm).rank(); });
}

SMPISIM_DEFINE(MPI_Comm_size)(MPI_Comm comm, int* size) {
  return call(comm, [&] { at(size, "size") = comm_of(comm).size(); });
}

SMPISIM_DEFINE(MPI_Initialized)(int* flag) {
  return call_at_any_time(no_subject, [&] { at(flag, "flag") = process().phase() != Phase::before_init; });
}

SMPISIM_DEFINE(MPI_Finalized)(int* flag) {
  return call_at_any_time(no_subject, [&] { at(flag, "flag") = process().phase() == Phase::finalised; });
}

SMPISIM_DEFINE(MPI_Is_thread_main)(int* flag) {
  if (runtime::running_process() != nullptr) return call(no_subject, [&] { at(flag, "flag") = 1; });
  *flag = 0;
  return MPI_SUCCESS;
}

SMPISIM_DEFINE(MPI_Query_thread)(int* provided) {
  return call(no_subject, [&] { at(provided, "provided") = rank_state().thread_level; });
}

SMPISIM_DEFINE(MPI_Get_version)(int* version, int* subversion) {
  return call_at_any_time(no_subject, [&] {
    at(version, "version") = MPI_VERSION;
    at(subversion, "subversion") = MPI_SUBVERSION;
  });
}

SMPISIM_DEFINE(MPI_Get_library_version)(char* text, int* length) {
  return call_at_any_time(no_subject, [&] {
    at(length, "length") = write_text(concat("smpisim ", version), text, MPI_MAX_LIBRARY_VERSION_STRING, "version");
  });
}

SMPISIM_DEFINE(MPI_Get_processor_name)(char* name, int* length) {
  return call_at_any_time(no_subject, [&] {
    at(length, "length") = write_text(runtime::host_name(process()), name, MPI_MAX_PROCESSOR_NAME, "name");
  });
}

SMPISIM_DEFINE_AS(double, MPI_Wtime)() {
  return runtime::read_clock(runtime::current_process(), __builtin_return_address(0));
}

SMPISIM_DEFINE_AS(double, MPI_Wtick)() { return runtime::current_process().rank().simulation().config().precision; }

SMPISIM_DEFINE(MPI_Alloc_mem)(MPI_Aint size, MPI_Info info, void* baseptr) {
  return call(no_subject, [&] {
    check_info(info);
    void*& base = at(static_cast<void**>(baseptr), "baseptr");
    // Zeros, as fresh pages would be: the heap is shared, and holds what other ranks have freed.
    base = std::calloc(std::max<std::size_t>(non_negative(size, "size", MPI_ERR_SIZE), 1), 1);
    if (base == nullptr) fail(MPI_ERR_NO_MEM, "there is no room for ", size, " bytes");
  });
}

SMPISIM_DEFINE(MPI_Free_mem)(void* base) {
  return call(no_subject, [&] { std::free(base); });
}

// By the standard it does nothing: it exists for profiling libraries to wrap.
SMPISIM_DEFINE(MPI_Pcontrol)(int /*level*/, ...) { return MPI_SUCCESS; }

}  // namespace smpisim::bindings
