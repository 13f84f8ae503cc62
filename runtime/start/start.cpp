// Takes over a program as it starts: libc's call of `main` becomes a simulation that calls it once for each rank.
#include <ios>

#include "runtime/process/exit.hpp"
#include "runtime/process/interpose.hpp"
#include "runtime/process/streams.hpp"
#include "runtime/start/simulate.hpp"

using MainFunction = int (*)(int, char**, char**);

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __libc_start_main(MainFunction main, int count, char** arguments, void (*initialise)(),
                                 void (*finalise)(), void (*finalise_linker)(), void* stack_end);

namespace smpisim::runtime {
namespace {

const Program* started_program = nullptr;
MainFunction program_main = nullptr;

/// The library is linked with -z initfirst, so this runs before any other library's constructors.
[[gnu::constructor(101)]] void prepare_program() {
  started_program = new Program;
  if (!started_program->is_linked_for_simulation()) return;
  started_program->withhold_from_linker();
  watch_process_exit();
  replace_standard_streams(*started_program);
}

int main_of_simulation(int count, char** arguments, char** /*environment*/) {
  const std::ios_base::Init standard_streams;  // so that they exist before the program is copied
  watch_forks();
  simulate_program(*started_program, {program_main, {arguments, static_cast<std::size_t>(count)}});
}

}  // namespace
}  // namespace smpisim::runtime

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __libc_start_main(MainFunction main, int count, char** arguments, void (* /*initialise*/)(),
                                 void (*finalise)(), void (*finalise_linker)(), void* stack_end) {
  smpisim::runtime::program_main = main;
  return SMPISIM_REAL(__libc_start_main)(smpisim::runtime::main_of_simulation, count, arguments, nullptr, finalise,
                                         finalise_linker, stack_end);
}
