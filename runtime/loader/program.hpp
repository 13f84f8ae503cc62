// The simulated program: the executable and those of its shared libraries that are private to each rank. The system's
// libraries, and whatever they or the simulator depend on, exist once.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "runtime/loader/module.hpp"

namespace smpisim::runtime {

class Program {
 public:
  /// Must be made before any of the program's libraries is initialised, so that each rank can do that for itself.
  Program();

  /// Whether the simulator's library comes before libc, and so can take the place of its functions.
  [[nodiscard]] bool is_linked_for_simulation() const { return linked_for_simulation_; }
  /// The file name of a real MPI library that is loaded as well, or "".
  [[nodiscard]] std::string_view other_mpi() const { return other_mpi_; }
  /// In the order of their initialisation, so the executable last.
  [[nodiscard]] const std::vector<Module>& modules() const { return own_; }
  /// The modules whose thread-local variables belong to a rank.
  [[nodiscard]] const std::vector<Module>& modules_with_thread_locals() const { return with_thread_locals_; }

  /// Keeps the dynamic linker from starting and ending the program's modules, which each rank does for itself, and
  /// from ending the compiler's runtimes: a leak checker cannot see into the ranks' stacks.
  void withhold_from_linker() const;

  [[nodiscard]] bool contains(const void* address) const;
  [[nodiscard]] bool imports_any(std::initializer_list<std::string_view> symbols) const;
  [[nodiscard]] bool may_have_variables() const;
  /// Whether its code appears to read the processor's cycle counter, which no library can stand in for.
  [[nodiscard]] bool reads_cycle_counter() const;

 private:
  bool linked_for_simulation_ = false;
  std::string_view other_mpi_;
  std::vector<Module> own_;
  std::vector<Module> with_thread_locals_;
  std::vector<std::string_view> imports_;
};

}  // namespace smpisim::runtime
