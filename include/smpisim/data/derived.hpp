// The constructors of derived datatypes, as in MPI 3.1 section 4.1. Each result keeps the types it was built from
// alive, and needs no commit. A bad argument throws UsageError.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/data/layout.hpp"
#include "smpisim/data/type_builder.hpp"

namespace smpisim {

enum class ArrayOrder : std::uint8_t { c, fortran };
enum class Distribution : std::uint8_t { block, cyclic, none };

/// As a block length of `darray`: equal shares for Distribution::block, 1 for Distribution::cyclic.
inline constexpr int default_block_length = -1;

namespace detail {

inline std::size_t type_count(std::ptrdiff_t value, const char* what, Misuse rule = Misuse::count) {
  if (value < 0) throw_usage_error(rule, "the ", what, " of a datatype is negative: ", value);
  return static_cast<std::size_t>(value);
}

inline std::size_t block_length(std::ptrdiff_t value) { return type_count(value, "block length", Misuse::argument); }

inline void require_same_length(std::size_t first, auto... others) {
  if (((others != first) || ...)) throw_usage_error(Misuse::argument, "the lists of a datatype differ in length");
}

/// Numbers and lists of numbers, end to end.
inline std::vector<std::ptrdiff_t> joined(const auto&... parts) {
  std::vector<std::ptrdiff_t> numbers;
  const auto append = [&](const auto& part) {
    if constexpr (requires { part.begin(); }) {
      for (const auto value : part) numbers.push_back(static_cast<std::ptrdiff_t>(value));
    } else {
      numbers.push_back(static_cast<std::ptrdiff_t>(part));
    }
  };
  (append(parts), ...);
  return numbers;
}

inline Layout strided(std::ptrdiff_t count, std::ptrdiff_t length, std::ptrdiff_t stride, const Datatype& type) {
  return {.blocks = {{0, block_length(length), &type}}, .repeats = type_count(count, "count"), .stride = stride};
}

/// `lengths` has one entry for all blocks, or one for each. Displacements are in units of `scale` bytes.
template <class Displacement>
Layout listed(std::span<const int> lengths, std::span<const Displacement> displacements, std::ptrdiff_t scale,
              const Datatype& type) {
  Layout layout;
  layout.blocks.reserve(displacements.size());
  for (std::size_t i = 0; i < displacements.size(); ++i) {
    const int length = lengths[lengths.size() == 1 ? 0 : i];
    layout.blocks.push_back({checked_product(displacements[i], scale), block_length(length), &type});
  }
  return layout;
}

/// Of `size` elements along one axis of an array, runs of `length` that start at `start` and every `period` after it.
struct ArrayAxis {
  std::ptrdiff_t size;
  std::ptrdiff_t start;
  std::ptrdiff_t length;
  std::ptrdiff_t period;
};

inline SharedType along_axis(const ArrayAxis& axis, const SharedType& inner, Recipe recipe) {
  const std::ptrdiff_t step = inner->extent();
  const std::ptrdiff_t room = std::max<std::ptrdiff_t>(axis.size - axis.start, 0);
  const std::ptrdiff_t whole = axis.length > 0 && room >= axis.length ? (room - axis.length) / axis.period + 1 : 0;
  const std::ptrdiff_t tail = std::clamp<std::ptrdiff_t>(room - whole * axis.period, 0, axis.length);
  Layout layout{.parts = {inner}};
  if (whole == 1) {
    layout.blocks.push_back({checked_product(axis.start, step), block_length(axis.length), inner.get()});
  } else if (whole > 1) {
    layout.parts.push_back(build_type(strided(whole, axis.length, checked_product(axis.period, step), inner), {}));
    layout.blocks.push_back({checked_product(axis.start, step), 1, layout.parts.back().get()});
  }
  if (tail > 0) {
    layout.blocks.push_back({checked_product(axis.start + whole * axis.period, step), block_length(tail), inner.get()});
  }
  return build_type(std::move(layout), std::move(recipe), Bounds{0, checked_product(axis.size, step)});
}

inline SharedType array_section(std::vector<ArrayAxis> axes, ArrayOrder order, const Datatype& type, Recipe recipe) {
  if (axes.empty()) throw_usage_error(Misuse::dims, "an array datatype needs at least one dimension");
  if (order == ArrayOrder::c) std::reverse(axes.begin(), axes.end());
  SharedType inner = type;
  for (std::size_t i = 0; i + 1 < axes.size(); ++i) inner = along_axis(axes[i], inner, {});
  return along_axis(axes.back(), inner, std::move(recipe));
}

inline ArrayAxis distributed_axis(std::ptrdiff_t size, Distribution distribution, std::ptrdiff_t length, int processes,
                                  int coordinate) {
  if (size < 1) throw_usage_error(Misuse::argument, "darray: a dimension has size ", size);
  if (distribution == Distribution::none) {
    if (processes != 1) throw_usage_error(Misuse::argument, "darray: an undistributed dimension needs 1 process");
    return {size, 0, size, size};
  }
  if (length == default_block_length) length = distribution == Distribution::block ? (size - 1) / processes + 1 : 1;
  if (length < 1 || (distribution == Distribution::block && length * processes < size)) {
    throw_usage_error(Misuse::argument, "darray: ", processes, " blocks of ", length, " cannot hold ", size,
                      " elements");
  }
  return {size, coordinate * length, length, length * processes};
}

}  // namespace detail

namespace types {

using Integers = std::span<const int>;
using Addresses = std::span<const std::ptrdiff_t>;

/// MPI_LB and MPI_UB, which MPI 3 replaced by `resized`: empty members of a structure that fix one of its bounds.
inline constexpr Datatype lower_bound_marker{{.explicit_lower_bound = true}};
inline constexpr Datatype upper_bound_marker{{.explicit_upper_bound = true}};

inline SharedType dup(const Datatype& type) {
  return detail::build_type(detail::strided(1, 1, 0, type), {Combiner::dup, {}, {}, {type}});
}

inline SharedType contiguous(std::ptrdiff_t count, const Datatype& type) {
  detail::type_count(count, "count");
  return detail::build_type(detail::strided(1, count, 0, type), {Combiner::contiguous, {count}, {}, {type}});
}

/// `count` blocks of `length` elements that start `stride` elements apart.
inline SharedType vector(std::ptrdiff_t count, std::ptrdiff_t length, std::ptrdiff_t stride, const Datatype& type) {
  return detail::build_type(detail::strided(count, length, detail::checked_product(stride, type.extent()), type),
                            {Combiner::vector, {count, length, stride}, {}, {type}});
}

inline SharedType hvector(std::ptrdiff_t count, std::ptrdiff_t length, std::ptrdiff_t stride_bytes,
                          const Datatype& type) {
  return detail::build_type(detail::strided(count, length, stride_bytes, type),
                            {Combiner::hvector, {count, length}, {stride_bytes}, {type}});
}

inline SharedType indexed(Integers lengths, Integers displacements, const Datatype& type) {
  detail::require_same_length(lengths.size(), displacements.size());
  return detail::build_type(detail::listed(lengths, displacements, type.extent(), type),
                            {Combiner::indexed, detail::joined(lengths.size(), lengths, displacements), {}, {type}});
}

inline SharedType hindexed(Integers lengths, Addresses offsets, const Datatype& type) {
  detail::require_same_length(lengths.size(), offsets.size());
  return detail::build_type(
      detail::listed(lengths, offsets, 1, type),
      {Combiner::hindexed, detail::joined(lengths.size(), lengths), detail::joined(offsets), {type}});
}

inline SharedType indexed_block(int length, Integers displacements, const Datatype& type) {
  detail::block_length(length);
  return detail::build_type(
      detail::listed({&length, 1}, displacements, type.extent(), type),
      {Combiner::indexed_block, detail::joined(displacements.size(), length, displacements), {}, {type}});
}

inline SharedType hindexed_block(int length, Addresses offsets, const Datatype& type) {
  detail::block_length(length);
  return detail::build_type(
      detail::listed({&length, 1}, offsets, 1, type),
      {Combiner::hindexed_block, detail::joined(offsets.size(), length), detail::joined(offsets), {type}});
}

inline SharedType structure(Integers lengths, Addresses offsets, std::span<const Datatype* const> members) {
  detail::require_same_length(lengths.size(), offsets.size(), members.size());
  detail::Layout layout;
  Recipe recipe{Combiner::structure, detail::joined(lengths.size(), lengths), detail::joined(offsets)};
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i] == nullptr) throw_usage_error(Misuse::type, "member ", i, " of a structure has no datatype");
    layout.blocks.push_back({offsets[i], detail::block_length(lengths[i]), members[i]});
    recipe.types.emplace_back(*members[i]);
  }
  return detail::build_type(std::move(layout), std::move(recipe));
}

