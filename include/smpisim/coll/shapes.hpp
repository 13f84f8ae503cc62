// The arithmetic of the trees, folds and doublings that collective algorithms share. Nothing here communicates.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "smpisim/coll/team.hpp"

namespace smpisim::coll {

constexpr int floor_power_of_two(int number) { return static_cast<int>(std::bit_floor(static_cast<unsigned>(number))); }

/// The bits of `number` below `limit`, a power of two, in reverse order.
constexpr int reversed_bits(int number, int limit) {
  int reversed = 0;
  for (int bit = 1; bit < limit; bit *= 2) reversed = 2 * reversed + ((number & bit) != 0 ? 1 : 0);
  return reversed;
}

/// Consecutive numbers, from `first` up to `last`.
struct Span {
  int first;
  int last;
};

/// The ranks numbered around the ring from a root, and the binomial tree over those numbers.
struct Rooted {
  Rooted(const Team& team, int origin) : size{team.size()}, root{origin}, me{team.ahead(-origin)} {}

  [[nodiscard]] int rank_of(int number) const { return number + root < size ? number + root : number + root - size; }

  /// The subtree of a number holds those after it, up to its lowest set bit.
  [[nodiscard]] Span subtree(int number) const {
    return {number, number == 0 ? size : std::min(number + (number & -number), size)};
  }
  /// The size of this rank's subtree. Its children are at each power of two below this distance.
  [[nodiscard]] int reach() const { return subtree(me).last - me; }
  [[nodiscard]] int farthest_child() const { return floor_power_of_two(reach() - 1); }
  [[nodiscard]] int child(int distance) const { return rank_of(me + distance); }
  [[nodiscard]] int parent() const { return rank_of(me - (me & -me)); }

  int size;
  int root;
  int me;
};

/// One rank's neighbours in a tree.
struct Tree {
  static constexpr int none = -1;

  [[nodiscard]] bool is_root() const { return parent == none; }

  int parent = none;
  std::vector<int> children;
};

namespace detail {

/// From relative numbers; children that do not exist are left out.
inline Tree tree_of(const Rooted& ring, int parent, std::initializer_list<int> children) {
  Tree tree;
  if (ring.me != 0) tree.parent = ring.rank_of(parent);
  for (const int child : children) {
    if (child < ring.size) tree.children.push_back(ring.rank_of(child));
  }
  return tree;
}

}  // namespace detail

inline Tree chain_tree(const Rooted& ring) { return detail::tree_of(ring, ring.me - 1, {ring.me + 1}); }

inline Tree heap_tree(const Rooted& ring) {
  return detail::tree_of(ring, (ring.me - 1) / 2, {2 * ring.me + 1, 2 * ring.me + 2});
}

/// A binary tree in which the odd numbers form one subtree of the root, and the even numbers the other.
inline Tree interleaved_tree(const Rooted& ring) {
  const int width = floor_power_of_two(ring.me + 1);
  const int parent = ring.me - (ring.me + 1 - width < width / 2 ? width / 2 : width);
  return detail::tree_of(ring, parent, {ring.me + width, ring.me + 2 * width});
}

/// A binomial tree in which the parent has the highest bit cleared, so that the nearest child has the largest subtree.
inline Tree doubling_tree(const Rooted& ring) {
  const int top = floor_power_of_two(ring.me);
  Tree tree = detail::tree_of(ring, ring.me - top, {});
  for (long distance = std::max(2L * top, 1L); ring.me + distance < ring.size; distance *= 2) {
    tree.children.push_back(ring.child(static_cast<int>(distance)));
  }
  return tree;
}

/// The parent has the lowest non-zero digit cleared, in base `radix`. The children are in ascending order.
inline Tree knomial_tree(const Rooted& ring, int radix) {
  Tree tree;
  for (long place = 1; place < ring.size && tree.is_root(); place *= radix) {
    const auto digit = static_cast<int>(ring.me / place % radix);
    if (digit != 0) tree.parent = ring.rank_of(ring.me - digit * static_cast<int>(place));
    for (long child = ring.me + place; digit == 0 && child < ring.me + radix * place; child += place) {
      if (child < ring.size) tree.children.push_back(ring.rank_of(static_cast<int>(child)));
    }
  }
  return tree;
}

/// size / 2 chains under the root: each of two ranks, except the last of an even team, which has one.
inline Tree short_chains_tree(const Rooted& ring) {
  if (ring.me % 2 != 0) return detail::tree_of(ring, 0, {ring.me + 1});
  Tree tree = detail::tree_of(ring, ring.me - 1, {});
  for (int head = 1; ring.me == 0 && head < ring.size; head += 2) tree.children.push_back(ring.rank_of(head));
  return tree;
}

/// Each subtree is a run of ranks headed by its last, so that operands can be combined in order. The last rank is root.
inline Tree in_order_tree(const Team& team) {
  Tree tree;
  for (Span run{0, team.size()};;) {
    const int head = run.last - 1;
    const int middle = run.first + (run.last - run.first) / 2;
    if (team.rank() == head) {
      if (middle < head) tree.children.push_back(head - 1);
      if (run.first < middle) tree.children.push_back(middle - 1);
      return tree;
    }
    tree.parent = head;
    run = team.rank() < middle ? Span{run.first, middle} : Span{middle, head};
  }
}

/// Brings a team down to a power of two: the first ranks pair up, and one of each pair survives.
struct Fold {
  enum class Survivor : bool { even, odd };

