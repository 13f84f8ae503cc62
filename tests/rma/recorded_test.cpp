// Plays the programs that record.py generated, and compares each rank's finish time with SimGrid's.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "smpisim/mpi/window.hpp"
#include "smpisim/smpisim.hpp"

namespace recorded_test {

using namespace smpisim;

/// The counterpart of play.c.
class Player {
 public:
  explicit Player(Rank& self) : self_{self}, world_{self.world()} {}

  Task<> play(const std::string& step, int a, int b) {
    const Buffer data = phantom<int>(static_cast<std::size_t>(b));
    const Buffer one = phantom<int>(1);
    pair_ = {a, b};
    if (step == "sleep") return self_.sleep(a * 1e-9);
    if (step == "dup") return keep(world_.dup(), comm_);
    if (step == "split") return keep(world_.split(a, b), comm_);
    if (step == "create") return keep(world_.create(members(a)), comm_);
    if (step == "create_group") return keep(world_.create_group(members(a)), comm_);
    if (step == "cart") return keep(world_.cart_create(pair_), comm_);
    if (step == "sub") return keep(comm_.cart_sub(pair_), comm_);
    if (step == "window") return keep(Window::allocate(world_, 1 << 18), window_);
    if (step == "free") return window_.free();
    if (step == "put") return window_.put(data, {a});
    if (step == "get") return window_.get(data, {a});
    if (step == "acc") return window_.accumulate(data, {a}, ops::replace);
    if (step == "get_acc") return window_.get_accumulate(data, data, {a}, ops::replace);
    if (step == "fetch") return window_.fetch_and_op(one, one, {a}, b != 0 ? ops::replace : ops::no_op);
    if (step == "swap") return keep(window_.compare_and_swap(zero_, pair_[1], one, {a}), swapped_);
    if (step == "rput") return keep(window_.rput(data, {a}), request_);
    if (step == "rget") return keep(window_.rget(data, {a}), request_);
    if (step == "finish") return self_.wait_all({&request_, 1});
    return synchronise(step, a, b);
  }

 private:
  Task<> synchronise(const std::string& step, int a, int b) {
    if (step == "fence") return window_.fence(a != 0 ? assertions::no_precede : 0);
    if (step == "post") return window_.post(members(a));
    if (step == "start") return window_.start(members(a));
    if (step == "complete") return window_.complete();
    if (step == "wait") return window_.wait();
    if (step == "lock") return window_.lock(b != 0 ? LockType::exclusive : LockType::shared, a);
    if (step == "unlock") return window_.unlock(a);
    if (step == "lock_all") return window_.lock_all();
    if (step == "unlock_all") return window_.unlock_all();
    if (step == "flush") return window_.flush(a);
    if (step == "flush_all") return window_.flush_all();
    if (step == "flush_local") return window_.flush_local(a);
    REQUIRE(step == "flush_local_all");
    return window_.flush_local_all();
  }

  template <class T>
  static Task<> keep(Task<T> task, T& result) {
    result = co_await std::move(task);
  }

  static Group members(int mask) {
    std::vector<RankId> ranks;
    for (RankId rank = 0; rank < 31; ++rank) {
      if ((mask >> rank & 1) != 0) ranks.push_back(rank);
    }
    return Group{ranks};
  }

  Rank& self_;
  Comm world_;
  Comm comm_;
  Window window_;
  Request request_;
  std::array<int, 2> pair_{};
  int zero_ = 0;
  bool swapped_ = false;
};

Task<> play_all(Rank& self, std::string steps) {
  std::replace(steps.begin(), steps.end(), ',', ' ');
  std::istringstream in{steps};
  Player player{self};
  std::string step;
  for (int a = 0, b = 0; in >> step >> a >> b;) co_await player.play(step, a, b);
}

struct Recording {
  bool read(std::istream& in) {
    std::string line;
    if (!std::getline(in >> std::ws, line)) return false;
    std::istringstream head{line};
    std::size_t ranks = 0;
    head >> name >> ranks;
    config = Config::simgrid();
    for (std::string key, value; std::getline(head >> std::ws, key, ':') >> value;) set_option(config, key, value);
    times.resize(ranks);
    steps.resize(ranks);
    for (std::size_t rank = 0; rank < ranks; ++rank) in >> times[rank] >> steps[rank];
    return true;
  }

  [[nodiscard]] std::vector<double> simulate() const {
    const Crossbar cluster{
        .hosts = 10, .bandwidth = 125e6, .latency = 40e-6, .loopback_bandwidth = 1e9, .loopback_latency = 1e-6};
    Simulation sim{make_platform(cluster), config};
    sim.launch(static_cast<int>(times.size()), [&](Rank& self) { return play_all(self, steps[self.id()]); });
    return sim.run().finish_times;
  }

  std::string name;
  Config config;
  std::vector<double> times;
  std::vector<std::string> steps;
};

TEST_CASE("generated programs finish when they do in SimGrid") {
  std::ifstream file{"tests/rma/recorded.txt"};
  int played = 0;
  for (Recording recording; recording.read(file); ++played) {
    const std::vector<double> times = recording.simulate();
    // In these, ranks reach one inbox in the same instant, and SimGrid lets another of them go first.
    const bool has_tie = recording.name == "lock-symmetric-1" || recording.name == "lock_all-symmetric-3";
    for (std::size_t rank = 0; rank < times.size(); ++rank) {
      INFO(recording.name, ", rank ", rank);
      CHECK(times[rank] == doctest::Approx(recording.times[rank]).epsilon(has_tie ? 0.03 : 1e-6).scale(0));
    }
  }
  CHECK(played >= 40);
}

}  // namespace recorded_test
