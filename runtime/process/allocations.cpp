#include "runtime/process/allocations.hpp"

#include <malloc.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <new>

#include "runtime/process/cache_warming.hpp"

// clang declares these only under -fsized-deallocation.
void operator delete(void* block, std::size_t size) noexcept;    // NOLINT(readability-redundant-declaration,misc-*)
void operator delete[](void* block, std::size_t size) noexcept;  // NOLINT(readability-redundant-declaration,misc-*)

namespace smpisim::runtime {
namespace {

void* note_allocation(void* block, std::size_t size) {
  if (size < WorkingSet::least_bytes || running_process() == nullptr) return block;
  CacheWarmer::instance()->set_of(*running_process()).add(address_of(block), size);
  return block;
}

void note_release(std::uintptr_t block) {
  if (running_process() != nullptr) CacheWarmer::instance()->set_of(*running_process()).remove(block);
}

struct Redirection {
  template <class Function>
  Redirection(Function* original, std::type_identity_t<Function>* follower)
      : from{reinterpret_cast<std::uintptr_t>(original)}, to{reinterpret_cast<std::uintptr_t>(follower)} {}

  std::uintptr_t from;
  std::uintptr_t to;
};

template <class... Rest>
struct Allocators {
  template <void* (*Allocate)(std::size_t, Rest...)>
  static Redirection allocating() {
    return {Allocate, [](std::size_t size, Rest... rest) { return note_allocation(Allocate(size, rest...), size); }};
  }

  template <void (*Release)(void*, Rest...)>
  static Redirection releasing() {
    return {Release, [](void* block, Rest... rest) {
              note_release(address_of(block));
              Release(block, rest...);
            }};
  }
};

template <void* (*Allocate)(std::size_t, std::size_t)>
Redirection aligning() {
  return {Allocate,
          [](std::size_t alignment, std::size_t size) { return note_allocation(Allocate(alignment, size), size); }};
}

void* followed_calloc(std::size_t count, std::size_t size) noexcept {
  return note_allocation(std::calloc(count, size), count * size);
}

void* followed_realloc(void* block, std::size_t size) noexcept {
  note_release(address_of(block));
  return note_allocation(std::realloc(block, size), size);
}

int followed_posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  const int status = posix_memalign(block, alignment, size);
  if (status == 0) note_allocation(*block, size);
  return status;
}

auto redirections() {
  using Plain = Allocators<>;
  using Sized = Allocators<std::size_t>;
  using Aligned = Allocators<std::align_val_t>;
  // clang-format off
  return std::array{
      Plain::allocating<&::malloc>(), Plain::allocating<&::operator new>(), Plain::allocating<&::operator new[]>(),
      Aligned::allocating<&::operator new>(), Aligned::allocating<&::operator new[]>(),
      aligning<&::aligned_alloc>(), aligning<&::memalign>(), Redirection{&::calloc, &followed_calloc},
      Redirection{&::realloc, &followed_realloc}, Redirection{&::posix_memalign, &followed_posix_memalign},
      Plain::releasing<&::free>(), Plain::releasing<&::operator delete>(), Plain::releasing<&::operator delete[]>(),
      Sized::releasing<&::operator delete>(), Sized::releasing<&::operator delete[]>(),
      Aligned::releasing<&::operator delete>(), Aligned::releasing<&::operator delete[]>()};
  // clang-format on
}

}  // namespace

void follow_allocations(const Program& program) {
  const auto all = redirections();
  for (const Module& module : program.modules()) {
    if (!module.is_movable()) continue;
    for (const std::uintptr_t word : module.relocated_words()) {
      std::uintptr_t value = 0;
      std::memcpy(&value, pointer_at<void>(word), sizeof value);
      const auto* const found = std::ranges::find(all, value, &Redirection::from);
      // An allocator of the program's own has a copy for each rank, which must stay the one that it calls.
      if (found == all.end() || program.contains(pointer_at<void>(value))) continue;
      module.overwrite(word, found->to);
    }
  }
}

}  // namespace smpisim::runtime
