// What a derived datatype is made of, and the walk that packs and unpacks any byte range of it. A regular type has one
// block whatever its count, and a range is reached in time proportional to the nesting, not to its position.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "smpisim/data/datatype.hpp"

namespace smpisim {

/// A shared hold on a datatype. It keeps a derived type, and those it was built from, alive.
class SharedType {
 public:
  SharedType(const Datatype& type = datatype_of<std::byte>());

  operator const Datatype&() const { return *type_; }
  const Datatype& operator*() const { return *type_; }
  const Datatype* operator->() const { return type_.get(); }
  const Datatype* get() const { return type_.get(); }

 private:
  std::shared_ptr<const Datatype> type_;
};

enum class Combiner : std::uint8_t {
  named,
  dup,
  contiguous,
  vector,
  hvector,
  indexed,
  hindexed,
  indexed_block,
  hindexed_block,
  structure,
  subarray,
  darray,
  resized
};

/// The call that built a type, with its arguments in the order of MPI_Type_get_contents. Enumerators are stored as
/// their values.
struct Recipe {
  Combiner combiner = Combiner::named;
  std::vector<std::ptrdiff_t> integers{};
  std::vector<std::ptrdiff_t> addresses{};
  std::vector<SharedType> types{};
};

namespace detail {

/// `length` consecutive elements of `type`.
struct Block {
  std::ptrdiff_t offset;
  std::size_t length;
  const Datatype* type;
  std::size_t packed_end = 0;  // of this block and those before it
  bool is_run = false;         // its data is one run of bytes
};

/// One element is `blocks`, `repeats` times over and `stride` bytes apart.
struct Layout {
  std::vector<Block> blocks{};
  std::size_t repeats = 1;
  std::ptrdiff_t stride = 0;
  std::vector<SharedType> parts{};  // holds the types of blocks that the recipe does not name
  int depth = 0;
  bool is_run = true;
};

struct DerivedType : Datatype, std::enable_shared_from_this<DerivedType> {
  DerivedType(const TypeFacts& facts, Layout shape, Recipe call)
      : Datatype{facts}, layout{std::move(shape)}, recipe{std::move(call)} {}
  Layout layout;
  Recipe recipe;
};

inline const Layout& layout_of(const Datatype& derived) { return static_cast<const DerivedType&>(derived).layout; }

/// Whether the data of one element is one run of bytes, in order.
inline bool is_run(const Datatype& type) {
  return type.is_derived() ? layout_of(type).is_run : std::cmp_equal(type.size(), type.true_extent());
}

constexpr std::uintptr_t displaced(std::uintptr_t address, std::ptrdiff_t offset) {
  return address + static_cast<std::uintptr_t>(offset);
}

/// Each step moves bytes [first, first + bytes) of the packed form of something.
template <Packing direction>
class Walk {
 public:
  explicit Walk(std::byte* packed) : packed_{packed} {}

  void elements(const Datatype& type, std::uintptr_t origin, std::size_t first, std::size_t bytes) {
    const std::uintptr_t start = displaced(origin, type.true_lower_bound());
    if (type.is_contiguous()) return run(start + first, bytes);
    if (is_run(type)) return strided_runs(start, type.extent(), type.size(), first, bytes);
    if (!type.is_derived()) {
      type.facts().mover(type, origin, first, bytes, packed_, direction);
      packed_ += bytes;
      return;
    }
    pieces(origin, type.extent(), type.size(), first, bytes,
           [&](std::uintptr_t at, std::size_t from, std::size_t size) { element(layout_of(type), at, from, size); });
  }

 private:
  void element(const Layout& layout, std::uintptr_t origin, std::size_t first, std::size_t bytes) {
    const Block& front = layout.blocks.front();
    if (layout.blocks.size() == 1 && front.is_run) {
      return strided_runs(start_of(front, origin), layout.stride, front.packed_end, first, bytes);
    }
    pieces(origin, layout.stride, layout.blocks.back().packed_end, first, bytes,
           [&](std::uintptr_t at, std::size_t from, std::size_t size) { blocks(layout.blocks, at, from, size); });
  }

