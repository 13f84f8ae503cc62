// Turns a layout into a datatype: its size, bounds and padding, by the rules of MPI 3.1 sections 4.1.6 to 4.1.8.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/data/layout.hpp"

namespace smpisim {

/// Packing and destroying a type recurse into its parts.
inline constexpr int max_type_depth = 1000;

namespace detail {

[[noreturn]] inline void throw_type_too_large() {
  throw_usage_error(Misuse::count, "the size or extent of the datatype does not fit in 63 bits");
}

inline std::ptrdiff_t checked_product(auto a, auto b) {
  std::ptrdiff_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw_type_too_large();
  return product;
}

inline std::ptrdiff_t checked_sum(auto a, auto b) {
  std::ptrdiff_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) throw_type_too_large();
  return sum;
}

inline std::ptrdiff_t checked_difference(std::ptrdiff_t a, std::ptrdiff_t b) {
  return checked_sum(a, checked_product(b, -1));
}

struct Bounds {
  std::ptrdiff_t lower;
  std::ptrdiff_t upper;
};

/// The lowest and the highest origin of the elements of a block, over all repeats.
inline Bounds origins_of(const Block& block, const Layout& layout) {
  const std::ptrdiff_t along = checked_product(block.length - 1, block.type->extent());
  const std::ptrdiff_t across = checked_product(layout.repeats - 1, layout.stride);
  const std::ptrdiff_t zero = 0;
  return {checked_sum(block.offset, checked_sum(std::min(along, zero), std::min(across, zero))),
          checked_sum(block.offset, checked_sum(std::max(along, zero), std::max(across, zero)))};
}

/// Bounds set by `resized` win over those of the data. Without them the extent is padded to the strictest alignment.
inline void measure_bounds(const Layout& layout, std::optional<Bounds> forced, TypeFacts& facts) {
  constexpr Bounds none{std::numeric_limits<std::ptrdiff_t>::max(), std::numeric_limits<std::ptrdiff_t>::min()};
  Bounds data = none;
  Bounds marked = none;
  for (const Block& block : layout.blocks) {
    const Datatype& type = *block.type;
    const Bounds origins = origins_of(block, layout);
    if (type.size() > 0) {
      data.lower = std::min(data.lower, checked_sum(origins.lower, type.true_lower_bound()));
      data.upper = std::max(data.upper, checked_sum(origins.upper, type.true_upper_bound()));
      facts.alignment = std::max(facts.alignment, type.facts().alignment);
    }
    if (type.facts().explicit_lower_bound) {
      marked.lower = std::min(marked.lower, checked_sum(origins.lower, type.lower_bound()));
    }
    if (type.facts().explicit_upper_bound) {
      marked.upper = std::max(marked.upper, checked_sum(origins.upper, type.upper_bound()));
    }
  }
  marked = forced.value_or(marked);
  facts.explicit_lower_bound = marked.lower != none.lower;
  facts.explicit_upper_bound = marked.upper != none.upper;
  if (data.lower == none.lower) {
    data.lower = data.upper = facts.explicit_lower_bound ? marked.lower : facts.explicit_upper_bound ? marked.upper : 0;
  } else {
    facts.true_lower_bound = data.lower;
    facts.true_extent = checked_difference(data.upper, data.lower);
  }
  facts.lower_bound = facts.explicit_lower_bound ? marked.lower : data.lower;
  facts.extent = checked_difference(facts.explicit_upper_bound ? marked.upper : data.upper, facts.lower_bound);
  if (!facts.explicit_upper_bound) {
    const std::ptrdiff_t mask = facts.alignment - 1;
    facts.extent = checked_sum(facts.extent, mask) & ~mask;
  }
}

/// Fills in where each block lies in the packed form, and whether the data is a single run.
inline void measure_data(Layout& layout, TypeFacts& facts) {
  std::ptrdiff_t packed = 0;
  std::ptrdiff_t next_byte = 0;
  for (Block& block : layout.blocks) {
    const Datatype& type = *block.type;
    const std::ptrdiff_t start = block.offset + type.true_lower_bound();
    const std::ptrdiff_t bytes = checked_product(block.length, type.size());
    block.is_run = type.is_contiguous() || (block.length == 1 && is_run(type));
    layout.is_run = layout.is_run && block.is_run && (packed == 0 || start == next_byte);
    next_byte = checked_sum(start, bytes);
    packed = checked_sum(packed, bytes);
    block.packed_end = static_cast<std::size_t>(packed);
    facts.primitives += layout.repeats * block.length * type.facts().primitives;
  }
  layout.is_run = layout.is_run && (packed == 0 || layout.repeats == 1 || layout.stride == packed);
  facts.size = static_cast<std::size_t>(checked_product(layout.repeats, packed));
  facts.contiguous = facts.size == 0 || (layout.is_run && std::cmp_equal(facts.size, facts.extent));
}

inline const Datatype* common_basic(const std::vector<Block>& blocks) {
  const Datatype* first = blocks.empty() ? nullptr : blocks.front().type->basic();
  const auto alike = [first](const Block& block) {
    return block.type->basic() == first || (first->kind() != Kind::opaque && block.type->kind() == first->kind());
  };
  return first != nullptr && std::all_of(blocks.begin(), blocks.end(), alike) ? first : nullptr;
}

inline SharedType build_type(Layout layout, Recipe recipe, std::optional<Bounds> forced = {}) {
  for (const Block& block : layout.blocks) {
    if (block.type->is_derived()) layout.depth = std::max(layout.depth, layout_of(*block.type).depth);
  }
  if (++layout.depth > max_type_depth) {
    throw_usage_error(Misuse::type, "the datatype is nested more than ", max_type_depth, " deep");
  }
  TypeFacts facts{.mover = move_derived, .derived = true};
  std::erase_if(layout.blocks, [&](const Block& block) { return block.length == 0 || layout.repeats == 0; });
  measure_bounds(layout, forced, facts);
  std::erase_if(layout.blocks, [](const Block& block) { return block.type->size() == 0; });
  measure_data(layout, facts);
  facts.basic = common_basic(layout.blocks);
  facts.kind = facts.basic != nullptr ? facts.basic->kind() : Kind::opaque;
  return {*std::make_shared<DerivedType>(facts, std::move(layout), std::move(recipe))};
}

}  // namespace detail
}  // namespace smpisim
