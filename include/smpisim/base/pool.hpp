// Size-class free lists, so that the steady path of a simulation never calls the system's allocator.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

namespace smpisim::detail {

#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool address_sanitizer = true;
#elif defined(__has_feature)
inline constexpr bool address_sanitizer = __has_feature(address_sanitizer);
#else
inline constexpr bool address_sanitizer = false;
#endif

/// Asks for huge pages where they fit: page faults and TLB misses dominate large runs otherwise.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2U << 20U;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % huge_page;
  if (bytes < skipped + huge_page) return;
  madvise(static_cast<std::byte*>(memory) + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

/// Hands out 16-byte aligned blocks. It has no destructor, so that a thread-local one costs no guard; see Pool.
class FreeLists {
 public:
  [[nodiscard, gnu::always_inline]] void* allocate(std::size_t bytes) {
    if (void* block = reuse(bytes)) [[likely]] {
      return block;
    }
    return is_pooled(bytes) ? carve(size_class(bytes)) : allocate_region(bytes);
  }

  /// A block that was given back, or null.
  [[nodiscard, gnu::always_inline]] void* reuse(std::size_t bytes) {
    if (!is_pooled(bytes)) return nullptr;
    Block*& first = free_[size_class(bytes)];
    return first == nullptr ? nullptr : std::exchange(first, first->next);
  }

  [[gnu::always_inline]] void deallocate(void* memory, std::size_t bytes) {
    if (!is_pooled(bytes)) return free_region(static_cast<Region*>(memory) - 1);
    Block*& first = free_[size_class(bytes)];
    first = new (memory) Block{first};
  }

  template <class T, class... Arguments>
  [[nodiscard]] T& make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T>, "release_all runs no destructors");
    return *new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  template <class T>
  void destroy(T& object) {
    deallocate(&object, sizeof(T));
  }

  /// Maps the next slab now, so that carving blocks from it causes no page fault.
  void touch_spare() {
    if (regions_ == nullptr || address_sanitizer) return;
    if (spare_bytes_ < slab_bytes) add_chunk();
    spare_[0] = spare_[slab_bytes - 1] = std::byte{};
  }

  /// Frees every block, returned or not.
  void release_all() {
    while (regions_ != nullptr) free_region(regions_);
    *this = {};
  }

 private:
  struct Block {
    Block* next;
  };
  struct alignas(16) Region {
    Region* previous;
    Region* next;
  };

  /// The head of an aligned run of small blocks of one size.
  struct alignas(16) Slab {
    Slab* next_empty;
    std::size_t free_blocks;  // counted only during a sweep
  };

  static constexpr std::size_t slab_bytes = 8192;
  static constexpr std::size_t step = 16;
  static constexpr std::size_t stepped_classes = 64;  // above these, eight classes for each doubling
  static constexpr std::size_t largest_pooled = 256U << 10U;
  static constexpr std::size_t largest_chunk = 32U << 20U;

  // Under AddressSanitizer each block is an allocation of its own, so that stale pointers are caught.
  static constexpr bool is_pooled(std::size_t bytes) { return !address_sanitizer && bytes <= largest_pooled; }

  static constexpr std::size_t size_class(std::size_t bytes) {
    if (bytes <= step * stepped_classes) return (bytes + step - 1) / step;
    const auto shift = static_cast<std::size_t>(std::bit_width(bytes - 1)) - 4;
    return stepped_classes + (shift - 8) * 8 + ((bytes - 1) >> shift) + 1;
  }

  static constexpr std::size_t class_bytes(std::size_t size_class) {
    if (size_class <= stepped_classes) return std::max(size_class, std::size_t{1}) * step;
    const std::size_t above = size_class - stepped_classes - 1;
    return (above % 8 + 9) << (above / 8 + 7);
  }

  static constexpr std::size_t blocks_in_slab(std::size_t size_class) {
    return (slab_bytes - sizeof(Slab)) / class_bytes(size_class);
  }

  static Slab& slab_of(Block* block) {
    auto* address = reinterpret_cast<std::byte*>(block);
    return *reinterpret_cast<Slab*>(address - reinterpret_cast<std::uintptr_t>(address) % slab_bytes);
  }

  /// Slabs come from the bottom of the chunk, and large blocks from its top.
  [[gnu::noinline]] void* carve(std::size_t size_class) {
    const std::size_t bytes = class_bytes(size_class);
    if (size_class > stepped_classes) {
      if (bytes > spare_bytes_) add_chunk();
      return spare_ + (spare_bytes_ -= bytes);
    }
    auto* first = reinterpret_cast<std::byte*>(new (take_slab()) Slab{} + 1);
    for (std::size_t i = blocks_in_slab(size_class) - 1; i > 0; --i) {
      free_[size_class] = new (first + i * bytes) Block{free_[size_class]};
    }
    return first;
  }

  void* take_slab() {
    if (empty_slabs_ == nullptr && spare_bytes_ < slab_bytes && chunks_bytes_ >= sweep_at_bytes_ + largest_chunk)
      sweep();
    if (empty_slabs_ != nullptr) return std::exchange(empty_slabs_, empty_slabs_->next_empty);
    if (spare_bytes_ < slab_bytes) add_chunk();
    spare_bytes_ -= slab_bytes;
    return std::exchange(spare_, spare_ + slab_bytes);
  }

  /// Hands wholly free slabs to other sizes. Otherwise a large run would keep each size's peak for ever.
  [[gnu::cold]] void sweep() {
    std::size_t kept = 0;
    std::size_t reclaimed = 0;
    for (std::size_t size_class = 0; size_class <= stepped_classes; ++size_class) {
      const std::size_t all = blocks_in_slab(size_class);
      for (Block* block = free_[size_class]; block != nullptr; block = block->next) {
        Slab& slab = slab_of(block);
        if (++slab.free_blocks == all) slab.next_empty = std::exchange(empty_slabs_, &slab);
      }
      for (Block** link = &free_[size_class]; *link != nullptr;) {
        Slab& slab = slab_of(*link);
        if (slab.free_blocks == all) {
          *link = (*link)->next;
          ++reclaimed;
        } else {
          slab.free_blocks = 0;
          link = &(*link)->next;
          ++kept;
        }
      }
    }
    // A sweep that mostly finds what it must keep is not tried again until the pool has grown.
    sweep_at_bytes_ = reclaimed >= kept ? 0 : chunks_bytes_ + chunks_bytes_ / 8;
  }

  [[gnu::noinline]] void add_chunk() {
    const std::size_t bytes = std::clamp(4 * chunks_bytes_, largest_pooled, largest_chunk);
    spare_ = static_cast<std::byte*>(allocate_region(bytes + slab_bytes));
    spare_ += -reinterpret_cast<std::uintptr_t>(spare_) % slab_bytes;
    spare_bytes_ = bytes;
    chunks_bytes_ += bytes;
  }

  [[gnu::noinline]] void* allocate_region(std::size_t bytes) {
    auto* region = new (::operator new(sizeof(Region) + bytes)) Region{nullptr, regions_};
    if (regions_ != nullptr) regions_->previous = region;
    regions_ = region;
    prefer_huge_pages(region, bytes);
    return region + 1;
  }

  [[gnu::noinline]] void free_region(Region* region) {
    if (region == regions_) {
      regions_ = region->next;
    } else {
      region->previous->next = region->next;
    }
    if (region->next != nullptr) region->next->previous = region->previous;
    ::operator delete(region);
  }

  std::array<Block*, stepped_classes + 8 * 8 + 1> free_{};
  Region* regions_ = nullptr;
  std::byte* spare_ = nullptr;
  std::size_t spare_bytes_ = 0;
  Slab* empty_slabs_ = nullptr;
  std::size_t chunks_bytes_ = 0;
  std::size_t sweep_at_bytes_ = 0;
};

/// Owns all that it hands out, so that a halted simulation needs no walk over what was under way.
class Pool : public FreeLists {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { release_all(); }
};

}  // namespace smpisim::detail
