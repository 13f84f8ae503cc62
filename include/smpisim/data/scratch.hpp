// Scratch: uninitialised storage shaped like a given buffer, or none if that buffer is phantom.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "smpisim/base/pool.hpp"
#include "smpisim/data/buffer.hpp"

namespace smpisim {

class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(ConstBuffer shape) : Scratch{shape, shape.count()} {}

  /// `count` elements of the type of `shape`.
  Scratch(ConstBuffer shape, std::size_t count) : buffer_{nullptr, count, shape.type()} {
    if (!shape.is_phantom()) allocate(1);
  }

  /// Room for `copies` buffers like `shape`. More elements would not do, as those of some types interleave.
  static Scratch several(ConstBuffer shape, std::size_t copies) {
    Scratch scratch{shape.with_data(nullptr)};
    if (!shape.is_phantom()) scratch.allocate(copies);
    return scratch;
  }
  /// One of those.
  Buffer operator[](std::size_t copy) const {
    return buffer_.shifted(static_cast<std::ptrdiff_t>(copy * footprint()), buffer_.count(), buffer_.type());
  }

  /// `bytes` plain bytes, to hold data like that of `source` in packed form.
  static Scratch packed(ConstBuffer source, std::size_t bytes) { return Scratch{raw_bytes(source.data(), bytes)}; }

  static Scratch copy_of(ConstBuffer source) {
    Scratch scratch{source};
    copy(source, scratch);
    return scratch;
  }

  Scratch(Scratch&& other) noexcept : buffer_{other.buffer_}, storage_{std::exchange(other.storage_, nullptr)} {}
  Scratch& operator=(Scratch&& other) noexcept {
    std::swap(buffer_, other.buffer_);
    std::swap(storage_, other.storage_);
    return *this;
  }
  ~Scratch() { ::operator delete(storage_); }

  const Buffer& buffer() const { return buffer_; }
  operator Buffer() const { return buffer_; }
  operator ConstBuffer() const { return buffer_; }

  template <class Index>
  Buffer slice(Index first, std::size_t count) const {
    return buffer_.slice(first, count);
  }

 private:
  /// With the last element's trailing padding, since a user's operation may assign whole structures.
  std::size_t footprint() const {
    const Datatype& type = buffer_.type();
    const auto [begin, end] = byte_span(buffer_);
    const std::ptrdiff_t padding = std::max<std::ptrdiff_t>(type.extent() - type.true_extent(), 0);
    return (static_cast<std::size_t>(end - begin + padding) + type.alignment() - 1) & ~(type.alignment() - 1);
  }

  [[gnu::noinline]] void allocate(std::size_t copies) {
    const std::size_t mask = buffer_.type().alignment() - 1;
    const std::size_t bytes = copies * footprint() + mask;
    const std::ptrdiff_t begin = byte_span(buffer_).begin;
    storage_ = ::operator new(bytes);
    detail::prefer_huge_pages(storage_, bytes);
    const std::uintptr_t origin = reinterpret_cast<std::uintptr_t>(storage_) - static_cast<std::uintptr_t>(begin);
    const std::uintptr_t aligned = (origin + mask) & ~mask;
    buffer_ = buffer_.with_data(aligned == 0 ? bottom() : detail::to_pointer(aligned));
  }

  Buffer buffer_;
  void* storage_ = nullptr;
};

}  // namespace smpisim