  void blocks(const std::vector<Block>& list, std::uintptr_t origin, std::size_t first, std::size_t bytes) {
    const auto ends_before = [&](const Block& block) { return block.packed_end <= first; };
    auto block = first == 0 ? list.begin() : std::partition_point(list.begin(), list.end(), ends_before);
    std::size_t skipped = block == list.begin() ? first : first - (block - 1)->packed_end;
    for (const std::size_t end = first + bytes; first < end; ++block, skipped = 0) {
      const std::size_t size = std::min(end, block->packed_end) - first;
      if (block->is_run) {
        run(start_of(*block, origin) + skipped, size);
      } else {
        elements(*block->type, displaced(origin, block->offset), skipped, size);
      }
      first += size;
    }
  }

  /// Visits the pieces of `unit` packed bytes, `stride` apart in memory, that the range touches.
  template <class Visit>
  static void pieces(std::uintptr_t address, std::ptrdiff_t stride, std::size_t unit, std::size_t first,
                     std::size_t bytes, Visit visit) {
    if (first >= unit) {
      address += first / unit * static_cast<std::uintptr_t>(stride);
      first %= unit;
    }
    for (; bytes > 0; first = 0, address = displaced(address, stride)) {
      const std::size_t size = std::min(bytes, unit - first);
      visit(address, first, size);
      bytes -= size;
    }
  }

  [[gnu::noinline]] void strided_runs(std::uintptr_t address, std::ptrdiff_t stride, std::size_t unit,
                                      std::size_t first, std::size_t bytes) {
    std::byte* packed = std::exchange(packed_, packed_ + bytes);  // a local, which the copies cannot alias
    if (unit == 8 && (first | bytes) % 8 == 0) return strided_numbers<8>(address, stride, first, bytes, packed);
    if (unit == 4 && (first | bytes) % 4 == 0) return strided_numbers<4>(address, stride, first, bytes, packed);
    pieces(address, stride, unit, first, bytes, [&](std::uintptr_t at, std::size_t from, std::size_t size) {
      move_short(at + from, packed, size, direction);
      packed += size;
    });
  }

  /// The column of a matrix, or the face of a box, in a loop with no branch.
  template <std::size_t unit>
  static void strided_numbers(std::uintptr_t address, std::ptrdiff_t stride, std::size_t first, std::size_t bytes,
                              std::byte* packed) {
    address += first / unit * static_cast<std::uintptr_t>(stride);
    for (const std::byte* end = packed + bytes; packed != end; packed += unit, address = displaced(address, stride)) {
      move_run(address, packed, unit, direction);
    }
  }

  void run(std::uintptr_t address, std::size_t bytes) {
    move_short(address, std::exchange(packed_, packed_ + bytes), bytes, direction);
  }

  static std::uintptr_t start_of(const Block& block, std::uintptr_t origin) {
    return displaced(origin, block.offset + block.type->true_lower_bound());
  }

  std::byte* packed_;
};

inline void move_derived(const Datatype& type, std::uintptr_t origin, std::size_t first, std::size_t bytes,
                         std::byte* packed, Packing direction) {
  if (direction == Packing::pack) return Walk<Packing::pack>{packed}.elements(type, origin, first, bytes);
  Walk<Packing::unpack>{packed}.elements(type, origin, first, bytes);
}

}  // namespace detail

inline SharedType::SharedType(const Datatype& type) : type_{std::shared_ptr<const Datatype>{}, &type} {
  if (type.is_derived()) type_ = static_cast<const detail::DerivedType&>(type).shared_from_this();
}

/// MPI_Type_get_envelope and MPI_Type_get_contents.
inline const Recipe& recipe_of(const Datatype& type) {
  static const Recipe named{};
  return type.is_derived() ? static_cast<const detail::DerivedType&>(type).recipe : named;
}

}  // namespace smpisim
