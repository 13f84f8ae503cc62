#include "runtime/process/kernel_calls.hpp"

#include "smpisim/mpi/rank.hpp"

namespace smpisim::runtime {
namespace {

/// Outside MPI_Init and MPI_Finalize clocks are free to read, but a loop that watches one must see it move.
bool is_watching_the_clock(const Process& process) {
  constexpr int patience = 1000;
  static const Process* latest_reader = nullptr;
  static int reads_in_a_row = 0;
  reads_in_a_row = std::exchange(latest_reader, &process) == &process ? reads_in_a_row + 1 : 0;
  if (reads_in_a_row < patience) return false;
  reads_in_a_row = 0;
  return true;
}

}  // namespace

void Process::set_phase(Phase phase) {
  phase_ = phase;
  set_measured(*rank_, phase == Phase::initialised);
}

double read_clock(Process& process, const void* caller) {
  constexpr double watching_seconds = 1e-4;
  if (!process.may_block()) return process.rank().now();
  const OffTheMeter off;
  if (process.phase() == Phase::initialised) return block_on(process.rank().wtime(call_site(caller)));
  if (is_watching_the_clock(process)) sleep_for(process, watching_seconds, caller);
  return process.rank().now();
}

void sleep_for(Process& process, double seconds, const void* caller) {
  if (!(seconds > 0) || !process.may_block()) return;
  const OffTheMeter off;
  block_on(process.rank().sleep(seconds, call_site(caller)));
}

std::string host_name(const Process& process) { return std::string{process.rank().host().name()}; }

void set_measured(Rank& rank, bool measured) {
  const OutsideRank with_real_clocks;
  smpisim::detail::CallBoundary& boundary = smpisim::detail::endpoint_of(rank).boundary();
  use_meter(boundary.environment().meter);
  const OffTheMeter off;
  boundary.set_measured(measured);
}

bool is_measured(Rank& rank) { return smpisim::detail::endpoint_of(rank).boundary().is_measured(); }

void forget_burst(Process& process) { smpisim::detail::endpoint_of(process.rank()).boundary().restart_burst(); }

}  // namespace smpisim::runtime
