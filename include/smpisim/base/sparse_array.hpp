// A fixed array that starts as zero bytes and takes real memory only for the pages that are written.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <type_traits>

#include "smpisim/base/pool.hpp"

namespace smpisim::detail {

template <class T>
class SparseArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit SparseArray(std::size_t size) : bytes_{(size + 1) * sizeof(T)} {
    void* memory = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc{};
    items_ = static_cast<T*>(memory);
  }
  SparseArray(const SparseArray&) = delete;
  SparseArray& operator=(const SparseArray&) = delete;
  ~SparseArray() { munmap(items_, bytes_); }

  /// Says that most of it will be written after all.
  void expect_dense_use() { prefer_huge_pages(items_, bytes_); }

  T* data() { return items_; }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }

 private:
  std::size_t bytes_;
  T* items_;
};

}  // namespace smpisim::detail
