// The functions of shmem.h that come in a version for each type. smpisim_shmem_functions.def lists them, each with a
// call of one of the few functions here.
#include <complex>
#include <type_traits>

#include "runtime/bindings/shmem/entry.hpp"
#include "smpisim/data/derived.hpp"

namespace smpisim::shmem_bindings {
namespace {

template <class T>
const Datatype& type_of() {
  if constexpr (std::is_same_v<T, smpisim_complex_float>) {
    return datatype_of<std::complex<float>>();
  } else if constexpr (std::is_same_v<T, smpisim_complex_double>) {
    return datatype_of<std::complex<double>>();
  } else {
    return datatype_of<T>();
  }
}

Buffer bytes_at(const void* data, std::size_t count, std::size_t size) {
  return buffer(data, count > SIZE_MAX / size ? SIZE_MAX : count * size, datatype_of<std::byte>());
}

/// Pe::put or Pe::get.
using Move = Task<> (shmem::PeAccess::*)(Buffer, ConstBuffer, int, Location) const;

[[gnu::noinline]] void move_bytes(Site site, Move move, void* dest, const void* source, size_t count, size_t size,
                                  int target) {
  perform(site, [&](const Pe& pe, Location where) {
    return (pe.*move)(bytes_at(dest, count, size), bytes_at(source, count, size), target, where);
  });
}

[[gnu::noinline]] void start_get(Site site, void* dest, const void* source, size_t count, size_t size, int target) {
  perform(site, [&](const Pe& pe, Location where) {
    return pe.get_nbi(bytes_at(dest, count, size), bytes_at(source, count, size), target, where);
  });
}

template <class T>
T get_one(Site site, const T* source, int target) {
  T value;
  move_bytes(site, &Pe::get, &value, source, 1, sizeof(T), target);
  return value;
}

/// Holds the type of elements of `size` bytes that lie `stride` elements apart.
class Strided {
 public:
  Buffer over(const void* data, std::ptrdiff_t stride, std::size_t count, std::size_t size) {
    const auto bytes = static_cast<std::ptrdiff_t>(size);
    type_ =
        types::resized(types::contiguous(bytes, datatype_of<std::byte>()), 0, detail::checked_product(stride, bytes));
    return buffer(data, count, type_);
  }

 private:
  SharedType type_;
};

[[gnu::noinline]] void move_strided(Site site, Move move, void* dest, const void* source, ptrdiff_t dest_stride,
                                    ptrdiff_t source_stride, size_t count, size_t size, int target) {
  Strided to;
  Strided from;
  perform(site, [&](const Pe& pe, Location where) {
    return (pe.*move)(to.over(dest, dest_stride, count, size), from.over(source, source_stride, count, size), target,
                      where);
  });
}

/// Any atomic on one element like `value`: it fetches if there is a `result`, and compares if there is an `expected`.
[[gnu::noinline]] void atomic(Site site, void* dest, ConstBuffer value, Op op, int target, void* result = nullptr,
                              const void* expected = nullptr) {
  perform(site, [&](const Pe& pe, Location where) {
    const auto one = [&](const void* data) { return buffer(data, 1, value.type()); };
    if (expected != nullptr) return pe.compare_swap(one(result), one(dest), one(expected), value, target, where);
    if (result != nullptr) return pe.atomic_fetch(one(result), one(dest), value, op, target, where);
    return pe.atomic(one(dest), value, op, target, where);
  });
}

template <class T>
void update(Site site, T* dest, std::type_identity_t<T> value, Op op, int target) {
  atomic(site, dest, value, op, target);
}

template <class T>
T fetch_and_update(Site site, T* dest, std::type_identity_t<T> value, Op op, int target) {
  T before;
  atomic(site, dest, value, op, target, &before);
  return before;
}

template <class T>
T swap_if(Site site, T* dest, T expected, T value, int target) {
  T before;
  atomic(site, dest, value, ops::replace, target, &before, &expected);
  return before;
}

template <class T>
shmem::Condition condition(Site site, volatile T* variable, int comparison, T value) {
  static_assert(static_cast<int>(shmem::Comparison::less_equal) == SHMEM_CMP_LE);
  if (variable == nullptr) refuse(site, "the variable is null");
  if (comparison < SHMEM_CMP_EQ || comparison > SHMEM_CMP_LE) refuse(site, "the comparison is not a SHMEM_CMP_ value");
  return {*const_cast<T*>(variable), static_cast<shmem::Comparison>(comparison), value};
}

[[gnu::noinline]] void await(Site site, const shmem::Condition& wanted) {
  perform(site, [&](const Pe& pe, Location where) { return pe.wait_until(wanted, where); });
}

[[gnu::noinline]] int holds(Site site, const shmem::Condition& wanted) {
  return perform(site, [&](const Pe& pe, Location where) { return pe.test(wanted, where); }) ? 1 : 0;
}

[[gnu::noinline]] void reduce(Site site, void* dest, const void* source, int count, const Datatype& type, Op op,
                              Members set) {
  const auto n = static_cast<std::size_t>(count);
  perform(site, [&](const Pe& pe, Location where) {
    return pe.reduce(buffer(dest, n, type), buffer(source, n, type), op, set, where);
  });
}

void spread(Site site, void* dest, const void* source, size_t count, const Datatype& type, int root, Members set) {
  perform(site, [&](const Pe& pe, Location where) {
    return pe.broadcast(buffer(dest, count, type), buffer(source, count, type), root, set, where);
  });
}

void collect_any(Site site, void* dest, const void* source, size_t count, const Datatype& type, Members set) {
  perform(site, [&](const Pe& pe, Location where) {
    return pe.collect(buffer(dest, INT_MAX, type), buffer(source, count, type), set, where);
  });
}

void collect_equal(Site site, void* dest, const void* source, size_t count, const Datatype& type, Members set) {
  perform(site, [&](const Pe& pe, Location where) {
    const Comm team = pe.team(set);
    return team.allgather(buffer(source, count, type), buffer(dest, count * static_cast<size_t>(set.size), type),
                          where);
  });
}

void exchange_all(Site site, void* dest, const void* source, size_t count, const Datatype& type, Members set) {
  const std::size_t total = count * static_cast<size_t>(set.size);
  perform(site, [&](const Pe& pe, Location where) {
    return pe.team(set).alltoall(buffer(source, total, type), buffer(dest, total, type), where);
  });
}

void exchange_strided(Site site, void* dest, const void* source, ptrdiff_t dest_stride, ptrdiff_t source_stride,
                      size_t count, size_t size, Members set) {
  const std::size_t total = count * static_cast<size_t>(set.size);
  Strided to;
  Strided from;
  perform(site, [&](const Pe& pe, Location where) {
    return pe.team(set).alltoall(from.over(source, source_stride, total, size), to.over(dest, dest_stride, total, size),
                                 where);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-named-parameter)
#define SMPISIM_SHMEM_PLAIN(result, name, parameters, action) \
  extern "C" result shmem_##name parameters {                 \
    const Site here = SMPISIM_HERE;                           \
    return action;                                            \
  }
#define SMPISIM_SHMEM_TWINS(result, name, parameters, action) \
  SMPISIM_SHMEM_PLAIN(result, name, parameters, action)       \
  SMPISIM_SHMEM_PLAIN(result, ctx_##name, SMPISIM_SHMEM_WITH_CONTEXT parameters, action)
#include <smpisim_shmem_functions.def>
// NOLINTEND(bugprone-macro-parentheses, readability-named-parameter)

}  // namespace smpisim::shmem_bindings
