// Fetches a rank's variables, stack and allocations into the cache before a timed burst; see working_set.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/loader/program.hpp"
#include "runtime/process/process.hpp"
#include "runtime/process/working_set.hpp"

namespace smpisim::runtime {

class CacheWarmer {
 public:
  /// Has the program's allocations pass through here. It must not have been copied for the ranks yet.
  static void start(const Program& program, std::size_t ranks, std::size_t cache_bytes);
  /// Null unless started.
  static CacheWarmer* instance() { return instance_; }

  /// On the rank's own stack, before its program begins.
  void add_rank(Process& process);

  void before_burst(Process& process);
  void after_burst(Process& process, double seconds);

  [[nodiscard]] WorkingSet& set_of(const Process& process) { return of(process).set; }

 private:
  struct RankMemory {
    WorkingSet set;
    std::uintptr_t stack_top = 0;
  };

  CacheWarmer(std::size_t ranks, std::size_t cache_bytes) : ranks_(ranks), rule_{cache_bytes} {}
  RankMemory& of(const Process& process) { return ranks_[static_cast<std::size_t>(process.index())]; }

  static inline CacheWarmer* instance_ = nullptr;

  std::vector<RankMemory> ranks_;
  WarmingRule rule_;
  std::uintptr_t site_ = 0;  ///< of the call that the running burst follows
};

}  // namespace smpisim::runtime
