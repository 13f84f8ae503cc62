// Buffer and ConstBuffer: a borrowed {data, count, datatype}. A phantom buffer has no storage, so that a message can
// have a size without a payload; slicing keeps it phantom and copying it does nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "smpisim/data/datatype.hpp"

namespace smpisim {

template <class Void>
class BasicBuffer;
using Buffer = BasicBuffer<void>;
using ConstBuffer = BasicBuffer<const void>;

namespace detail {

inline constexpr std::uintptr_t bottom_sentinel = ~(~std::uintptr_t{0} >> 1);

/// The base of classes that stand for a buffer or convert to one, and so must not be sent as plain objects.
struct NotPayload {};

template <class T>
concept Payload =
    std::is_trivially_copyable_v<T> && !std::is_pointer_v<std::remove_all_extents_t<T>> && !std::is_null_pointer_v<T> &&
    !std::is_base_of_v<NotPayload, T> && !std::is_same_v<std::remove_cv_t<T>, Datatype>;

template <class Range>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

template <class Range>
concept PayloadRange = requires(Range& range) { std::size(range); } && Payload<ElementOf<Range>>;

template <class T>
concept PayloadObject = Payload<std::remove_reference_t<T>> && !requires(T& object) { std::begin(object); };

/// Whether the data of a `Source&&` argument outlives the argument itself.
template <class Source>
concept Lasting = std::is_lvalue_reference_v<Source> || std::ranges::enable_borrowed_range<std::remove_cvref_t<Source>>;

}  // namespace detail

/// The data pointer that stands for MPI_BOTTOM: the datatype's displacements are then absolute addresses.
inline void* bottom() { return detail::to_pointer(detail::bottom_sentinel); }

template <class Void>
class BasicBuffer : detail::NotPayload {
  static constexpr bool read_only = std::is_const_v<Void>;

 public:
  constexpr BasicBuffer() = default;
  constexpr BasicBuffer(Void* data, std::size_t count, const Datatype& type)
      : data_{data}, count_{count}, type_{&type} {}

  template <class Other>
    requires(read_only && !std::is_const_v<Other>)
  constexpr BasicBuffer(const BasicBuffer<Other>& other) : BasicBuffer{other.data(), other.count(), other.type()} {}

  /// The elements of a vector, array, span or string.
  template <detail::PayloadRange Range>
    requires(read_only || (detail::Lasting<Range> && !std::is_const_v<detail::ElementOf<Range>>))
  constexpr BasicBuffer(Range&& range) : data_{std::data(range)} {
    using Element = detail::ElementOf<Range>;
    using Scalar = std::remove_all_extents_t<Element>;
    constexpr std::size_t element_bytes = sizeof(Element);
    count_ = std::size(range) * (element_bytes / sizeof(Scalar));
    type_ = &datatype_of<Scalar>();
  }

  /// One object. A pointer is refused: it says nothing of how much it points at.
  template <detail::PayloadObject T>
    requires(read_only || (std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>))
  constexpr BasicBuffer(T&& object)  // NOLINT(bugprone-forwarding-reference-overload): buffers are no PayloadObject
      : BasicBuffer{__builtin_addressof(object), 1, datatype_of<std::remove_reference_t<T>>()} {}

  constexpr Void* data() const { return data_; }
  constexpr std::size_t count() const { return count_; }
  constexpr const Datatype& type() const { return *type_; }
  /// The size of the data without its gaps, which is what a message carries.
  constexpr std::size_t bytes() const { return count_ * type_->size(); }
  constexpr bool is_phantom() const { return data_ == nullptr; }

  /// What the datatype's displacements are added to: data(), or 0 for bottom().
  std::uintptr_t origin() const {
    const auto address = reinterpret_cast<std::uintptr_t>(data_);
    return address == detail::bottom_sentinel ? 0 : address;
  }

  /// `count` elements from element `first`, which may be negative or past count(), as MPI's displacements may.
  template <class Index>
  BasicBuffer slice(Index first, std::size_t count) const {
    return shifted(static_cast<std::ptrdiff_t>(first) * type_->extent(), count, *type_);
  }

