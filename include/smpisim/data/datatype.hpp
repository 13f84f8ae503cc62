// Datatype: where the bytes of one element lie in memory. Built-in types are constants; derived.hpp builds the others.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace smpisim {

/// The operand of ops::minloc and ops::maxloc.
template <class Value, class Index = int>
struct ValueIndex {
  Value value;
  Index index;
  bool operator==(const ValueIndex&) const = default;
};

/// What a predefined reduction sees in an element.
enum class Kind : std::uint8_t {
  opaque,
  byte,
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  long_double,
  complex_float,
  complex_double,
  complex_long_double,
  short_int,
  int_int,
  long_int,
  float_int,
  double_int,
  long_double_int,
  long_long_pair,
  float_pair,
  double_pair
};

class Datatype;

namespace detail {

enum class Packing : bool { pack, unpack };

/// Moves bytes [first, first + bytes) of the packed form of the elements at `origin` to or from `packed`.
using Mover = void (*)(const Datatype&, std::uintptr_t origin, std::size_t first, std::size_t bytes, std::byte* packed,
                       Packing);

/// Addresses are integers, because with MPI_BOTTOM or a negative stride the origin is outside every object.
inline std::byte* to_pointer(std::uintptr_t address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline void move_run(std::uintptr_t address, std::byte* packed, std::size_t bytes, Packing direction) {
  if (direction == Packing::pack) {
    std::memcpy(packed, to_pointer(address), bytes);
  } else {
    std::memcpy(to_pointer(address), packed, bytes);
  }
}

/// The same where runs tend to be one number: a copy of a constant size is an instruction, and any other a call.
[[gnu::always_inline]] inline void move_short(std::uintptr_t address, std::byte* packed, std::size_t bytes,
                                              Packing direction) {
  if (bytes == 8) return move_run(address, packed, 8, direction);
  if (bytes == 4) return move_run(address, packed, 4, direction);
  if (bytes == 16) return move_run(address, packed, 16, direction);
  move_run(address, packed, bytes, direction);
}

/// The Mover of a ValueIndex with padding, which MPI leaves out of the message.
template <class Pair>
void move_pairs(const Datatype& /*type*/, std::uintptr_t origin, std::size_t first, std::size_t bytes,
                std::byte* packed, Packing direction) {
  constexpr std::size_t value = sizeof(Pair::value);
  constexpr std::size_t size = value + sizeof(Pair::index);
  origin += first / size * sizeof(Pair);
  for (first %= size; bytes > 0; first = 0, origin += sizeof(Pair)) {
    const std::size_t last = std::min(size, first + bytes);
    if (first == 0 && last == size) {
      move_run(origin, packed, value, direction);
      move_run(origin + offsetof(Pair, index), packed + value, size - value, direction);
    } else {
      for (std::size_t at = first; at < last; ++at) {
        move_run(origin + (at < value ? at : offsetof(Pair, index) + at - value), packed + at - first, 1, direction);
      }
    }
    packed += last - first;
    bytes -= last - first;
  }
}

template <class T>
inline constexpr bool is_value_index = false;
template <class Value, class Index>
inline constexpr bool is_value_index<ValueIndex<Value, Index>> = true;

/// std::complex, recognised by its shape because <complex> is slow to compile.
template <class T>
concept Complex = std::is_floating_point_v<typename T::value_type> && sizeof(T) == 2 * sizeof(typename T::value_type) &&
                  requires(const T& number) { number.imag(); };

template <class T>
constexpr Kind kind_by_width(Kind narrowest) {
  constexpr int steps = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
  return static_cast<Kind>(static_cast<int>(narrowest) + steps);
}

template <class T>
constexpr Kind kind_by_precision(Kind single) {
  constexpr int steps = std::is_same_v<T, float> ? 0 : std::is_same_v<T, double> ? 1 : 2;
  return static_cast<Kind>(static_cast<int>(single) + steps);
}

template <class Value, class Index>
constexpr Kind kind_of_pair(std::type_identity<ValueIndex<Value, Index>> /*pair*/) {
  constexpr bool is_signed_integer = std::is_integral_v<Value> && std::is_signed_v<Value>;
  if (std::is_same_v<Index, int>) {
    if (std::is_floating_point_v<Value>) return kind_by_precision<Value>(Kind::float_int);
    if (is_signed_integer && sizeof(Value) == 2) return Kind::short_int;
    if (is_signed_integer && sizeof(Value) == 4) return Kind::int_int;
    if (is_signed_integer && sizeof(Value) == 8) return Kind::long_int;
  } else if (std::is_same_v<Index, Value>) {
    if (is_signed_integer && sizeof(Value) == 8) return Kind::long_long_pair;
    if (std::is_same_v<Value, float>) return Kind::float_pair;
    if (std::is_same_v<Value, double>) return Kind::double_pair;
  }
  return Kind::opaque;
}

template <class T>
constexpr Kind kind_of() {
  if constexpr (std::is_same_v<T, std::byte>) {
    return Kind::byte;
  } else if constexpr (std::is_same_v<T, bool>) {
    return Kind::boolean;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    return kind_by_width<T>(std::is_signed_v<T> ? Kind::int8 : Kind::uint8);
  } else if constexpr (std::is_floating_point_v<T>) {
    return kind_by_precision<T>(Kind::float32);
  } else if constexpr (Complex<T>) {
    return kind_by_precision<typename T::value_type>(Kind::complex_float);
  } else if constexpr (is_value_index<T>) {
    return kind_of_pair(std::type_identity<T>{});
  } else {
    return Kind::opaque;
  }
}

/// Everything that a Datatype knows; see its accessors.
struct TypeFacts {
  std::size_t size = 0;
  std::ptrdiff_t lower_bound = 0;
  std::ptrdiff_t extent = 0;
  std::ptrdiff_t true_lower_bound = 0;
  std::ptrdiff_t true_extent = 0;
  std::size_t primitives = 0;
  Mover mover = nullptr;
  const Datatype* basic = nullptr;  // of a derived type only
  std::uint32_t alignment = 1;
  Kind kind = Kind::opaque;
  bool contiguous = true;
  bool derived = false;
  bool explicit_lower_bound = false;  // set by `resized`, and inherited as MPI's lb and ub markers are
  bool explicit_upper_bound = false;
};

}  // namespace detail

/// Immutable, and identified by its address. All sizes and bounds are in bytes, as MPI 3.1 section 4.1 defines them.
class Datatype {
 public:
  constexpr explicit Datatype(const detail::TypeFacts& facts) : facts_{facts} {}
  Datatype(const Datatype&) = delete;
  Datatype& operator=(const Datatype&) = delete;

