// The loops behind the predefined reductions. All are templates, so that only the operations in use are compiled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "smpisim/data/buffer.hpp"
#include "smpisim/data/scratch.hpp"

namespace smpisim::detail {

using KindSet = std::uint32_t;

constexpr KindSet kinds(Kind first, Kind last) {
  return (KindSet{2} << static_cast<int>(last)) - (KindSet{1} << static_cast<int>(first));
}
constexpr bool contains(KindSet set, Kind kind) { return (set & kinds(kind, kind)) != 0; }

inline constexpr KindSet real_kinds = kinds(Kind::int8, Kind::long_double);
inline constexpr KindSet number_kinds = kinds(Kind::int8, Kind::complex_long_double);
inline constexpr KindSet logical_kinds = kinds(Kind::boolean, Kind::long_double);
inline constexpr KindSet bitwise_kinds = kinds(Kind::byte, Kind::byte) | kinds(Kind::int8, Kind::uint64);
inline constexpr KindSet pair_kinds = kinds(Kind::short_int, Kind::double_pair);
inline constexpr KindSet all_kinds = ~KindSet{0};

template <class T>
struct PlainComplex {
  T real;
  T imag;
  friend PlainComplex operator+(PlainComplex a, PlainComplex b) { return {a.real + b.real, a.imag + b.imag}; }
  friend PlainComplex operator*(PlainComplex a, PlainComplex b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
};

/// Narrow integers are promoted to unsigned and not to int, so that a product wraps around and never overflows.
template <class T>
using Promoted = std::conditional_t<std::is_integral_v<T> && sizeof(T) < sizeof(int), unsigned, T>;

// Each rule gives `b = a op b`. Unless it is `ordered`, signed integers go through the unsigned loop of their width.
// clang-format off
struct Sum { template <class T> static void fold(const T& a, T& b) { b = static_cast<T>(a + b); } };
struct Product { template <class T> static void fold(const T& a, T& b) { b = static_cast<T>(Promoted<T>{a} * b); } };
struct Minimum { template <class T> static void fold(const T& a, T& b) { b = a < b ? a : b; } };
struct Maximum { template <class T> static void fold(const T& a, T& b) { b = a > b ? a : b; } };
struct LogicalAnd { template <class T> static void fold(const T& a, T& b) { b = a != 0 && b != 0; } };
struct LogicalOr { template <class T> static void fold(const T& a, T& b) { b = a != 0 || b != 0; } };
struct LogicalXor { template <class T> static void fold(const T& a, T& b) { b = (a != 0) != (b != 0); } };
struct BitAnd { template <class T> static void fold(const T& a, T& b) { b &= a; } };
struct BitOr { template <class T> static void fold(const T& a, T& b) { b |= a; } };
struct BitXor { template <class T> static void fold(const T& a, T& b) { b ^= a; } };
// clang-format on

template <bool least>
struct ExtremeWithIndex {
  template <class Pair>
  static void fold(const Pair& a, Pair& b) {
    const bool better = least ? a.value < b.value : a.value > b.value;
    if (!better && !(a.value == b.value && a.index < b.index)) return;
    b.value = a.value;  // member by member: the padding is not part of the buffer
    b.index = a.index;
  }
};

template <class Rule>
inline constexpr bool ordered = std::is_same_v<Rule, Minimum> || std::is_same_v<Rule, Maximum>;

/// g++ 12 vectorises at -O2 only a loop of known length, hence the blocks.
template <class Rule, class T>
[[gnu::noinline]] void fold_elements(const void* __restrict from, void* __restrict to, std::size_t count) {
  const T* in = static_cast<const T*>(from);
  T* inout = static_cast<T*>(to);
  if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) {
    constexpr std::size_t block = 32 / sizeof(T);
    for (; count >= block; count -= block, in += block, inout += block) {
      for (std::size_t i = 0; i < block; ++i) Rule::fold(in[i], inout[i]);
    }
  }
  for (std::size_t i = 0; i < count; ++i) Rule::fold(in[i], inout[i]);
}

using FoldLoop = void (*)(const void*, void*, std::size_t);

template <class Rule, KindSet accepted, Kind kind, class T>
constexpr FoldLoop loop_if_accepted() {
  if constexpr (!contains(accepted, kind)) {
    return nullptr;
  } else if constexpr (std::is_integral_v<T> && !ordered<Rule>) {
    return fold_elements<Rule, std::make_unsigned_t<T>>;
  } else {
    return fold_elements<Rule, T>;
  }
}

template <class Rule, KindSet accepted, class... Element>
struct LoopTable {
  template <std::size_t... kind>
  static constexpr std::array<FoldLoop, sizeof...(Element)> make(std::index_sequence<kind...> /*kinds*/) {
    return {loop_if_accepted<Rule, accepted, static_cast<Kind>(kind), Element>()...};
  }
  static constexpr auto by_kind = make(std::index_sequence_for<Element...>{});
};

/// One element type for each Kind, in its order.
template <class Rule, KindSet accepted>
using Loops =
    LoopTable<Rule, accepted, std::uint8_t, std::uint8_t, std::uint8_t, std::int8_t, std::int16_t, std::int32_t,
              std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, float, double, long double,
              PlainComplex<float>, PlainComplex<double>, PlainComplex<long double>, ValueIndex<short>, ValueIndex<int>,
              ValueIndex<std::int64_t>, ValueIndex<float>, ValueIndex<double>, ValueIndex<long double>,
              ValueIndex<std::int64_t, std::int64_t>, ValueIndex<float, float>, ValueIndex<double, double>>;

/// Whether the data is laid out as an aligned C array of its basic type.
inline bool is_basic_array(ConstBuffer buffer) {
  const Datatype& type = buffer.type();
  const bool dense = !type.is_derived() || (type.is_contiguous() && type.basic()->is_contiguous());
  return dense && (reinterpret_cast<std::uintptr_t>(first_byte(buffer)) & (type.alignment() - 1)) == 0;
}

/// Runs `loop` over buffers of any layout, through plain arrays where they have another.
[[gnu::noinline]] inline void fold_buffers(FoldLoop loop, ConstBuffer in, Buffer inout) {
  const Datatype& basic = *in.type().basic();
  const ConstBuffer shape{in.data(), std::min(in.bytes(), inout.bytes()) / basic.size(), basic};
  if (!is_basic_array(in) || first_byte(in) == first_byte(inout)) {
    const Scratch array{shape};
    copy(in, array);
    fold_buffers(loop, array, inout);
  } else if (!is_basic_array(inout)) {
    const Scratch array{shape};
    copy(inout, array);
    fold_buffers(loop, in, array);
    copy(array, inout);
  } else {
    loop(first_byte(in), first_byte(inout), shape.count());
  }
}

template <class Rule, KindSet accepted>
void apply_rule(void* /*state*/, ConstBuffer in, Buffer inout) {
  fold_buffers(Loops<Rule, accepted>::by_kind[static_cast<std::size_t>(in.type().kind())], in, inout);
}

}  // namespace smpisim::detail