  explicit Fold(const Team& team, Survivor survivor = Survivor::odd)
      : survivors{floor_power_of_two(team.size())},
        pairs{team.size() - survivors},
        parity{static_cast<int>(survivor)},
        me{number_of(team.rank())} {}

  [[nodiscard]] bool is_paired(int rank) const { return rank < 2 * pairs; }
  [[nodiscard]] bool drops(int rank) const { return is_paired(rank) && rank % 2 != parity; }
  /// The number among the survivors of a rank, or of its partner.
  [[nodiscard]] int number_of(int rank) const { return is_paired(rank) ? rank / 2 : rank - pairs; }
  [[nodiscard]] int rank_of(int number) const { return number < pairs ? 2 * number + parity : number + pairs; }
  [[nodiscard]] int peer(int bit) const { return rank_of(me ^ bit); }

  /// Of `survivors` blocks, those that `number` keeps after halving on each bit up to `bit`.
  [[nodiscard]] Span kept(int number, int bit) const {
    const int length = survivors / (2 * bit);
    const int first = reversed_bits(number, 2 * bit) * length;
    return {first, first + length};
  }

  int survivors;
  int pairs;
  int parity;
  int me;
};

/// One round of recursive doubling on any number of ranks. Groups of `bit` numbers exchange in pairs; where the upper
/// group is cut short, the members of the lower one that had a partner pass on what they got.
struct DoublingRound {
  DoublingRound(const Rooted& ring, int bit)
      : me{ring.me},
        own{group_of(me, bit, ring.size)},
        other{group_of(me ^ bit, bit, ring.size)},
        has_partner{(me ^ bit) < ring.size},
        served{own.first < other.first ? other.last - other.first : bit} {}

  static Span group_of(int number, int bit, int size) {
    return {std::min(number & -bit, size), std::min((number & -bit) + bit, size)};
  }

  /// For each power of two `distance` below `bit`, descending.
  [[nodiscard]] bool passes_on(int distance) const { return has_it(me, distance) && !has_it(me ^ distance, distance); }
  [[nodiscard]] bool catches_up(int distance) const { return !has_it(me, distance) && has_it(me ^ distance, distance); }
  [[nodiscard]] bool has_it(int number, int distance) const { return (number & (2 * distance - 1)) < served; }

  int me;
  Span own;
  Span other;
  bool has_partner;
  int served;
};

}  // namespace smpisim::coll
