#include "runtime/start/simulate.hpp"

#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "runtime/loader/launch.hpp"
#include "runtime/process/cache_warming.hpp"
#include "runtime/process/debug_info.hpp"
#include "runtime/process/environment.hpp"
#include "runtime/process/exit.hpp"
#include "runtime/process/streams.hpp"
#include "runtime/session/progress.hpp"
#include "runtime/session/session.hpp"
#include "runtime/start/crashes.hpp"
#include "runtime/start/heap.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/mpi/simulation_base.hpp"

namespace smpisim::runtime {
namespace {

/// Removes the variable, which the program's own children must not inherit.
std::optional<std::string> take_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr) return std::nullopt;
  std::string copy = value;
  unsetenv(name.c_str());
  return copy;
}

/// Returns false if the program was executed directly.
bool take_launcher_flags(cli::SessionFlags& session) {
  const std::optional<std::string> launcher = take_variable(launcher_variable);
  if (!launcher) return false;
  if (*launcher != version) {
    throw_input_error("this is smpisim ", *launcher, ", but the program loads the library of smpisim ", version);
  }
  take_variable("LD_BIND_NOW");
  cli::Flags flags;
  session.declare(flags);
  for (std::size_t position = 0;; ++position) {
    const std::optional<std::string> given = take_variable(flag_variable(position));
    if (!given) return true;
    const std::size_t equals = given->find('=');
    const auto flag = std::ranges::find(flags.all(), given->substr(0, equals), &cli::Flag::names);
    if (flag == flags.all().end()) throw_input_error("the program's library does not know the flag ", *given);
    flag->take(given->substr(equals + 1));
  }
}

/// As large as a process's own, unless the option says otherwise.
std::size_t stack_bytes(const Config& config) {
  constexpr std::size_t least = std::size_t{128} << 10;  // the simulator's own calls run on it too
  constexpr std::size_t for_unlimited = std::size_t{256} << 20;
  if (config.given_options.contains("contexts/stack-size")) return std::max(least, config.process.stack_kib << 10);
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? for_unlimited : std::max<std::size_t>(least, limit.rlim_cur);
}

/// A run that is bound to exhaust the machine is refused, rather than left for the system to kill.
void check_memory_for(std::size_t ranks) {
  constexpr std::size_t pages_per_rank = 2;  // the top of its stack, and the page table that maps it
  struct sysinfo machine{};
  sysinfo(&machine);
  const std::size_t available = (machine.totalram + machine.totalswap) * machine.mem_unit;
  const std::size_t needed = ranks * pages_per_rank * static_cast<std::size_t>(getpagesize());
  if (needed > available) {
    throw_input_error(ranks, " ranks need ", needed >> 20, " MiB for their stacks alone, and this machine has ",
                      available >> 20, " MiB");
  }
}

/// All ranks draw on one process's allowance.
void allow_many_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Files under the working directory are named relative to it, as they were most likely given to the compiler.
auto make_resolver(const Config& config) {
  std::error_code unknown;
  return [folder = config.absolute_paths ? "" : std::filesystem::current_path(unknown).string()](const void* address) {
    const Location found = resolve_location(Location::of_code(address));
    const std::string_view path = found.file();
    const bool is_below = !folder.empty() && path.starts_with(folder + '/');
    return is_below ? Location{found.file() + folder.size() + 1, found.line()} : found;
  };
}

class ProgramWorkload final : public cli::Workload {
 public:
  ProgramWorkload(const Program& program, Entry entry) : program_{program}, entry_{entry} {}

  void protect_inputs(const cli::Outputs& outputs) const override {
    outputs.protect_command({entry_.arguments.begin(), entry_.arguments.end()});
    for (const Module& module : Module::loaded()) {
      outputs.protect(module.file_name().empty() ? "the program" : "the program's library", module.path());
    }
  }

