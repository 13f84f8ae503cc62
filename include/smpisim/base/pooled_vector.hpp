// A vector of plain values whose first few live inside it and the rest in a pool. All zero bytes are an empty one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "smpisim/base/pool.hpp"

namespace smpisim::detail {

template <class T, std::uint32_t inline_count>
class PooledVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* begin() { return spilled_room_ == 0 ? local_.data() : spilled_; }
  [[nodiscard]] T* end() { return begin() + size_; }
  [[nodiscard]] const T* begin() const { return spilled_room_ == 0 ? local_.data() : spilled_; }
  [[nodiscard]] const T* end() const { return begin() + size_; }
  T& operator[](std::uint32_t position) { return begin()[position]; }
  const T& operator[](std::uint32_t position) const { return begin()[position]; }

  void push_back(const T& value, FreeLists& pool) {
    if (size_ == (spilled_room_ == 0 ? inline_count : spilled_room_)) [[unlikely]] {
      grow(pool);
    }
    begin()[size_++] = value;
  }

  void shrink_to(std::uint32_t size) { size_ = size; }

  /// Also gives the memory back.
  void clear(FreeLists& pool) {
    if (spilled_room_ != 0) pool.deallocate(spilled_, spilled_room_ * sizeof(T));
    size_ = spilled_room_ = 0;
  }

 private:
  [[gnu::noinline]] void grow(FreeLists& pool) {
    const std::uint32_t size = size_;
    const std::uint32_t room = std::max(2 * size, 4U);
    void* larger = std::memcpy(pool.allocate(room * sizeof(T)), begin(), size * sizeof(T));
    clear(pool);
    spilled_ = static_cast<T*>(larger);
    spilled_room_ = room;
    size_ = size;
  }

  union {
    T* spilled_ = nullptr;
    std::array<T, inline_count> local_;
  };
  std::uint32_t size_ = 0;
  std::uint32_t spilled_room_ = 0;
};

}  // namespace smpisim::detail
