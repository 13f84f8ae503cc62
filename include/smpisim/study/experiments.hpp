// Simulates the repeated experiments of the measuring program, cli/calibrate/measure.c; the two must stay alike.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/study/measurements.hpp"
#include "smpisim/study/scenario.hpp"

namespace smpisim {

class ExperimentBench {
 public:
  explicit ExperimentBench(Simulator simulator) : simulator_{std::move(simulator)} {}

  /// The seconds of one step of a repeated experiment, once it has settled, on the scenario's first two hosts.
  double time(const Scenario& scenario, Experiment experiment, std::size_t bytes) {
    // Only a model that looks at the payload needs one.
    const bool has_payload =
        !scenario.config.protocol.resend_factor.empty() &&
        (experiment == Experiment::resend || experiment == Experiment::reexchange || is_collective(experiment));
    const std::size_t words = (is_collective(experiment) ? 2 : 1) * (bytes / sizeof(double) + 1);
    for (std::vector<double>& buffer : memory_) {
      if (has_payload && buffer.size() < words) buffer.resize(words, 1);
    }
    const bool is_stream = experiment == Experiment::stream;
    const int warm_up = is_stream ? 0 : 2;
    const int steps = is_stream ? 256 : 2;
    double longest = 0;
    const auto program = [&](Rank& self) -> Task<> {
      const auto own = std::span{memory_}.subspan(2 * static_cast<std::size_t>(self.world().rank()));
      const Step step{self.world(), experiment, bytes, has_payload ? own[0].data() : nullptr,
                      has_payload ? own[1].data() : nullptr};
      double begin = 0;
      for (int number = 0; number < warm_up + steps; ++number) {
        if (number == warm_up) begin = self.now();
        co_await step.make(number % 2);
      }
      longest = std::max(longest, self.now() - begin);
    };
    const std::unique_ptr<SimulationBase> simulation = simulator_(scenario);
    simulation->launch(2, program);
    simulation->run();
    return longest / steps;
  }

 private:
  struct Step {
    [[nodiscard]] Task<> make(int root) const {
      const Buffer in = raw_bytes(first, bytes);
      const Buffer out = raw_bytes(second, bytes);
      const Buffer all_in = raw_bytes(first, 2 * bytes);
      const Buffer all_out = raw_bytes(second, 2 * bytes);
      const Buffer operand = phantom<double>(bytes / sizeof(double));
      switch (experiment) {
        case Experiment::pingpong:
        case Experiment::resend:
          return pass(world, root, in, out);
        case Experiment::stream:
          return pass(world, 0, in, out);
        case Experiment::exchange:
        case Experiment::reexchange:
          return exchange(world, in, out);
        case Experiment::allreduce:
          return world.allreduce(operand.with_data(first), operand.with_data(second), ops::sum);
        case Experiment::reduce:
          return world.reduce(operand.with_data(first), operand.with_data(second), ops::sum, root);
        case Experiment::bcast:
          return world.bcast(in, root);
        case Experiment::allgather:
          return world.allgather(in, all_out);
        case Experiment::alltoall:
          return world.alltoall(all_in, all_out);
        case Experiment::gather:
          return world.gather(in, all_out, root);
        case Experiment::scatter:
          return world.scatter(all_in, out, root);
        default:
          return world.barrier();
      }
    }

    Comm world;
    Experiment experiment;
    std::size_t bytes;
    void* first;
    void* second;
  };

  static Task<> pass(Comm world, int sender, Buffer in, Buffer out) {
    if (world.rank() == sender) {
      co_await world.send(in, 1 - sender);
    } else {
      co_await world.recv(out, sender);
    }
  }

  static Task<> exchange(Comm world, Buffer in, Buffer out) {
    co_await world.sendrecv(in, 1 - world.rank(), out, 1 - world.rank());
  }

  Simulator simulator_;
  std::array<std::vector<double>, 4> memory_;
};

}  // namespace smpisim