  void join(SimulationBase& simulation, const cli::Setup& setup) override {
    simulation.launch(setup.ranks, [](Rank& rank) { return Job::instance()->run(rank, rank.id()); }, setup.placement);
    const std::size_t cache_share = setup.config.process.cache_share;
    if (setup.config.compute.charge == ComputeConfig::Charge::timed && setup.ranks > 1 && cache_share != 0) {
      CacheWarmer::start(program_, static_cast<std::size_t>(setup.ranks), cache_share);
    }
    new Job{program_, entry_, static_cast<std::size_t>(setup.ranks), stack_bytes(setup.config)};
    simulation.set_resolver(make_resolver(setup.config));
    allow_many_open_files();
    report_crashes();
  }

  void finish(cli::Results& results, bool completed) override {
    flush_all_output();
    leave_environment();
    Job& job = *Job::instance();
    results.notes.insert(results.notes.end(), job.notes().begin(), job.notes().end());
    add_remarks_on_program(results);
    if (completed && job.failure()) {
      results.status = job.failure()->status;
      results.ended_early = std::ranges::count(job.processes(), Phase::initialised, &Process::phase) > 0;
      results.warnings.emplace_back(job.failure()->what());
    }
  }

  void break_in(const SimulationBase& simulation) override {
    const Process* process = running_process();
    if (process == nullptr || is_writing_output()) return;
    cli::erase_progress_line();
    dprintf(STDERR_FILENO, "smpisim: rank %d was running its own code\n", process->index());
    print_call_stack();
    stop_run(cli::status_interrupted, cli::describe_interruption(simulation));
  }

  [[nodiscard]] bool ends_process() const override { return true; }

 private:
  void add_remarks_on_program(cli::Results& results) const {
    if (program_.imports_any({"GOMP_parallel", "GOMP_parallel_loop_dynamic", "__kmpc_fork_call"})) {
      results.warnings.emplace_back("the program uses OpenMP, which is not simulated: a rank counts as one core");
    }
    if (program_.reads_cycle_counter()) {
      results.warnings.emplace_back("the program seems to read the cycle counter (rdtsc), which shows real time");
    }
    if (program_.imports_any({"alarm", "ualarm", "setitimer", "timer_create", "timerfd_create"})) {
      results.warnings.emplace_back("the program can set timers, which run on real time and are shared by all ranks");
    }
    if (program_.imports_any({"dlopen"})) {
      results.notes.emplace_back("ranks share the variables of any library that the program loads with dlopen");
    }
    if (writes_wide_characters(program_)) {
      results.notes.emplace_back("the program can write wide characters, so its lines of output are not kept whole");
    }
  }

  const Program& program_;
  Entry entry_;
};

int run_program(const Program& program, Entry entry) {
  cli::SessionFlags flags;
  if (!take_launcher_flags(flags)) {
    flags.ranks = 1;
    flags.quiet = !program.imports_any({"MPI_Init", "MPI_Init_thread"});  // it may be a tool that a build runs
  }
  if (!program.other_mpi().empty()) {
    throw_input_error("the program also loads ", program.other_mpi(),
                      ", so a part of it was built for another MPI: rebuild that with smpisim-cc or smpisim-c++");
  }
  check_memory_for(static_cast<std::size_t>(flags.ranks));
  cli::Setup setup = cli::make_setup(flags, {.compute = timed()});
  setup.title = program_invocation_short_name;
  if (setup.config.compute.charge == ComputeConfig::Charge::declared) {
    prepare_heap(static_cast<std::size_t>(setup.ranks));
  }
  ProgramWorkload workload{program, entry};
  return cli::run_session(flags, setup, workload);
}

}  // namespace

void simulate_program(const Program& program, Entry entry) {
  try {
    leave_in_order(run_program(program, entry));
  } catch (...) {
    // When a rank has failed, the deadlock of those that waited for it is no news.
    const Job* job = Job::instance();
    if (job == nullptr || !job->failure()) leave_in_order(cli::report_current_exception());
    const RunStopped& failure = *job->failure();
    // Ctrl-C may have caught a rank anywhere, even with a library's lock in its hands.
    if (failure.status == cli::status_interrupted) leave_at_once(failure.status, failure.what());
    flush_all_output();
    dprintf(STDERR_FILENO, "smpisim: %s\n", failure.what());
    leave_in_order(failure.status);
  }
}

}  // namespace smpisim::runtime
