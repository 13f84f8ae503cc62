// Blocks: a buffer divided into one block for each peer, as the gather, scatter and all-to-all families take it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

#include "smpisim/data/buffer.hpp"

namespace smpisim {

namespace detail {
inline constexpr Datatype in_place_type{{}};
}

/// MPI_IN_PLACE. It converts to every kind of buffer and of blocks.
struct InPlace : Buffer {
  constexpr InPlace() : Buffer{nullptr, 0, detail::in_place_type} {}
};
inline constexpr InPlace in_place;

inline bool is_in_place(ConstBuffer buffer) { return &buffer.type() == &detail::in_place_type; }

/// Borrows the data and the lists, which must last until the collective is complete.
template <class B>
class BasicBlocks : detail::NotPayload {
  using Pointer = decltype(B{}.data());
  using Counts = std::span<const int>;

 public:
  /// Empty blocks, for a rank on which the argument means nothing.
  BasicBlocks() = default;
  BasicBlocks(InPlace tag) : base_{tag} {}

  /// MPI's v form: block k is `counts[k]` elements of `all`, from element `displacements[k]`. A phantom buffer needs no
  /// displacements.
  BasicBlocks(B all, Counts counts, Counts displacements)
      : base_{all},
        counts_{counts.data()},
        displacements_{displacements.empty() ? nullptr : displacements.data()},
        listed_{length_of(counts, all.is_phantom() && displacements.empty() ? counts.size() : displacements.size())},
        form_{Form::displaced} {}

  /// The same over memory of unknown size.
  BasicBlocks(Pointer data, const Datatype& type, Counts counts, Counts displacements)
      : BasicBlocks{B{data, unbounded, type}, counts, displacements} {}

  /// MPI's w form: block k is `counts[k]` elements of `types[k]`, `offsets[k]` bytes from `data`.
  BasicBlocks(Pointer data, Counts counts, std::span<const std::ptrdiff_t> offsets,
              std::span<const Datatype* const> types)
      : base_{data, unbounded, datatype_of<std::byte>()},
        counts_{counts.data()},
        displacements_{offsets.data()},
        types_{types.data()},
        listed_{types.size() == counts.size() ? length_of(counts, offsets.size()) : unequal},
        form_{Form::typed} {}

  template <class Other>
    requires(!std::is_same_v<Other, B> && std::is_convertible_v<Other, B>)
  BasicBlocks(const BasicBlocks<Other>& other)
      : base_{other.base_},
        counts_{other.counts_},
        displacements_{other.displacements_},
        types_{other.types_},
        listed_{other.listed_},
        form_{static_cast<Form>(other.form_)} {}

  /// Blocks like `first`, one after another.
  static BasicBlocks equal(B first) { return BasicBlocks{first, Form::equal}; }
  /// The same block for every peer.
  static BasicBlocks repeated(B block) { return BasicBlocks{block, Form::repeated}; }

  B operator[](int peer) const {
    if (form_ == Form::equal) return base_.slice(static_cast<std::size_t>(peer) * base_.count(), base_.count());
    if (form_ == Form::repeated) return base_;
    const auto count = static_cast<std::size_t>(counts_[peer]);
    if (form_ == Form::displaced) return base_.slice(displacement(peer), count);
    return base_.shifted(displacement(peer), count, *types_[peer]);
  }

  [[nodiscard]] bool is_equal() const { return form_ == Form::equal; }
  [[nodiscard]] bool is_typed() const { return form_ == Form::typed; }
  [[nodiscard]] bool is_listed() const { return form_ == Form::displaced || form_ == Form::typed; }
  /// Block 0 of equal blocks, and otherwise the buffer that they lie in.
  [[nodiscard]] B base() const { return base_; }
  /// Blocks `first` up to `last` of equal blocks, as one buffer.
  [[nodiscard]] B range(int first, int last) const {
    return base_.slice(static_cast<std::size_t>(first) * base_.count(),
                       static_cast<std::size_t>(last - first) * base_.count());
  }

  [[nodiscard]] std::size_t total_bytes(int peers) const {
    if (!is_listed()) return static_cast<std::size_t>(peers) * base_.bytes();
    std::size_t total = 0;
    for (int peer = 0; peer < peers; ++peer) total += (*this)[peer].bytes();
    return total;
  }

  /// What is wrong with these as the blocks of so many peers, or null.
  [[nodiscard]] const char* fault(int peers) const {
    if (!is_listed()) return nullptr;
    if (listed_ < peers) return "the lists do not have an entry for each rank";
    const bool is_bounded = base_.count() != unbounded && !base_.is_phantom();
    for (int peer = 0; peer < peers; ++peer) {
      if (counts_[peer] < 0) return "a count is negative";
      if (is_typed() && types_[peer] == nullptr) return "a block has no datatype";
      if (!is_bounded || counts_[peer] == 0) continue;
      const std::ptrdiff_t first = displacement(peer);
      if (first < 0 || static_cast<std::size_t>(first + counts_[peer]) > base_.count()) {
        return "a block lies outside the buffer";
      }
    }
    return nullptr;
  }

 private:
  template <class>
  friend class BasicBlocks;

  enum class Form : std::uint8_t { equal, repeated, displaced, typed };
  static constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();
  static constexpr int unequal = -1;

  BasicBlocks(B base, Form form) : base_{base}, form_{form} {}

  static int length_of(Counts counts, std::size_t other_length) {
    return counts.size() == other_length ? static_cast<int>(other_length) : unequal;
  }

  [[nodiscard]] std::ptrdiff_t displacement(int peer) const {
    if (displacements_ == nullptr) return 0;
    if (is_typed()) return static_cast<const std::ptrdiff_t*>(displacements_)[peer];
    return static_cast<const int*>(displacements_)[peer];
  }

  B base_;
  const int* counts_ = nullptr;
  const void* displacements_ = nullptr;
  const Datatype* const* types_ = nullptr;
  int listed_ = 0;
  Form form_ = Form::equal;
};

using Blocks = BasicBlocks<Buffer>;
using ConstBlocks = BasicBlocks<ConstBuffer>;

}  // namespace smpisim
