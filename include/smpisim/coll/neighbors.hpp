// The exchange behind every neighbourhood collective: a rank receives from its sources and sends to its destinations,
// all at once.
#pragma once

#include <cstddef>
#include <span>

#include "smpisim/call/details.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/data/blocks.hpp"

namespace smpisim::coll {

/// Block k of `in` goes to destination k, and block k of `out` comes from source k. For an allgather, `in` is repeated.
inline Task<Posted> post_neighbor_exchange(Team team, Neighbors neighbors, ConstBlocks in, Blocks out) {
  Posted posted{team, static_cast<int>(neighbors.sources.size() + neighbors.destinations.size())};
  for (std::size_t i = 0; i < neighbors.sources.size(); ++i) {
    const std::size_t k = neighbors.is_grid ? i ^ 1U : i;
    if (neighbors.sources[k] != proc_null) posted.irecv(out[static_cast<int>(k)], neighbors.sources[k]);
  }
  for (std::size_t k = 0; k < neighbors.destinations.size(); ++k) {
    const int destination = neighbors.destinations[k];
    if (destination != proc_null) co_await posted.isend(in[static_cast<int>(k)], destination);
  }
  co_return posted;
}

}  // namespace smpisim::coll
