// Follows who waits for whom, where each waits for at most one other, in linear time.
#pragma once

#include <cstdint>
#include <vector>

namespace smpisim::detail {

/// From each node that is blocked and on no earlier chain, follows `awaited` until the chain ends, meets an earlier one
/// or closes. Then calls `visit(last, next, is_cycle)` with the last node on it and the one that this waits for, and
/// stops if that returns true.
template <class IsBlocked, class Awaited, class Visit>
void for_each_wait_chain(std::uint32_t nodes, IsBlocked is_blocked, Awaited awaited, Visit visit) {
  std::vector<std::uint32_t> chain_of(nodes);  // the node that it starts from, plus one
  for (std::uint32_t start = 0; start < nodes; ++start) {
    std::uint32_t last = start;
    std::uint32_t next = start;
    for (; chain_of[next] == 0 && is_blocked(next); next = awaited(last = next)) chain_of[next] = start + 1;
    if (chain_of[start] == start + 1 && visit(last, next, chain_of[next] == start + 1)) return;
  }
}

}  // namespace smpisim::detail