  /// `count` elements of `type` whose origin is `bytes` past this buffer's.
  BasicBuffer shifted(std::ptrdiff_t bytes, std::size_t count, const Datatype& type) const {
    if (is_phantom()) return {nullptr, count, type};
    const std::uintptr_t address = origin() + static_cast<std::uintptr_t>(bytes);
    return {address == 0 ? bottom() : detail::to_pointer(address), count, type};
  }

  /// The same shape over other storage.
  constexpr Buffer with_data(void* data) const { return {data, count_, *type_}; }

 private:
  Void* data_ = nullptr;
  std::size_t count_ = 0;
  const Datatype* type_ = &datatype_of<std::byte>();
};

template <class T>
constexpr Buffer phantom(std::size_t count) {
  return {nullptr, count, datatype_of<T>()};
}

constexpr Buffer raw_bytes(void* data, std::size_t bytes) { return {data, bytes, datatype_of<std::byte>()}; }
constexpr ConstBuffer raw_bytes(const void* data, std::size_t bytes) { return {data, bytes, datatype_of<std::byte>()}; }

/// The parameter of a call that keeps using its buffer after it returns. A temporary that owns its data is refused.
template <class B>
class Borrowed : public B {
 public:
  constexpr Borrowed() = default;
  constexpr Borrowed(decltype(B{}.data()) data, std::size_t count, const Datatype& type) : B{data, count, type} {}

  template <class Source>
    requires(std::is_convertible_v<Source, B> &&
             (detail::Lasting<Source> || std::is_base_of_v<Buffer, std::remove_cvref_t<Source>> ||
              std::is_base_of_v<ConstBuffer, std::remove_cvref_t<Source>>))
  constexpr Borrowed(Source&& source)  // NOLINT(bugprone-forwarding-reference-overload): it copies just as well
      : B{converted(static_cast<Source&&>(source))} {}

 private:
  static constexpr B converted(B buffer) { return buffer; }
};

/// The offsets from a buffer's origin between which all of its data lies.
struct ByteSpan {
  std::ptrdiff_t begin = 0;
  std::ptrdiff_t end = 0;
};

constexpr ByteSpan byte_span(ConstBuffer buffer) {
  if (buffer.bytes() == 0) return {};
  const Datatype& type = buffer.type();
  const std::ptrdiff_t last = static_cast<std::ptrdiff_t>(buffer.count() - 1) * type.extent();
  return {type.true_lower_bound() + std::min<std::ptrdiff_t>(last, 0),
          type.true_upper_bound() + std::max<std::ptrdiff_t>(last, 0)};
}

namespace detail {

/// For a field or a parameter that serves both directions. The data must still only be read.
constexpr Buffer writable(ConstBuffer buffer) { return buffer.with_data(const_cast<void*>(buffer.data())); }

/// Where the data of a contiguous buffer starts.
inline std::byte* first_byte(ConstBuffer buffer) {
  return to_pointer(buffer.origin() + static_cast<std::uintptr_t>(buffer.type().true_lower_bound()));
}

[[gnu::noinline]] inline void copy_scattered(ConstBuffer from, Buffer to, std::size_t bytes) {
  const Mover pack = from.type().facts().mover;
  const Mover unpack = to.type().facts().mover;
  if (to.type().is_contiguous()) return pack(from.type(), from.origin(), 0, bytes, first_byte(to), Packing::pack);
  if (from.type().is_contiguous()) return unpack(to.type(), to.origin(), 0, bytes, first_byte(from), Packing::unpack);
  std::array<std::byte, 8192> stage;  // small enough to stay in the first-level cache
  for (std::size_t done = 0; done < bytes; done += stage.size()) {
    const std::size_t run = std::min(stage.size(), bytes - done);
    pack(from.type(), from.origin(), done, run, stage.data(), Packing::pack);
    unpack(to.type(), to.origin(), done, run, stage.data(), Packing::unpack);
  }
}

}  // namespace detail

/// Copies the data of `from` to the start of `to`, whatever their layouts; what does not fit in `to` is left out.
inline void copy(ConstBuffer from, Buffer to) {
  const std::size_t bytes = std::min(from.bytes(), to.bytes());
  if (from.is_phantom() || to.is_phantom() || bytes == 0) return;
  if (from.type().is_contiguous() && to.type().is_contiguous()) {
    std::memmove(detail::first_byte(to), detail::first_byte(from), bytes);
  } else {
    detail::copy_scattered(from, to, bytes);
  }
}

}  // namespace smpisim
