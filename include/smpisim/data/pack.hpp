// The packed form of data: its bytes in the order of its datatype, with no gaps and no header.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "smpisim/base/error.hpp"
#include "smpisim/data/buffer.hpp"
#include "smpisim/data/layout.hpp"

namespace smpisim {
namespace detail {

inline void require_room(const char* call, std::size_t bytes, std::size_t position, std::size_t size) {
  if (position > size || bytes > size - position) {
    throw_usage_error(Misuse::truncation, call, ": ", bytes, " bytes at position ", position,
                      " overrun the packed buffer of ", size, " bytes");
  }
}

/// A length of packed data, both in bytes and in primitive values.
struct PackedPart {
  std::size_t bytes = 0;
  std::size_t primitives = 0;
};

/// The most whole primitives, from the start of a row of elements, whose `measure` is at most `limit`.
inline PackedPart longest_prefix(const Datatype& type, std::size_t PackedPart::* measure, std::size_t limit) {
  PackedPart taken;
  const auto take = [&](PackedPart unit, std::size_t at_most) {
    const std::size_t count = std::min(at_most, (limit - taken.*measure) / unit.*measure);
    taken = {taken.bytes + count * unit.bytes, taken.primitives + count * unit.primitives};
    return count == at_most;
  };
  if (type.size() == 0) return taken;
  const Datatype* partial = &type;
  take({type.size(), type.facts().primitives}, limit);
  while (partial->is_derived()) {
    const Layout& layout = layout_of(*partial);
    take({partial->size() / layout.repeats, partial->facts().primitives / layout.repeats}, layout.repeats);
    for (const Block& block : layout.blocks) {
      partial = block.type;
      if (!take({partial->size(), partial->facts().primitives}, block.length)) break;
    }
  }
  if (partial->facts().primitives == 2) {  // the value of a value-index pair
    const bool halves = partial->kind() == Kind::long_long_pair || partial->kind() == Kind::double_pair;
    take({halves ? partial->size() / 2 : partial->size() - sizeof(int), 1}, 1);
  }
  return taken;
}

}  // namespace detail

/// Writes `data` at `position`, and returns the position after it. It takes data.bytes() bytes.
inline std::size_t pack(ConstBuffer data, std::span<std::byte> packed, std::size_t position = 0) {
  detail::require_room("pack", data.bytes(), position, packed.size());
  copy(data, packed.subspan(position, data.bytes()));
  return position + data.bytes();
}

/// Fills `data` from `position`, and returns the position after it.
inline std::size_t unpack(std::span<const std::byte> packed, Buffer data, std::size_t position = 0) {
  detail::require_room("unpack", data.bytes(), position, packed.size());
  copy(packed.subspan(position, data.bytes()), data);
  return position + data.bytes();
}

/// MPI_Get_elements: the primitive values in `bytes` of data of `type`; none if the last one is cut short.
inline std::optional<std::size_t> primitives_in(const Datatype& type, std::size_t bytes) {
  const detail::PackedPart prefix = detail::longest_prefix(type, &detail::PackedPart::bytes, bytes);
  return prefix.bytes == bytes ? std::optional{prefix.primitives} : std::nullopt;
}

/// The inverse, for MPI_Status_set_elements.
inline std::size_t bytes_of_primitives(const Datatype& type, std::size_t primitives) {
  return detail::longest_prefix(type, &detail::PackedPart::primitives, primitives).bytes;
}

}  // namespace smpisim
