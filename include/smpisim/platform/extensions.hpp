// Storage for objects that users attach to hosts and platforms by type. Objects never move once built.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "smpisim/base/attachments.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim::detail {

/// A T for each host that asked for one, in pages that are allocated on first use.
template <class T>
class HostPages {
 public:
  template <class Source>
  T& get(HostId id, const Source& source) {
    const std::size_t page = id / page_size;
    const std::size_t slot = id % page_size;
    if (page < pages_.size() && pages_[page] && pages_[page]->holds(slot)) [[likely]] {
      return pages_[page]->at(slot);
    }
    return build(page, slot, source);
  }

 private:
  /// Large objects get smaller pages, so that a lone host does not pay for its neighbours.
  static constexpr std::size_t page_size = sizeof(T) <= 64 ? 64 : 8;

  class Page {
   public:
    Page() = default;
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    ~Page() {
      for (std::size_t slot = page_size; slot-- > 0;) {
        if (holds(slot)) at(slot).~T();
      }
    }

    [[nodiscard]] bool holds(std::size_t slot) const { return ((built_ >> slot) & 1U) != 0; }
    T& at(std::size_t slot) { return *std::launder(static_cast<T*>(address(slot))); }

    template <class Source>
    T& build(std::size_t slot, const Source& source) {
      T* const object = ::new (address(slot)) T(source);
      built_ |= std::uint64_t{1} << slot;
      return *object;
    }

   private:
    void* address(std::size_t slot) { return bytes_.data() + slot * sizeof(T); }

    std::uint64_t built_ = 0;
    alignas(T) std::array<std::byte, page_size * sizeof(T)> bytes_{};
  };

  template <class Source>
  [[gnu::noinline]] T& build(std::size_t page, std::size_t slot, const Source& source) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (!pages_[page]) pages_[page] = std::make_unique<Page>();
    return pages_[page]->build(slot, source);
  }

  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace smpisim::detail
