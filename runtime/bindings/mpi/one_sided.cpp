// Windows, their epochs, and the operations on them.
#include "runtime/bindings/mpi/buffers.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"
#include "runtime/bindings/mpi/requests.hpp"
#include "runtime/bindings/mpi/spins.hpp"
#include "smpisim/mpi/window.hpp"

namespace smpisim::bindings {
namespace {

static_assert(MPI_MODE_NOCHECK == assertions::no_check && MPI_MODE_NOSTORE == assertions::no_store &&
              MPI_MODE_NOPUT == assertions::no_put && MPI_MODE_NOPRECEDE == assertions::no_precede &&
              MPI_MODE_NOSUCCEED == assertions::no_succeed);

constexpr BufferNames origin_names{"origin_addr", "origin_count", "origin_datatype"};
constexpr BufferNames result_names{"result_addr", "result_count", "result_datatype"};

struct WindowObject : WindowFacts {
  WindowObject(const Window& created, int how) : window{created} {
    flavor = how;
    const WindowMemory memory = window.memory();
    base = memory.base == bottom() ? MPI_BOTTOM : memory.base;
    size = static_cast<MPI_Aint>(memory.bytes);
    disp_unit = memory.unit;
  }

  Window window;
  bool is_scattered = false;  ///< the program has said that it does not count on the parts being consecutive
};

Window window_of(MPI_Win win) { return object<WindowObject>(win, "win").window; }

Window window_of(MPI_Win win, int flavor, const char* creation) {
  if (object<WindowObject>(win, "win").flavor != flavor) fail(MPI_ERR_RMA_FLAVOR, "win was not made by ", creation);
  return window_of(win);
}

std::size_t window_bytes(MPI_Aint size) { return non_negative(size, "size", MPI_ERR_SIZE); }

int window_unit(int disp_unit) {
  if (disp_unit < 1) fail(MPI_ERR_DISP, "disp_unit is ", disp_unit, ", which is not positive");
  return disp_unit;
}

/// Gives the base of this rank's memory.
void* create_window(MPI_Win* win, MPI_Info info, int flavor, Task<Window> creation) {
  at(win, "win") = MPI_WIN_NULL;
  check_info(info);
  *win = make<WindowObject>(block_on(std::move(creation)), flavor);
  set_window_hints(*win, info);
  auto& created = object<WindowObject>(*win, "win");
  const std::string* hint = find_hint(info, "alloc_shared_noncontig");
  created.is_scattered = hint != nullptr && *hint == "true";
  return created.base;
}

unsigned asserted(int modes) {
  if (modes < 0 || modes >= 2 * MPI_MODE_NOSUCCEED)
    fail(MPI_ERR_ASSERT, "assertions is ", modes, ", which is no set of MPI_MODE_ constants");
  return static_cast<unsigned>(modes);
}

LockType lock_type_of(int lock_type) {
  if (lock_type == MPI_LOCK_SHARED) return LockType::shared;
  if (lock_type == MPI_LOCK_EXCLUSIVE) return LockType::exclusive;
  fail(MPI_ERR_LOCKTYPE, "lock_type is ", lock_type, ", not MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE");
}

Target target_of(int rank, MPI_Aint disp, int count, MPI_Datatype datatype) {
  return {rank, disp, count_of(count, "target_count"), &committed_type(datatype, "target_datatype")};
}

/// With MPI_NO_OP, the arguments of the origin mean nothing.
Buffer operand_of(const void* origin_addr, int count, MPI_Datatype datatype, MPI_Op op) {
  return op == MPI_NO_OP ? Buffer{} : buffer(origin_addr, count, datatype, origin_names);
}

Buffer element(const void* address, MPI_Datatype datatype, const char* argument) {
  return buffer(address, 1, datatype, {argument, "count", "datatype"});
}

}  // namespace

SMPISIM_DEFINE(MPI_Win_create)(void* base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win* win) {
  return call(comm, [&](Location here) {
    const WindowMemory memory{base == MPI_BOTTOM ? bottom() : runtime::stable_address(base), window_bytes(size),
                              window_unit(disp_unit)};
    create_window(win, info, MPI_WIN_FLAVOR_CREATE, Window::create(comm_of(comm), memory, here));
  });
}

#define SMPISIM_DEFINE_ALLOCATION(name, flavor, allocate)                                                              \
  SMPISIM_DEFINE(name)(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* baseptr, MPI_Win* win) {      \
    return call(comm, [&](Location here) {                                                                             \
      void*& base = at(static_cast<void**>(baseptr), "baseptr");                                                       \
      base =                                                                                                           \
          create_window(win, info, flavor, allocate(comm_of(comm), window_bytes(size), window_unit(disp_unit), here)); \
    });                                                                                                                \
  }

SMPISIM_DEFINE_ALLOCATION(MPI_Win_allocate, MPI_WIN_FLAVOR_ALLOCATE, Window::allocate)
SMPISIM_DEFINE_ALLOCATION(MPI_Win_allocate_shared, MPI_WIN_FLAVOR_SHARED, Window::allocate_shared)

SMPISIM_DEFINE(MPI_Win_create_dynamic)(MPI_Info info, MPI_Comm comm, MPI_Win* win) {
  return call(comm, [&](Location here) {
    create_window(win, info, MPI_WIN_FLAVOR_DYNAMIC, Window::create_dynamic(comm_of(comm), here));
  });
}

SMPISIM_DEFINE(MPI_Win_attach)(MPI_Win win, void* base, MPI_Aint size) {
  return call(win, [&] {
    if (base == nullptr && size > 0) fail(MPI_ERR_BASE, "base is a null pointer");
    window_of(win, MPI_WIN_FLAVOR_DYNAMIC, "MPI_Win_create_dynamic").attach(raw_bytes(base, window_bytes(size)));
  });
}

SMPISIM_DEFINE(MPI_Win_detach)(MPI_Win win, const void* base) {
  return call(win, [&] { window_of(win, MPI_WIN_FLAVOR_DYNAMIC, "MPI_Win_create_dynamic").detach(base); });
}

SMPISIM_DEFINE(MPI_Win_free)(MPI_Win* win) {
  return call(win == nullptr ? nullptr : *win, [&](Location here) {
    require_freeable(HandleKind::window, number(at(win, "win")), "win");
    delete_attributes(number(*win));
    block_on(window_of(*win).free(here));
    free_handle(*win, "win");
  });
}

SMPISIM_DEFINE(MPI_Win_shared_query)(MPI_Win win, int rank, MPI_Aint* size, int* disp_unit, void* baseptr) {
  return call(win, [&] {
    const WindowMemory memory = window_of(win, MPI_WIN_FLAVOR_SHARED, "MPI_Win_allocate_shared").shared_query(rank);
    const bool has_no_place = memory.bytes == 0 && object<WindowObject>(win, "win").is_scattered;
    at(size, "size") = static_cast<MPI_Aint>(memory.bytes);
    at(disp_unit, "disp_unit") = memory.unit;
    at(static_cast<void**>(baseptr), "baseptr") = has_no_place ? nullptr : memory.base;
  });
}

SMPISIM_DEFINE(MPI_Win_get_group)(MPI_Win win, MPI_Group* group) {
  return call(win, [&] { at(group, "group") = make_group(window_of(win).group()); });
}

SMPISIM_DEFINE(MPI_Win_test)(MPI_Win win, int* flag) {
  watch_for_spin();
  return call(win, [&](Location here) { at(flag, "flag") = block_on(window_of(win).test(here)); });
}

// `parameters` end in `win`, and `method` is a call of Window with `here` for the Location.
#define SMPISIM_DEFINE_ON_WINDOW(name, parameters, method)                     \
  SMPISIM_DEFINE(name) parameters {                                            \
    return call(win, [&](Location here) { block_on(window_of(win).method); }); \
  }

SMPISIM_DEFINE_ON_WINDOW(MPI_Win_fence, (int modes, MPI_Win win), fence(asserted(modes), here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_post, (MPI_Group group, int modes, MPI_Win win),
                         post(group_of(group), asserted(modes), here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_start, (MPI_Group group, int modes, MPI_Win win),
                         start(group_of(group), asserted(modes), here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_complete, (MPI_Win win), complete(here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_wait, (MPI_Win win), wait(here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_lock, (int lock_type, int rank, int modes, MPI_Win win),
                         lock(lock_type_of(lock_type), rank, asserted(modes), here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_unlock, (int rank, MPI_Win win), unlock(rank, here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_lock_all, (int modes, MPI_Win win), lock_all(asserted(modes), here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_unlock_all, (MPI_Win win), unlock_all(here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_flush, (int rank, MPI_Win win), flush(rank, here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_flush_all, (MPI_Win win), flush_all(here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_flush_local, (int rank, MPI_Win win), flush_local(rank, here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_flush_local_all, (MPI_Win win), flush_local_all(here))
SMPISIM_DEFINE_ON_WINDOW(MPI_Win_sync, (MPI_Win win), sync(here))

SMPISIM_DEFINE_ON_WINDOW(MPI_Fetch_and_op,
                         (const void* origin_addr, void* result_addr, MPI_Datatype datatype, int target_rank,
                          MPI_Aint target_disp, MPI_Op op, MPI_Win win),
                         fetch_and_op(operand_of(origin_addr, 1, datatype, op),
                                      element(result_addr, datatype, "result_addr"), {target_rank, target_disp},
                                      predefined_op(op), here))

SMPISIM_DEFINE_ON_WINDOW(MPI_Compare_and_swap,
                         (const void* origin_addr, const void* compare_addr, void* result_addr, MPI_Datatype datatype,
                          int target_rank, MPI_Aint target_disp, MPI_Win win),
                         compare_and_swap(element(origin_addr, datatype, "origin_addr"),
                                          element(compare_addr, datatype, "compare_addr"),
                                          element(result_addr, datatype, "result_addr"), {target_rank, target_disp},
                                          here))

// An operation and its form with a request. The library itself keeps the datatypes that it still needs.
#define SMPISIM_DEFINE_ACCESS(name, with_request, parameters, method)                                           \
  SMPISIM_DEFINE_ON_WINDOW(name, parameters, method)                                                            \
  SMPISIM_DEFINE(with_request)(SMPISIM_LIST parameters, MPI_Request * request) {                                \
    return call(win, [&](Location here) { issue(request, win, MPI_DATATYPE_NULL, window_of(win).r##method); }); \
  }

#define SMPISIM_ORIGIN(Void) Void *origin_addr, int origin_count, MPI_Datatype origin_datatype
#define SMPISIM_TARGET int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype

SMPISIM_DEFINE_ACCESS(MPI_Put, MPI_Rput, (SMPISIM_ORIGIN(const void), SMPISIM_TARGET, MPI_Win win),
                      put(buffer(origin_addr, origin_count, origin_datatype, origin_names),
                          target_of(target_rank, target_disp, target_count, target_datatype), here))

SMPISIM_DEFINE_ACCESS(MPI_Get, MPI_Rget, (SMPISIM_ORIGIN(void), SMPISIM_TARGET, MPI_Win win),
                      get(buffer(origin_addr, origin_count, origin_datatype, origin_names),
                          target_of(target_rank, target_disp, target_count, target_datatype), here))

SMPISIM_DEFINE_ACCESS(MPI_Accumulate, MPI_Raccumulate,
                      (SMPISIM_ORIGIN(const void), SMPISIM_TARGET, MPI_Op op, MPI_Win win),
                      accumulate(buffer(origin_addr, origin_count, origin_datatype, origin_names),
                                 target_of(target_rank, target_disp, target_count, target_datatype), predefined_op(op),
                                 here))

SMPISIM_DEFINE_ACCESS(MPI_Get_accumulate, MPI_Rget_accumulate,
                      (SMPISIM_ORIGIN(const void), void* result_addr, int result_count, MPI_Datatype result_datatype,
                       SMPISIM_TARGET, MPI_Op op, MPI_Win win),
                      get_accumulate(operand_of(origin_addr, origin_count, origin_datatype, op),
                                     buffer(result_addr, result_count, result_datatype, result_names),
                                     target_of(target_rank, target_disp, target_count, target_datatype),
                                     predefined_op(op), here))

}  // namespace smpisim::bindings
