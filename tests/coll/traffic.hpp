// The messages of one collective call, in the words in which bench/traffic.c gives those of Open MPI.
#pragma once

#include <cstddef>
#include <numeric>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/smpisim.hpp"

namespace smpisim::traffic {

/// `count` integers a block. Where blocks are unequal, they have 0, 1 or 2 times as many.
struct Case {
  std::string call;
  int ranks = 0;
  int count = 0;
  int root = 0;
  std::string form;  ///< plain, bytes (for integers), ordered (an operation that does not commute) or in_place
};

inline void leave_alone(void* /*state*/, ConstBuffer /*in*/, Buffer /*inout*/) {}

inline Task<> finish(Task<Request> start) {
  Request request = co_await std::move(start);
  co_await request;
}

/// A call's name with an "i" before it is that of its non-blocking form.
class Caller {
 public:
  Caller(Comm world, const Case& c) : world_{world}, c_{c} {
    const bool has_lists = c.call.ends_with('v') || c.call.ends_with('w') || c.call.ends_with("reduce_scatter");
    const int shift = c.call.find("alltoall") != std::string::npos ? world.rank() : 1;
    for (int peer = 0; has_lists && peer < c.ranks; ++peer) counts_.push_back(c.count * ((peer + shift) % 3));
    offsets_.resize(counts_.size());
    types_.resize(counts_.size(), &elements(0).type());
  }

  Task<> call() {
    const Op op = Op::user<leave_alone>(nullptr, c_.form == "ordered" ? Commutes::no : Commutes::yes);
    const Buffer one = elements(c_.count);
    const Buffer all = elements(c_.count * c_.ranks);
    const Buffer own = elements(counts_.empty() ? 0 : counts_[world_.rank()]);
    const Buffer sum = elements(std::reduce(counts_.begin(), counts_.end()));
    const Blocks blocks{all, counts_, {}};
    const Blocks typed{nullptr, counts_, offsets_, types_};
    const bool swaps = c_.form == "in_place";
    const auto in = [&]<class B>(const B& data) { return swaps ? B{in_place} : data; };
#define CALL(name, ...)                                  \
  if (c_.call == #name) return world_.name(__VA_ARGS__); \
  if (c_.call == "i" #name) return finish(world_.i##name(__VA_ARGS__))
    CALL(barrier, );
    CALL(bcast, one, c_.root);
    CALL(reduce, one, one, op, c_.root);
    CALL(allreduce, in(one), one, op);
    CALL(scan, in(one), one, op);
    CALL(exscan, in(one), one, op);
    CALL(reduce_scatter, in(sum), swaps ? sum : own, counts_, op);
    CALL(reduce_scatter_block, in(all), swaps ? all : one, op);
    CALL(gather, one, all, c_.root);
    CALL(gatherv, own, blocks, c_.root);
    CALL(scatter, all, one, c_.root);
    CALL(scatterv, blocks, own, c_.root);
    CALL(allgather, in(one), all);
    CALL(allgatherv, in(own), blocks);
    CALL(alltoall, in(all), all);
    CALL(alltoallv, in(blocks), blocks);
    CALL(alltoallw, in(typed), typed);
#undef CALL
    throw InputError{"there is no collective '" + c_.call + "'"};
  }

 private:
  [[nodiscard]] Buffer elements(int count) const {
    const auto length = static_cast<std::size_t>(count);
    return c_.form == "bytes" ? phantom<unsigned char>(length) : phantom<int>(length);
  }

  Comm world_;
  const Case& c_;
  std::vector<int> counts_;
  std::vector<std::ptrdiff_t> offsets_;
  std::vector<const Datatype*> types_;
};

inline Report run(Simulation<>& sim, const Case& c) {
  sim.launch(c.ranks, [&](Rank& self) -> Task<> {
    Caller caller{self.world(), c};
    co_await caller.call();
  });
  return sim.run();
}

struct Sends final : Observer {
  [[nodiscard]] Interests interests() const override { return {.calls = false, .routes = false}; }
  void on_send_posted(Transfer& message) override {
    const RankId from = message.sender->id();
    by_rank.at(from) += concat(" ", from, ">", message.destination->id(), ":", message.bytes);
  }
  std::vector<std::string> by_rank;
};

/// The case with which `line` starts, and then FROM>TO:BYTES for each message, by sender and in the order of sending.
inline std::string simulate(const std::string& line) {
  Case c;
  if (!(std::istringstream{line} >> c.call >> c.ranks >> c.count >> c.root >> c.form)) {
    throw InputError{"'" + line + "' does not start with CALL RANKS COUNT ROOT FORM"};
  }
  Sends sends;
  Simulation sim{make_platform(Crossbar{.hosts = c.ranks})};
  sends.by_rank.resize(c.ranks);
  sim.observe(sends);
  run(sim, c);
  std::string text = concat(c.call, " ", c.ranks, " ", c.count, " ", c.root, " ", c.form);
  for (const std::string& sent : sends.by_rank) text += sent;
  return text;
}

}  // namespace smpisim::traffic
