// All ranks of the program in this process: their stacks, their copies of the program, and the switches between them.
// There is one job, and it is never destroyed: the operating system reclaims its memory faster.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/loader/images.hpp"
#include "runtime/loader/program.hpp"
#include "runtime/process/process.hpp"
#include "runtime/process/swapped_state.hpp"
#include "smpisim/fiber/stacks.hpp"

namespace smpisim {
class Engine;
}

namespace smpisim::runtime {

struct Entry {
  int (*main)(int, char**, char**);
  std::span<char*> arguments;
};

/// Leaves the simulation when a rank ends the whole run.
struct RunStopped : Error {
  RunStopped(int exit_status, const std::string& message) : Error{message}, status{exit_status} {}
  int status;
};

class Job {
 public:
  Job(const Program& program, Entry entry, std::size_t ranks, std::size_t stack_bytes);

  /// Null until the job is made.
  static Job* instance() { return instance_; }

  /// The whole life of a rank, from the program's constructors to its destructors.
  Task<> run(Rank& rank, std::size_t index);

  /// On the rank's own stack: ends it, once its exit handlers have run.
  [[noreturn]] void end(Process& process, int status);
  [[noreturn]] void stop(int status, std::string message);
  /// How many have not ended yet.
  [[nodiscard]] std::size_t running_ranks() const { return processes_.size() - ended_ranks_; }
  /// The first rank that ended with a status other than 0.
  [[nodiscard]] const std::optional<RunStopped>& failure() const { return failure_; }

  /// Gives the swapped variables, the environment and the directory to `process`.
  void switch_to(Process& process);
  /// From now on ranks differ in environment or directory.
  void switch_environments() { switches_state_ = switches_environments_ = true; }
  /// The rank that last had `switch_to`, or would have if there were anything to switch.
  [[nodiscard]] Process* latest() const { return latest_; }
  /// The rank whose stack is in use, whether by its own code or by a task that it started.
  [[nodiscard]] Process* on_stack() const { return on_stack_; }

  [[nodiscard]] std::span<Process> processes() { return processes_; }
  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Images& images() const { return images_; }
  [[nodiscard]] const Stacks& stacks() const { return stacks_; }
  [[nodiscard]] SwappedState& swapped() { return swapped_; }

  /// Whether `address` lies in any rank's copy of the program.
  [[nodiscard]] bool is_in_program(const void* address) const {
    return program_.contains(images_.in_original(address));
  }

  /// On the stack of `process`: whether `address` is that of a global or a local variable.
  [[nodiscard]] bool is_variable(const Process& process, const void* address) const;
  /// From now on, each rank's calls of the imported function `name` go to `replacement`.
  void rebind(std::string_view name, const void* replacement) const;

  void add_note(std::string note);
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  void choose_swapped_state(bool has_copies);
  static Task<> drive(Process& process);
  /// Returns whether the rank has blocked, and not ended.
  bool resume(Process& process);
  void prefetch_next_stacks(Engine& engine);
  void switch_state(Process& process);
  void check_for_stop();
  static void start_program(void* arguments) noexcept;

  static inline Job* instance_ = nullptr;

  const Program& program_;
  Entry entry_;
  std::vector<Process> processes_;
  Stacks stacks_;
  Images images_;
  SwappedState swapped_;
  Process* latest_ = nullptr;
  Process* on_stack_ = nullptr;
  std::size_t ended_ranks_ = 0;
  bool switches_state_ = false;
  bool switches_environments_ = false;
  std::optional<RunStopped> failure_;
  std::optional<std::size_t> turns_before_stop_;
  std::vector<std::string> notes_;
};

}  // namespace smpisim::runtime