inline SharedType resized(const Datatype& type, std::ptrdiff_t lower_bound, std::ptrdiff_t extent) {
  return detail::build_type(detail::strided(1, 1, 0, type), {Combiner::resized, {}, {lower_bound, extent}, {type}},
                            detail::Bounds{lower_bound, detail::checked_sum(lower_bound, extent)});
}

/// A box within an array. Its extent is that of the whole array.
inline SharedType subarray(Integers sizes, Integers subsizes, Integers starts, ArrayOrder order, const Datatype& type) {
  detail::require_same_length(sizes.size(), subsizes.size(), starts.size());
  std::vector<detail::ArrayAxis> axes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] < 1 || subsizes[i] < 0 || starts[i] < 0 || starts[i] > sizes[i] - subsizes[i]) {
      throw_usage_error(Misuse::argument, "subarray: ", subsizes[i], " elements from index ", starts[i],
                        " do not fit in dimension ", i, ", of size ", sizes[i]);
    }
    axes.push_back({sizes[i], starts[i], subsizes[i], sizes[i]});
  }
  return detail::array_section(
      std::move(axes), order, type,
      {Combiner::subarray, detail::joined(sizes.size(), sizes, subsizes, starts, order), {}, {type}});
}

/// The share of `rank` in an array dealt over a row-major `grid` of `processes` processes.
inline SharedType darray(int processes, int rank, Integers sizes, std::span<const Distribution> distributions,
                         Integers block_lengths, Integers grid, ArrayOrder order, const Datatype& type) {
  detail::require_same_length(sizes.size(), distributions.size(), block_lengths.size(), grid.size());
  if (rank < 0 || rank >= processes) throw_usage_error(Misuse::rank, "darray: no rank ", rank, " among ", processes);
  std::vector<detail::ArrayAxis> axes;
  int inner = processes;
  for (std::size_t i = 0; i < sizes.size() && grid[i] > 0 && inner % grid[i] == 0; ++i) {
    inner /= grid[i];
    axes.push_back(
        detail::distributed_axis(sizes[i], distributions[i], block_lengths[i], grid[i], rank / inner % grid[i]));
  }
  if (inner != 1 || axes.size() != sizes.size()) {
    throw_usage_error(Misuse::argument, "darray: the grid does not hold exactly ", processes, " processes");
  }
  auto integers = detail::joined(processes, rank, sizes.size(), sizes, distributions, block_lengths, grid, order);
  return detail::array_section(std::move(axes), order, type, {Combiner::darray, std::move(integers), {}, {type}});
}

}  // namespace types
}  // namespace smpisim
