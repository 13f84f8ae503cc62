// The eight workloads of bench/workloads as payload-free coroutines: the same messages, for the same arguments.
#pragma once

#include <array>
#include <cstdint>
#include <smpisim/mpi/rank.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace patterns {

using namespace smpisim;
using Arguments = std::span<const int>;

inline Buffer bytes(int count) { return phantom<std::uint64_t>(static_cast<std::size_t>(count) / 8); }

/// The SplitMix64 finaliser.
inline std::uint64_t mix(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

inline std::uint64_t pair_of(int high, int low) {
  return static_cast<std::uint64_t>(high) << 32U | static_cast<std::uint64_t>(low);
}

/// A keyed permutation of 0 to size - 1, or its inverse.
inline int permute(int x, int size, std::uint64_t key, bool inverse) {
  unsigned half = 1;
  while (std::int64_t{1} << 2 * half < size) ++half;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  auto value = static_cast<std::uint64_t>(x);
  do {
    std::array part{value & mask, value >> half};
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned round = inverse ? 3 - i : i;
      part[round % 2] ^= mix(key ^ (part[1 - round % 2] * 4 + round)) & mask;
    }
    value = part[1] << half | part[0];
  } while (value >= static_cast<std::uint64_t>(size));
  return static_cast<int>(value);
}

/// The largest divisor of n whose square or cube is at most n.
inline int root_divisor(int n, int power) {
  int best = 1;
  for (int d = 2; (power == 2 ? d * d : d * d * d) <= n; ++d) best = n % d == 0 ? d : best;
  return best;
}

inline Task<> pingpong(Rank& self, Arguments arguments) {
  const Comm world = self.world();
  const Buffer data = bytes(arguments[1]);
  for (int hop = 0; hop < 2 * arguments[0]; ++hop) {
    if (hop % 2 == world.rank()) {
      co_await world.send(data, 1 - world.rank());
    } else {
      co_await world.recv(data, 1 - world.rank());
    }
  }
}

inline Task<> ring(Rank& self, Arguments arguments) {
  const Comm world = self.world();
  const Buffer data = bytes(arguments[1]);
  const int left = (world.rank() + world.size() - 1) % world.size();
  const int right = (world.rank() + 1) % world.size();
  for (int step = 0; step < arguments[0]; ++step) co_await world.sendrecv(data, right, data, left);
}

inline std::array<int, 6> neighbours_in_3d(int rank, int size) {
  const int depth = root_divisor(size, 3);
  const int height = root_divisor(size / depth, 2);
  std::array<int, 6> neighbours{};
  std::size_t face = 0;
  int stride = 1;
  for (const int extent : {size / depth / height, height, depth}) {
    const int x = rank / stride % extent;
    neighbours[face++] = rank + ((x + extent - 1) % extent - x) * stride;
    neighbours[face++] = rank + ((x + 1) % extent - x) * stride;
    stride *= extent;
  }
  return neighbours;
}

inline Task<> halo3d(Rank& self, Arguments arguments) {
  const Comm world = self.world();
  const Buffer data = bytes(arguments[1]);
  const std::array<int, 6> neighbours = neighbours_in_3d(world.rank(), world.size());
  std::array<Request, 12> requests;
  for (int step = 0; step < arguments[0]; ++step) {
    for (unsigned face = 0; face < 6; ++face) {
      requests[face] = co_await world.irecv(data, neighbours[face], static_cast<int>(face ^ 1U));
    }
    for (unsigned face = 0; face < 6; ++face) {
      requests[6 + face] = co_await world.isend(data, neighbours[face], static_cast<int>(face));
    }
    co_await self.wait_all(requests);
    co_await world.allreduce(bytes(8), bytes(8), ops::sum);
  }
}

inline Task<> allreduce(Rank& self, Arguments arguments) {
  const Buffer data = bytes(arguments[1]);
  for (int step = 0; step < arguments[0]; ++step) co_await self.world().allreduce(data, data, ops::sum);
}

inline Task<> alltoall(Rank& self, Arguments arguments) {
  const Buffer data = bytes(arguments[1] * self.world().size());
  for (int step = 0; step < arguments[0]; ++step) co_await self.world().alltoall(data, data);
}

inline Task<> randompairs(Rank& self, Arguments arguments) {
  const Comm world = self.world();
  const int size = world.size();
  const int sizes = (arguments[2] - arguments[1]) / 8 + 1;
  std::array<Request, 2> requests;
  for (int round = 0; round < arguments[0]; ++round) {
    const std::uint64_t key = mix(pair_of(arguments[3], round));
    const int position = permute(world.rank(), size, key, false);
    const int to = permute((position + 1) % size, size, key, true);
    const int from = permute((position + size - 1) % size, size, key, true);
    const auto drawn = static_cast<int>(mix(mix(pair_of(world.rank(), to) ^ mix(key))) % static_cast<unsigned>(sizes));
    requests[0] = co_await world.irecv(bytes(arguments[2]), from);
    requests[1] = co_await world.isend(bytes(arguments[1] + 8 * drawn), to);
    co_await self.wait_all(requests);
  }
}

inline Task<> masterworker(Rank& self, Arguments arguments) {
  const Comm world = self.world();
  const int burst = arguments[1];
  const Buffer result = bytes(arguments[2]);
  for (int round = 0; round < arguments[0]; ++round) {
    if (world.rank() == 0) {
      for (int worker = 1; worker < world.size(); ++worker) co_await world.send(bytes(8), worker);
      for (int tag = burst - 1; tag >= 0; --tag) {
        for (int worker = 1; worker < world.size(); ++worker) co_await world.recv(result, any_source, tag);
      }
    } else {
      co_await world.recv(bytes(8), 0);
      std::vector<Request> requests(static_cast<std::size_t>(burst));
      for (int tag = 0; tag < burst; ++tag)
        requests[static_cast<std::size_t>(tag)] = co_await world.isend(result, 0, tag);
      co_await self.wait_all(requests);
    }
  }
}

inline Task<> wavefront(Rank& self, Arguments arguments) {
  const Comm world = self.world();
  const Buffer data = bytes(arguments[2]);
  const int height = root_divisor(world.size(), 2);
  const int width = world.size() / height;
  const auto neighbour = [&](int dx, int dy) {
    const int x = world.rank() % width + dx;
    const int y = world.rank() / width + dy;
    return x < 0 || x >= width || y < 0 || y >= height ? proc_null : y * width + x;
  };
  for (int sweep = 0; sweep < arguments[0]; ++sweep) {
    const int dx = sweep % 2 == 0 ? 1 : -1;
    const int dy = sweep / 2 % 2 == 0 ? 1 : -1;
    const std::array upstream{neighbour(-dx, 0), neighbour(0, -dy)};
    const std::array downstream{neighbour(dx, 0), neighbour(0, dy)};
    for (int block = 0; block < arguments[1]; ++block) {
      for (const int source : upstream) co_await world.recv(data, source);
      for (const int destination : downstream) co_await world.send(data, destination);
    }
  }
}

struct Pattern {
  std::string_view name;
  std::size_t argument_count;
  Task<> (*program)(Rank&, Arguments);
};

inline constexpr std::array<Pattern, 8> all{{{"pingpong", 2, pingpong},
                                             {"ring", 2, ring},
                                             {"halo3d", 2, halo3d},
                                             {"allreduce", 2, allreduce},
                                             {"alltoall", 2, alltoall},
                                             {"randompairs", 4, randompairs},
                                             {"masterworker", 3, masterworker},
                                             {"wavefront", 3, wavefront}}};

}  // namespace patterns
