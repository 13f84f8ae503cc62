// The two forms of table from which selectors choose, and the refusal of a call that an algorithm cannot serve.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "smpisim/base/error.hpp"
#include "smpisim/coll/algorithms.hpp"

namespace smpisim::coll {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = kib * kib;

constexpr bool is_power_of_two(int ranks) { return std::has_single_bit(static_cast<unsigned>(ranks)); }

/// For `from_ranks` ranks or more: the method that applies from each message size on.
template <class Method>
struct SizeTable {
  struct Choice {
    constexpr Choice() = default;
    constexpr Choice(Method first) : from_size{0}, method{first} {}
    constexpr Choice(std::size_t size, Method next) : from_size{size}, method{next} {}
    std::size_t from_size = std::numeric_limits<std::size_t>::max();
    Method method{};
  };

  int from_ranks;
  Choice choices[10];  // NOLINT(modernize-avoid-c-arrays): std::array would need a second pair of braces in every row
};

template <class Method, std::size_t rows>
Method look_up(const SizeTable<Method> (&table)[rows], int ranks,
               std::size_t size) {  // NOLINT(modernize-avoid-c-arrays)
  const SizeTable<Method>* row = &table[rows - 1];
  while (row->from_ranks > ranks) --row;
  Method found{};
  for (const auto& choice : row->choices) {
    if (choice.from_size > size) break;
    found = choice.method;
  }
  return found;
}

enum class Ranks : std::uint8_t { any, even, power_of_two };

/// An algorithm, for the calls that meet all of the conditions. The last rule of a list has none.
template <class A>
struct Rule {
  const A& use;
  std::size_t below_size = std::numeric_limits<std::size_t>::max();
  int from_ranks = 1;
  int up_to_ranks = std::numeric_limits<int>::max();
  Ranks ranks = Ranks::any;
};

template <class A, std::size_t count>
const A& look_up(const Rule<A> (&rules)[count], int ranks, std::size_t size) {  // NOLINT(modernize-avoid-c-arrays)
  for (const Rule<A>& rule : rules) {
    const bool fits = rule.ranks == Ranks::any || (rule.ranks == Ranks::even ? ranks % 2 == 0 : is_power_of_two(ranks));
    if (fits && size < rule.below_size && ranks >= rule.from_ranks && ranks <= rule.up_to_ranks) return rule.use;
  }
  return rules[count - 1].use;
}

/// `algorithm` is spelled as in the option that chooses it: "alltoall:pair".
inline void require_power_of_two(const Team& team, const char* algorithm) {
  if (is_power_of_two(team.size())) return;
  throw_input_error("smpi/", algorithm, " needs a number of ranks that is a power of two, but the communicator has ",
                    team.size());
}

inline void require_commutative(Op op, const char* algorithm) {
  if (op.is_commutative()) return;
  throw_input_error("smpi/", algorithm, " combines the ranks out of order, so it needs a commutative operation");
}

}  // namespace smpisim::coll
