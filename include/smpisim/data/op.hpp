// Op: a reduction operation, predefined (ops::sum, ...) or the user's own.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "smpisim/base/error.hpp"
#include "smpisim/data/buffer.hpp"
#include "smpisim/data/op_kernels.hpp"
#include "smpisim/data/scratch.hpp"

namespace smpisim {

enum class OpCode : std::uint8_t {
  no_op,
  replace,
  sum,
  prod,
  min,
  max,
  land,
  lor,
  lxor,
  band,
  bor,
  bxor,
  minloc,
  maxloc,
  user
};

constexpr const char* name_of(OpCode code) {
  constexpr std::array names{"no_op", "replace", "sum", "prod", "min",    "max",    "land",          "lor",
                             "lxor",  "band",    "bor", "bxor", "minloc", "maxloc", "user operation"};
  return names[static_cast<std::size_t>(code)];
}

/// Sets `inout = in op inout`, element by element. `in` holds the contribution of the lower ranks.
using OpFunction = void (*)(void* state, ConstBuffer in, Buffer inout);

enum class Commutes : bool { no, yes };

namespace detail {

struct OpFacts {
  OpFunction function;
  KindSet accepted;
  OpCode code;
  bool commutative;
};

template <OpFunction function, KindSet accepted, OpCode code, bool commutative>
inline constexpr OpFacts op_facts{function, accepted, code, commutative};

inline void apply_nothing(void* /*state*/, ConstBuffer /*in*/, Buffer /*inout*/) {}
inline void apply_replace(void* /*state*/, ConstBuffer in, Buffer inout) { copy(in, inout); }

}  // namespace detail

/// Two pointers, passed by value. The default is ops::no_op.
class Op : detail::NotPayload {
 public:
  constexpr Op() = default;
  constexpr explicit Op(const detail::OpFacts& facts, void* state = nullptr) : facts_{&facts}, state_{state} {}

  /// An associative operation on whole buffers. `state` is handed to `function`, and must outlive every use.
  template <OpFunction function>
  static constexpr Op user(void* state, Commutes commutes) {
    using detail::all_kinds;
    if (commutes == Commutes::yes) return Op{detail::op_facts<function, all_kinds, OpCode::user, true>, state};
    return Op{detail::op_facts<function, all_kinds, OpCode::user, false>, state};
  }

  constexpr OpCode code() const { return facts_->code; }
  constexpr const char* name() const { return name_of(code()); }
  constexpr bool is_commutative() const { return facts_->commutative; }
  constexpr bool is_predefined() const { return code() != OpCode::user; }
  constexpr void* state() const { return state_; }

  /// A predefined operation needs a type, built-in or derived, whose data is all of one kind that it is defined on.
  constexpr bool accepts(const Datatype& type) const {
    return detail::contains(facts_->accepted, type.kind()) || type.size() == 0;
  }

  /// Sets `inout = in op inout`; nothing if either is phantom. For a predefined operation the layouts may differ.
  /// Throws UsageError unless accepts(in.type()).
  void apply(ConstBuffer in, Buffer inout) const {
    if (in.is_phantom() || inout.is_phantom() || in.bytes() == 0) return;
    if (!accepts(in.type())) throw_usage_error(Misuse::op, "the operation ", name(), " is not defined on this type");
    facts_->function(state_, in, inout);
  }

  friend constexpr bool operator==(const Op& a, const Op& b) { return a.facts_ == b.facts_ && a.state_ == b.state_; }

 private:
  const detail::OpFacts* facts_ = &detail::op_facts<detail::apply_nothing, detail::all_kinds, OpCode::no_op, false>;
  void* state_ = nullptr;
};

namespace detail {

/// Becomes an Op, and has its loops compiled, only where it is used.
template <class Rule, KindSet accepted, OpCode code>
struct Predefined : NotPayload {
  constexpr operator Op() const { return Op{op_facts<apply_rule<Rule, accepted>, accepted, code, true>}; }
  void apply(ConstBuffer in, Buffer inout) const { operator Op().apply(in, inout); }
};

template <class T, class Combine>
void apply_combine(void* state, ConstBuffer in, Buffer inout) {
  if (in.type().extent() != static_cast<std::ptrdiff_t>(sizeof(T))) {
    throw_usage_error(Misuse::op, "an operation on elements of ", sizeof(T), " bytes was given elements of ",
                      in.type().extent(), " bytes");
  }
  const auto* left = reinterpret_cast<const T*>(to_pointer(in.origin()));
  auto* right = reinterpret_cast<T*>(to_pointer(inout.origin()));
  for (std::size_t i = 0; i < in.count(); ++i) {
    if constexpr (std::is_empty_v<Combine> && std::is_default_constructible_v<Combine>) {
      right[i] = Combine{}(left[i], right[i]);
    } else {
      right[i] = (*static_cast<Combine*>(state))(left[i], right[i]);
    }
  }
}

}  // namespace detail

/// An operation from `T combine(const T& lower, const T& higher)`. A callable with state is borrowed, so name it first.
template <class T, class Combine>
  requires(std::is_class_v<std::remove_reference_t<Combine>> &&
           (std::is_lvalue_reference_v<Combine> || std::is_empty_v<Combine>))
Op make_op(Combine&& combine, Commutes commutes) {
  using Callable = std::remove_reference_t<Combine>;
  void* state = std::is_empty_v<Callable> ? nullptr : const_cast<std::remove_const_t<Callable>*>(&combine);
  return Op::user<detail::apply_combine<T, Callable>>(state, commutes);
}

namespace ops {
inline constexpr detail::Predefined<detail::Sum, detail::number_kinds, OpCode::sum> sum{};
inline constexpr detail::Predefined<detail::Product, detail::number_kinds, OpCode::prod> prod{};
inline constexpr detail::Predefined<detail::Minimum, detail::real_kinds, OpCode::min> min{};
inline constexpr detail::Predefined<detail::Maximum, detail::real_kinds, OpCode::max> max{};
inline constexpr detail::Predefined<detail::LogicalAnd, detail::logical_kinds, OpCode::land> land{};
inline constexpr detail::Predefined<detail::LogicalOr, detail::logical_kinds, OpCode::lor> lor{};
inline constexpr detail::Predefined<detail::LogicalXor, detail::logical_kinds, OpCode::lxor> lxor{};
inline constexpr detail::Predefined<detail::BitAnd, detail::bitwise_kinds, OpCode::band> band{};
inline constexpr detail::Predefined<detail::BitOr, detail::bitwise_kinds, OpCode::bor> bor{};
inline constexpr detail::Predefined<detail::BitXor, detail::bitwise_kinds, OpCode::bxor> bxor{};
inline constexpr detail::Predefined<detail::ExtremeWithIndex<true>, detail::pair_kinds, OpCode::minloc> minloc{};
inline constexpr detail::Predefined<detail::ExtremeWithIndex<false>, detail::pair_kinds, OpCode::maxloc> maxloc{};
/// For one-sided accumulation only.
inline constexpr Op replace{detail::op_facts<detail::apply_replace, detail::all_kinds, OpCode::replace, false>};
inline constexpr Op no_op{};
}  // namespace ops

}  // namespace smpisim