  /// A built-in type with an identity of its own, for a second name of T (MPI_AINT). Otherwise use datatype_of<T>().
  template <class T>
  static constexpr Datatype builtin() {
    static_assert(std::is_trivially_copyable_v<T>, "only trivially copyable types can be sent");
    detail::TypeFacts facts{.size = sizeof(T),
                            .extent = sizeof(T),
                            .true_extent = sizeof(T),
                            .primitives = 1,
                            .alignment = alignof(T),
                            .kind = detail::kind_of<T>()};
    if constexpr (detail::is_value_index<T>) {
      facts.size = sizeof(T::value) + sizeof(T::index);
      facts.true_extent = offsetof(T, index) + sizeof(T::index);
      facts.primitives = 2;
      facts.contiguous = facts.size == sizeof(T);
      facts.mover = detail::move_pairs<T>;
    }
    return Datatype{facts};
  }

  /// The data in one element, which is what a message carries.
  constexpr std::size_t size() const { return facts_.size; }
  /// The step from one element to the next; it may be zero or negative.
  constexpr std::ptrdiff_t extent() const { return facts_.extent; }
  constexpr std::ptrdiff_t lower_bound() const { return facts_.lower_bound; }
  constexpr std::ptrdiff_t upper_bound() const { return facts_.lower_bound + facts_.extent; }
  constexpr std::ptrdiff_t true_lower_bound() const { return facts_.true_lower_bound; }
  constexpr std::ptrdiff_t true_extent() const { return facts_.true_extent; }
  constexpr std::ptrdiff_t true_upper_bound() const { return facts_.true_lower_bound + facts_.true_extent; }
  constexpr std::size_t alignment() const { return facts_.alignment; }
  /// Whether any number of elements form one run of bytes, in order, that starts at the true lower bound.
  constexpr bool is_contiguous() const { return facts_.contiguous; }
  constexpr bool is_derived() const { return facts_.derived; }
  /// The built-in type that all of the data has, or null if there are several or none.
  constexpr const Datatype* basic() const { return facts_.derived ? facts_.basic : this; }
  /// The kind of basic(), or opaque.
  constexpr Kind kind() const { return facts_.kind; }
  constexpr const detail::TypeFacts& facts() const { return facts_; }

 private:
  detail::TypeFacts facts_;
};

namespace detail {
template <class T>
inline constexpr Datatype builtin_type = Datatype::builtin<T>();
}

template <class T>
constexpr const Datatype& datatype_of() {
  return detail::builtin_type<std::remove_cv_t<T>>;
}

}  // namespace smpisim
