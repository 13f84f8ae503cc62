// The functions of shmem.h that have no type: start and end, queries, the heap, completion and locks.
#include <algorithm>
#include <cstring>

#include "runtime/bindings/shmem/entry.hpp"

namespace smpisim::shmem_bindings {
namespace {

void* find_global(const void* address, int own, int pe) {
  const std::span<runtime::Process> all = runtime::processes();
  if (!runtime::is_global(all[static_cast<std::size_t>(own)], address)) return nullptr;
  return runtime::global_in(all[static_cast<std::size_t>(pe)], address);
}

void barrier_all(Site site) {
  perform(site, [](const Pe& pe, Location where) { return pe.barrier({}, where); });
}

void finish(Site site) {
  RankState& state = rank_state();
  if (!state.pe) return;
  barrier_all(site);
  runtime::Process& process = runtime::current_process();
  if (state.began_mpi && process.phase() == runtime::Phase::initialised) {
    perform(site, [&](const Pe& /*pe*/, Location where) { return process.rank().finalize(where); });
    process.set_phase(runtime::Phase::finalised);
  }
  state.pe.reset();
}

/// As in Open MPI, it also initialises MPI, unless the program has.
void begin(Site site) {
  RankState& state = rank_state();
  runtime::Process& process = runtime::current_process();
  if (state.pe) return;
  if (process.phase() == runtime::Phase::finalised) refuse(site, "it was called after the program had finalised");
  state.pe.emplace(process.rank()).set_global_finder(find_global);
  state.began_mpi = process.phase() == runtime::Phase::before_init;
  if (state.began_mpi) process.set_phase(runtime::Phase::initialised);
  // Older programs have no call that finalises, and the others may still need this PE's memory.
  runtime::at_rank_exit(process, [](int status, void* /*unused*/) {
    if (status == 0) finish({"exit", nullptr});
  });
  barrier_all(site);
}

void* allocate(Site site, std::size_t bytes, std::size_t alignment = 1) {
  return perform(site, [&](const Pe& pe, Location where) { return pe.malloc(bytes, alignment, where); });
}

void release(Site site, void* allocation) {
  perform(site, [&](const Pe& pe, Location where) { return pe.free(allocation, where); });
}

void* reallocate(Site site, void* old, std::size_t bytes) {
  std::size_t kept = 0;
  void* fresh = perform(site, [&](const Pe& pe, Location where) {
    kept = old != nullptr ? std::min(bytes, pe.size_of(old, where)) : 0;
    return pe.malloc(bytes, 1, where);
  });
  if (old == nullptr || (fresh == nullptr && bytes > 0)) return fresh;
  if (kept > 0) std::memcpy(fresh, old, kept);
  release(site, old);
  return fresh;
}

void quiet(Site site) {
  perform(site, [](const Pe& pe, Location where) { return pe.quiet(where); });
}

void fence(Site site) {
  perform(site, [](const Pe& pe, Location where) { return pe.fence(where); });
}

bool exists(Site site, int pe) { return pe >= 0 && pe < pe_for(site).n_pes(); }

const long& lock_at(volatile long* lock) {
  return *static_cast<const long*>(buffer(const_cast<long*>(lock), 1, datatype_of<long>()).data());
}

}  // namespace

extern "C" {

void shmem_init() { begin(SMPISIM_HERE); }
void start_pes(int /*unused*/) { begin(SMPISIM_HERE); }
void shmem_finalize() { finish(SMPISIM_HERE); }

int shmem_init_thread(int requested, int* provided) {
  begin(SMPISIM_HERE);
  rank_state().thread_level = std::clamp(requested, SHMEM_THREAD_SINGLE, SHMEM_THREAD_FUNNELED);
  if (provided != nullptr) shmem_query_thread(provided);
  return 0;
}
void shmem_query_thread(int* provided) { *provided = rank_state().thread_level; }

void shmem_global_exit(int status) {
  constexpr int status_mask = 0xff;
  runtime::stop_run(status != 0 && (status & status_mask) == 0 ? 1 : status & status_mask,
                    concat(runtime::describe_call(SMPISIM_HERE.function, SMPISIM_HERE.caller),
                           " ended the run with status ", status));
}

int shmem_my_pe() { return runtime::current_process().index(); }
int shmem_n_pes() { return static_cast<int>(runtime::processes().size()); }
int _my_pe() { return shmem_my_pe(); }    // NOLINT(bugprone-reserved-identifier)
int _num_pes() { return shmem_n_pes(); }  // NOLINT(bugprone-reserved-identifier)

int shmem_pe_accessible(int pe) { return exists(SMPISIM_HERE, pe) ? 1 : 0; }
int shmem_addr_accessible(const void* addr, int pe) {
  return exists(SMPISIM_HERE, pe) && pe_for(SMPISIM_HERE).is_symmetric(addr) ? 1 : 0;
}
void* shmem_ptr(const void* dest, int pe) {
  return pe == shmem_my_pe() && pe_for(SMPISIM_HERE).is_symmetric(dest) ? const_cast<void*>(dest) : nullptr;
}

void shmem_info_get_version(int* major, int* minor) {
  *major = SHMEM_MAJOR_VERSION;
  *minor = SHMEM_MINOR_VERSION;
}
void shmem_info_get_name(char* name) { std::memcpy(name, SHMEM_VENDOR_STRING, sizeof SHMEM_VENDOR_STRING); }

void* shmem_malloc(size_t size) { return allocate(SMPISIM_HERE, size); }
void* shmalloc(size_t size) { return allocate(SMPISIM_HERE, size); }
void* shmem_calloc(size_t count, size_t size) {
  return allocate(SMPISIM_HERE, size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size);
}
void* shmem_align(size_t alignment, size_t size) { return allocate(SMPISIM_HERE, size, alignment); }
void* shmemalign(size_t alignment, size_t size) { return allocate(SMPISIM_HERE, size, alignment); }
void* shmem_realloc(void* ptr, size_t size) { return reallocate(SMPISIM_HERE, ptr, size); }
void* shrealloc(void* ptr, size_t size) { return reallocate(SMPISIM_HERE, ptr, size); }
void shmem_free(void* ptr) { release(SMPISIM_HERE, ptr); }
void shfree(void* ptr) { release(SMPISIM_HERE, ptr); }

int shmem_ctx_create(long /*options*/, shmem_ctx_t* ctx) {
  *ctx = SHMEM_CTX_DEFAULT;  // NOLINT(performance-no-int-to-ptr)
  return 0;
}
void shmem_ctx_destroy(shmem_ctx_t /*ctx*/) { quiet(SMPISIM_HERE); }

void shmem_quiet() { quiet(SMPISIM_HERE); }
void shmem_fence() { fence(SMPISIM_HERE); }
void shmem_ctx_quiet(shmem_ctx_t /*ctx*/) { quiet(SMPISIM_HERE); }
void shmem_ctx_fence(shmem_ctx_t /*ctx*/) { fence(SMPISIM_HERE); }

void shmem_barrier_all() { barrier_all(SMPISIM_HERE); }
void shmem_sync_all() {
  perform(SMPISIM_HERE, [](const Pe& pe, Location where) { return pe.team().barrier(where); });
}
void shmem_barrier(int start, int log_stride, int size, long* /*sync*/) {
  const Members set{start, log_stride, size};
  perform(SMPISIM_HERE, [&](const Pe& pe, Location where) { return pe.barrier(set, where); });
}
void shmem_sync(int start, int log_stride, int size, long* /*sync*/) {
  const Members set{start, log_stride, size};
  perform(SMPISIM_HERE, [&](const Pe& pe, Location where) { return pe.team(set).barrier(where); });
}

void shmem_set_lock(volatile long* lock) {
  perform(SMPISIM_HERE, [&](const Pe& pe, Location where) { return pe.set_lock(lock_at(lock), where); });
}
int shmem_test_lock(volatile long* lock) {
  return perform(SMPISIM_HERE, [&](const Pe& pe, Location where) { return pe.test_lock(lock_at(lock), where); }) ? 0
                                                                                                                 : 1;
}
void shmem_clear_lock(volatile long* lock) {
  perform(SMPISIM_HERE, [&](const Pe& pe, Location where) { return pe.clear_lock(lock_at(lock), where); });
}

void shmem_clear_cache_inv() {}
void shmem_set_cache_inv() {}
void shmem_udcflush() {}
void shmem_clear_cache_line_inv(void* /*dest*/) {}
void shmem_set_cache_line_inv(void* /*dest*/) {}
void shmem_udcflush_line(void* /*dest*/) {}

}  // extern "C"
}  // namespace smpisim::shmem_bindings
