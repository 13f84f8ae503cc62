// A seeded program that goes through every family of calls, for the tests of analyses and traces.
#pragma once

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "smpisim/mpi/window.hpp"
#include "smpisim/smpisim.hpp"

namespace mixed {

using namespace smpisim;

struct Plan {
  unsigned seed = 0;
  int rounds = 20;    ///< the first `kinds` of them take each kind in turn
  bool polls = true;  ///< the time of a poll is not a smooth function of the machine
};

inline constexpr int kinds = 14;
inline constexpr int first_polling_kind = 11;

struct Round {
  Rank& self;
  Comm world;
  Window window;
  Buffer data;
  int next;
  int previous;
};

inline Task<> exchange_and_poll(Round round, int kind) {
  std::array<Request, 2> requests;
  std::vector<Completed> completed;
  requests[0] = co_await round.world.isend(round.data, round.next);
  if (kind == first_polling_kind) co_await round.world.probe(round.previous);
  requests[1] = co_await round.world.irecv(round.data, round.previous);
  while (!requests[0].is_null() || !requests[1].is_null()) {
    if (kind == first_polling_kind + 1) {
      co_await round.self.test_all(requests);
    } else {
      co_await round.self.wait_some(requests, completed);
    }
  }
}

inline Task<> communicate(Round round, int kind, int tag) {
  const auto& [self, world, window, data, next, previous] = round;
  std::array<Request, 2> requests;
  if (kind == 0) {
    co_await world.sendrecv(data, next, data, previous);
  } else if (kind == 1) {
    requests[0] = co_await world.irecv(data, any_source, tag);
    requests[1] = co_await world.issend(data, next, tag);
    co_await self.wait_any(requests);
    co_await self.wait_any(requests);
  } else if (kind == 2) {
    co_await world.bsend(data, next);
    co_await world.recv(data, previous);
  } else if (kind == 3) {
    requests[0] = world.recv_init(data, previous);
    requests[1] = world.send_init(data, next);
    co_await self.start_all(requests);
    co_await self.wait_all(requests);
  } else if (kind == 4) {
    co_await world.allreduce(data, data, ops::sum);
  } else if (kind == 5) {
    requests[0] = co_await world.iallreduce(data, data, ops::sum);
    requests[1] = co_await world.ibcast(data, tag % world.size());
    co_await self.compute(1e4);
    co_await self.wait_all(requests);
  } else if (kind == 6) {
    const Comm half = co_await world.split(world.rank() % 2);
    co_await half.bcast(data, 0);
  } else if (kind == 7) {
    co_await window.fence();
    co_await window.put(data, {next});
    co_await window.get(data, {previous});
    co_await window.fence(assertions::no_succeed);
  } else if (kind == 8) {
    co_await window.lock(LockType::exclusive, 0);
    co_await window.accumulate(data, {0}, ops::sum);
    co_await window.unlock(0);
    co_await world.barrier();
  } else if (kind == 9) {
    co_await self.migrate(
        self.simulation().platform().host((self.host().id() + 1) % self.simulation().platform().host_count()));
    co_await self.sleep(1e-5);
    co_await self.wtime();
  } else if (kind == 10) {
    requests[0] = co_await world.irecv(data, previous, tag);
    co_await self.cancel(requests[0]);
    co_await requests[0];
  } else {
    co_await exchange_and_poll(round, kind);
  }
}

inline Task<> program(Rank& self, Plan plan) {
  constexpr std::array<std::size_t, 4> counts{0, 1, 500, 20'000};
  const Comm world = self.world();
  const Buffer memory = phantom<double>(counts.back());
  const Window window = co_await Window::create(world, memory);
  std::mt19937 shared{plan.seed};
  std::mt19937 own{plan.seed * 1000 + self.id() + 1};
  const int kinds_used = plan.polls ? kinds : first_polling_kind;
  for (int round = 0; round < plan.rounds; ++round) {
    const int kind = round < kinds_used ? round : static_cast<int>(shared() % static_cast<unsigned>(kinds_used));
    const int shift = 1 + static_cast<int>(shared() % static_cast<unsigned>(world.size() - 1));
    const Buffer data = phantom<double>(counts[shared() % counts.size()]);
    co_await self.compute(static_cast<double>(own() % 100'000));
    const Round step{self,
                     world,
                     window,
                     data,
                     (world.rank() + shift) % world.size(),
                     (world.rank() + world.size() - shift) % world.size()};
    co_await communicate(step, kind, round + 1);
  }
  co_await window.free();
}

}  // namespace mixed
