// Large arrays whose contents do not matter, folded onto a few physical pages that all ranks share. They take no
// simulated time, and messages from or to them take as long as ever, but are not copied.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "smpisim/measure/shared_heap.hpp"
#include "smpisim/mpi/unmeasured.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim {

namespace detail {

class SharedAllocations final : public BufferFilter {
 public:
  static SharedHeap& heap_for(const Rank& rank, std::size_t bytes) {
    if (bytes > SharedHeap::largest_allocation) {
      throw_usage_error(rank.name(), Misuse::argument, "a shared allocation has at most 2 TiB, not ", bytes, " bytes");
    }
    MessageLayer& layer = message_layer_of(rank.simulation());
    auto& self = layer.shared<SharedAllocations>();
    if (!std::exchange(self.is_attached_, true)) {
      layer.add_filter(self);
      if (environment_of(rank.simulation()).meter != nullptr) self.heap_.memory().populate_up_to(populated_bytes);
    }
    return self.heap_;
  }

  // A collective shapes its scratch space after one block of a buffer, so only a wholly shared one may be a phantom.
  Buffer locate(RankId /*owner*/, Buffer buffer) override {
    const SharedHeap::Mapping* mapping = mapping_of(buffer);
    return mapping != nullptr && mapping->is_whole ? buffer.with_data(nullptr) : buffer;
  }

  bool copy_in_part(Buffer from, Buffer to) override {
    const std::size_t bytes = std::min(from.bytes(), to.bytes());
    if (from.is_phantom() || to.is_phantom() || bytes == 0) return false;
    std::vector<SharedRange> skipped;
    if (add_shared_parts(from, skipped) || add_shared_parts(to, skipped)) return true;
    if (skipped.empty() || !from.type().is_contiguous() || !to.type().is_contiguous()) return false;
    skipped.push_back({bytes, SIZE_MAX});
    std::size_t done = 0;
    for (const auto [begin, end] : SharedHeap::merged(std::move(skipped))) {
      std::memmove(first_byte(to) + done, first_byte(from) + done, begin - done);
      done = end;
    }
    return true;
  }

 private:
  /// Page faults are taken outside the measured code up to here. Tools count all such pages as resident.
  static constexpr std::size_t populated_bytes = std::size_t{256} << 20U;

  static SharedRange addresses_of(ConstBuffer buffer) {
    const auto [begin, end] = byte_span(buffer);
    return {buffer.origin() + static_cast<std::size_t>(begin), buffer.origin() + static_cast<std::size_t>(end)};
  }

  [[nodiscard]] const SharedHeap::Mapping* mapping_of(ConstBuffer buffer) const {
    const auto [begin, end] = addresses_of(buffer);
    return heap_.find(begin, end);
  }

  /// Appends them as offsets from the buffer's first byte. Returns true if one of them is the whole buffer.
  bool add_shared_parts(ConstBuffer buffer, std::vector<SharedRange>& parts) const {
    const SharedHeap::Mapping* mapping = mapping_of(buffer);
    if (mapping == nullptr) return false;
    const std::uintptr_t base = SharedHeap::address_of(mapping->memory.data());
    const std::size_t begin = addresses_of(buffer).begin - base;
    const std::size_t end = addresses_of(buffer).end - base;
    const auto ends_earlier = [begin](SharedRange range) { return range.end <= begin; };
    auto range = std::partition_point(mapping->shared.begin(), mapping->shared.end(), ends_earlier);
    for (; range != mapping->shared.end() && range->begin < end; ++range) {
      if (range->begin <= begin && range->end >= end) return true;
      parts.push_back({std::max(range->begin, begin) - begin, std::min(range->end, end) - begin});
    }
    return false;
  }

  SharedHeap heap_;
  bool is_attached_ = false;
};

}  // namespace detail

/// Aligned to 64 bytes. It lasts until `shared_free` or the end of the simulation. Throws Error if it cannot be mapped.
[[nodiscard]] inline void* shared_malloc(Rank& rank, std::size_t bytes) {
  const Unmeasured unmeasured{rank};
  return detail::SharedAllocations::heap_for(rank, bytes).allocate(rank.id(), bytes);
}

/// Only the bytes in `shared` are shared. The others are the rank's own, start at zero, and travel in messages.
[[nodiscard]] inline void* shared_malloc(Rank& rank, std::size_t bytes, std::vector<SharedRange> shared) {
  const Unmeasured unmeasured{rank};
  for (const auto [begin, end] : shared) {
    if (begin <= end && end <= bytes) continue;
    throw_usage_error(rank.name(), Misuse::argument, "bytes ", begin, " to ", end,
                      " are not a range within a shared allocation of ", bytes);
  }
  return detail::SharedAllocations::heap_for(rank, bytes).allocate(rank.id(), bytes, std::move(shared));
}

/// Throws UsageError unless `memory` is null or one of this rank's shared allocations.
inline void shared_free(Rank& rank, void* memory) {
  const Unmeasured unmeasured{rank};
  if (memory == nullptr || detail::SharedAllocations::heap_for(rank, 0).free(rank.id(), memory)) return;
  throw_usage_error(rank.name(), Misuse::argument, memory, " is not a shared allocation of its own, or was freed");
}

/// Owns a shared allocation of `count` elements, and must not outlive the simulation.
template <class T>
  requires std::is_trivially_copyable_v<T>
class SharedArray {
 public:
  SharedArray(Rank& rank, std::size_t count)
      : rank_{&rank}, elements_{static_cast<T*>(shared_malloc(rank, bytes_of(count))), count} {}

  /// Only the elements in `shared` are shared.
  SharedArray(Rank& rank, std::size_t count, std::vector<SharedRange> shared) : rank_{&rank} {
    for (SharedRange& range : shared) range = {bytes_of(range.begin), bytes_of(range.end)};
    elements_ = {static_cast<T*>(shared_malloc(rank, bytes_of(count), std::move(shared))), count};
  }

  SharedArray(SharedArray&& other) noexcept : rank_{other.rank_}, elements_{std::exchange(other.elements_, {})} {}
  SharedArray& operator=(SharedArray other) noexcept {
    std::swap(rank_, other.rank_);
    std::swap(elements_, other.elements_);
    return *this;
  }
  ~SharedArray() { shared_free(*rank_, elements_.data()); }

  [[nodiscard]] T* data() const { return elements_.data(); }
  [[nodiscard]] std::size_t size() const { return elements_.size(); }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return elements_[index]; }

 private:
  static std::size_t bytes_of(std::size_t count) { return count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T); }

  Rank* rank_;
  std::span<T> elements_;
};

}  // namespace smpisim
