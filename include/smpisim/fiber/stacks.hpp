// Many large stacks in one reservation. Memory is taken only as a stack grows, and a guard lies below each.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "smpisim/base/error.hpp"

namespace smpisim {

class Stacks {
 public:
  /// A frame larger than this can step over the guard, unless it was compiled with -fstack-clash-protection.
  static constexpr std::size_t guard_reach = std::size_t{64} << 10;

  enum class Guards {
    markers,   ///< entries in the page table, which Linux has from 6.13 on; `mappings` where it lacks them
    mappings,  ///< protected pages, each of which takes two of a process's 65,530 mappings
  };

  /// With `Guards::mappings`, the stacks past the first `most_protected` share one guard, which `enter` moves.
  Stacks(std::size_t count, std::size_t stack_bytes, Guards guards = Guards::markers,
         std::size_t most_protected = 16384)
      : count_{count}, page_{static_cast<std::size_t>(sysconf(_SC_PAGESIZE))} {
    // An odd stride spreads the tops over the sets of the TLB. A guard mostly shares its page of the page table with
    // the top of the stack below, so a stack costs one such page.
    guard_bytes_ = guard_reach + page_;
    stride_ = ((stack_bytes + guard_bytes_ + page_ - 1) / page_ | 1) * page_;
    void* memory = mmap(nullptr, reserved_bytes(), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) {
      throw_input_error("cannot reserve address space for ", count, " stacks of ", stack_bytes >> 10,
                        " KiB: raise ulimit -v, or lower ulimit -s");
    }
    base_ = static_cast<std::byte*>(memory);
    madvise(base_, reserved_bytes(), MADV_NOHUGEPAGE);
    marked_ = guards == Guards::markers && madvise(base_, guard_bytes_, install_guard) == 0;
    always_guarded_ = marked_ ? count : std::min(count, most_protected);
  }
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks() { munmap(base_, reserved_bytes()); }

  /// Guards a stack and hands it out. Tops are staggered within their page, or all would fall in the same cache sets.
  std::span<std::byte> take(std::size_t index) {
    if (marked_) {
      check(madvise(guard(index), guard_bytes_, install_guard));
    } else if (index < always_guarded_) {
      check(mprotect(guard(index), guard_bytes_, PROT_NONE));
    }
    return {guard(index) + guard_bytes_, stack_bytes() - index % colours * cache_line};
  }

  /// Whether `enter` has anything to do.
  [[nodiscard]] bool shares_a_guard() const { return always_guarded_ < count_; }

  /// To be called before running on a stack.
  void enter(std::size_t index) {
    if (index < always_guarded_ || index == shared_guard_) return;
    if (shared_guard_) check(mprotect(guard(*shared_guard_), guard_bytes_, PROT_READ | PROT_WRITE));
    check(mprotect(guard(index), guard_bytes_, PROT_NONE));
    shared_guard_ = index;
  }

  /// The stack that holds `address`, or whose guard does.
  [[nodiscard]] std::optional<std::size_t> owner(const void* address) const {
    if (offset(address) >= reserved_bytes()) return std::nullopt;
    return offset(address) / stride_;
  }
  [[nodiscard]] bool is_guard(const void* address) const {
    return owner(address) && offset(address) % stride_ < guard_bytes_;
  }

  [[nodiscard]] std::size_t stack_bytes() const { return stride_ - guard_bytes_; }
  /// How many of the process's memory mappings the stacks take.
  [[nodiscard]] std::size_t mappings() const { return marked_ ? 1 : 2 * always_guarded_ + 3; }

 private:
  static constexpr int install_guard = 102;  // MADV_GUARD_INSTALL, which older headers lack
  static constexpr std::size_t cache_line = 64;
  static constexpr std::size_t colours = 21;  // leaves two thirds of the top page, which most ranks never exceed

  static void check(int status) {
    if (status != 0) throw Error{concat("cannot guard a stack: ", std::strerror(errno))};
  }
  [[nodiscard]] std::size_t reserved_bytes() const { return count_ * stride_; }
  [[nodiscard]] std::byte* guard(std::size_t index) const { return base_ + index * stride_; }
  [[nodiscard]] std::size_t offset(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(base_);
  }

  std::size_t count_;
  std::size_t page_;
  std::size_t guard_bytes_ = 0;
  std::size_t stride_ = 0;
  std::byte* base_ = nullptr;
  bool marked_ = false;
  std::size_t always_guarded_ = 0;
  std::optional<std::size_t> shared_guard_;
};

}  // namespace smpisim
