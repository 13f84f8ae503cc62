// Address ranges that are all mapped, over and over, onto one small file in memory.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <span>
#include <system_error>

#include "smpisim/base/error.hpp"

namespace smpisim::detail {

class FoldedMemory {
 public:
  static constexpr std::size_t least_fold = std::size_t{2} << 20U;
  static constexpr std::size_t largest_fold = std::size_t{64} << 20U;

  FoldedMemory() = default;
  FoldedMemory(const FoldedMemory&) = delete;
  FoldedMemory& operator=(const FoldedMemory&) = delete;
  ~FoldedMemory() {
    if (file_ >= 0) close(file_);
  }

  /// Private pages, which take no memory until they are touched.
  static std::span<std::byte> reserve(std::size_t bytes) {
    void* const begin = mmap(nullptr, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (begin == MAP_FAILED) fail(bytes);
    return {static_cast<std::byte*>(begin), bytes};
  }

  static void release(std::span<std::byte> reserved) { munmap(reserved.data(), reserved.size()); }

  /// Folds the whole pages of `range`, a part of a reservation.
  void fold(std::span<std::byte> range) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    range = range.subspan(std::min(range.size(), -reinterpret_cast<std::uintptr_t>(range.data()) % page));
    range = range.first(range.size() / page * page);
    if (range.empty()) return;
    if (file_ < 0) open_file();
    // Each repetition is a mapping, and a process may have only some 65,000.
    const std::size_t fold = std::clamp(std::bit_floor(range.size() / 16), least_fold, largest_fold);
    for (std::size_t done = 0; done < range.size(); done += fold) {
      const std::size_t bytes = std::min(fold, range.size() - done);
      const bool is_eager = bytes <= eager_bytes_;
      if (is_eager) eager_bytes_ -= bytes;
      const int flags = MAP_SHARED | MAP_FIXED | (is_eager ? MAP_POPULATE : 0);
      if (mmap(range.data() + done, bytes, access, flags, file_, 0) == MAP_FAILED) fail(range.size());
    }
  }

  /// The next `bytes` that are folded get their page faults at once, and not when they are first touched.
  void populate_up_to(std::size_t bytes) { eager_bytes_ = bytes; }

 private:
  static constexpr int access = PROT_READ | PROT_WRITE;

  void open_file() {
    file_ = memfd_create("smpisim-shared", MFD_CLOEXEC);
    if (file_ < 0 || ftruncate(file_, largest_fold) != 0) fail(largest_fold);
  }

  [[noreturn]] static void fail(std::size_t bytes) {
    const int cause = errno;
    throw Error{concat("cannot map ", bytes, " bytes of shared allocation: ", std::generic_category().message(cause),
                       cause == ENOMEM ? " (see ulimit -v and vm.max_map_count)" : "")};
  }

  int file_ = -1;
  std::size_t eager_bytes_ = 0;
};

}  // namespace smpisim::detail
