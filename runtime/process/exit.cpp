#include "runtime/process/exit.hpp"

#include <cxxabi.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "runtime/loader/launch.hpp"
#include "runtime/process/environment.hpp"
#include "runtime/process/interpose.hpp"
#include "runtime/process/job.hpp"
#include "runtime/process/streams.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" int __cxa_thread_atexit_impl(void (*function)(void*), void* object, void* module) noexcept;
extern "C" int __cxa_at_quick_exit(void (*function)(void*), void* module) noexcept;
// NOLINTEND(bugprone-reserved-identifier)

namespace smpisim::runtime {
namespace {

long simulating_process = 0;

struct ExitHandler {
  void (*function)(void*);
  void (*function_of_status)(int, void*);
  void* argument;
};

struct ExitHandlers {
  static constexpr Slot slot = Slot::exit;

  std::vector<ExitHandler> of_thread;
  std::vector<ExitHandler> normal;
  std::vector<ExitHandler> quick;
};

/// Last first, including those that a handler adds.
void run_handlers(std::vector<ExitHandler>& handlers, int status) {
  while (!handlers.empty()) {
    const ExitHandler handler = handlers.back();
    handlers.pop_back();
    if (handler.function != nullptr) {
      handler.function(handler.argument);
    } else {
      handler.function_of_status(status, handler.argument);
    }
  }
}

/// Null if the handler belongs to a library that all ranks share, whose objects must outlive any one of them.
ExitHandlers* handlers_for(const void* module) {
  Process* process = running_process();
  if (process == nullptr || (module != nullptr && !Job::instance()->is_in_program(module))) return nullptr;
  return &process->state<ExitHandlers>();
}

/// Those of libraries that were loaded with dlopen and call MPI. They need a rank to run in, and get the last to end.
std::vector<ExitHandler>& handlers_for_last_rank() {
  static auto* const handlers = new std::vector<ExitHandler>;
  return *handlers;
}

bool calls_mpi(const void* address) {
  return std::ranges::any_of(Module::loaded(), [address](const Module& module) {
    return module.extent().contains(address_of(address)) && std::ranges::count(module.needed(), library_name) > 0;
  });
}

/// For a handler that libc knows too, and runs if its library is closed first.
void run_once(void* pending) {
  auto* handler = static_cast<ExitHandler*>(pending);
  if (const auto function = std::exchange(handler->function, nullptr)) function(handler->argument);
}

Process* exiting_rank() {
  return running_process() != nullptr && is_simulating_process() ? running_process() : nullptr;
}

[[noreturn]] void end_process(int status) {
  syscall(SYS_exit_group, status);
  __builtin_unreachable();
}

}  // namespace

bool is_simulating_process() { return syscall(SYS_getpid) == simulating_process; }

bool is_main_thread() { return syscall(SYS_getpid) == gettid(); }

void at_rank_exit(Process& process, void (*handler)(int, void*)) {
  process.state<ExitHandlers>().normal.push_back({nullptr, handler, nullptr});
}

void exit_rank(Process& process, int status) {
  if (auto* handlers = process.find<ExitHandlers>()) {
    run_handlers(handlers->of_thread, status);
    run_handlers(handlers->normal, status);
  }
  Job& job = *Job::instance();
  using Destructor = void (*)();
  const std::vector<Module>& modules = job.program().modules();
  for (auto module = modules.rbegin(); module != modules.rend(); ++module) {
    const Extent table = module->destructors();
    const auto* first = pointer_at<const Destructor>(job.images().in_rank(table.begin, process.index()));
    for (std::size_t i = table.size / sizeof(Destructor); i-- > 0;) first[i]();
  }
  if (job.running_ranks() == 1) run_handlers(handlers_for_last_rank(), status);
  job.end(process, status);
}

void leave_at_once(int status, std::string_view message) {
  flush_all_output();
  if (!message.empty()) dprintf(STDERR_FILENO, "smpisim: %.*s\n", static_cast<int>(message.size()), message.data());
  if (const LostOutput lost = lost_output(); lost.error != 0 && is_simulating_process()) {
    dprintf(STDERR_FILENO, "smpisim: error: cannot write %s: %s\n", lost.name, strerrordesc_np(lost.error));
    if (status == cli::status_done) status = cli::status_bad_input;
  }
  end_process(status);
}

void leave_in_order(int status) {
  flush_all_output();
  // A handler may open a file by a relative path.
  if (const Job* job = Job::instance(); job != nullptr && job->latest() != nullptr) enter_environment(*job->latest());
  SMPISIM_REAL(exit)(status);
  __builtin_unreachable();
}

void watch_forks() {
  const auto leave_ranks = [] { detail::running = nullptr; };
  pthread_atfork(flush_finished_lines, nullptr, leave_ranks);
}

void watch_process_exit() {
  simulating_process = syscall(SYS_getpid);
  // err(3) and error(3) call libc's own exit, and so does a thread of the program.
  const auto report = [](int status, void* /*unused*/) {
    if (!is_simulating_process()) leave_at_once(status);
    const Process* process = Job::instance() != nullptr ? Job::instance()->on_stack() : nullptr;
    if (process == nullptr) leave_at_once(status);
    leave_at_once(status, concat("rank ", process->index(), " ended the whole run with status ", status));
  };
  SMPISIM_REAL(on_exit)(report, nullptr);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
extern "C" {

void exit(int status) noexcept {
  if (Process* process = exiting_rank()) exit_rank(*process, status);
  SMPISIM_REAL(exit)(status);
  __builtin_unreachable();
}

void _exit(int status) {
  if (Process* process = exiting_rank()) Job::instance()->end(*process, status);
  end_process(status);
}

void _Exit(int status) noexcept { _exit(status); }

void quick_exit(int status) noexcept {
  if (Process* process = exiting_rank()) run_handlers(process->state<ExitHandlers>().quick, status);
  _exit(status);
}

// atexit and the destructors of static objects arrive here.
int __cxa_atexit(void (*function)(void*), void* object, void* module) noexcept {
  ExitHandlers* handlers = handlers_for(module);
  if (handlers != nullptr) {
    handlers->normal.push_back({function, nullptr, object});
    return 0;
  }
  if (running_process() != nullptr && calls_mpi(module)) {
    object = new ExitHandler{function, nullptr, object};
    function = run_once;
    handlers_for_last_rank().push_back({function, nullptr, object});
  }
  return next_definition<&abi::__cxa_atexit>("__cxa_atexit")(function, object, module);
}

int __cxa_thread_atexit_impl(void (*function)(void*), void* object, void* module) noexcept {
  ExitHandlers* handlers = handlers_for(module);
  if (handlers == nullptr) return SMPISIM_REAL(__cxa_thread_atexit_impl)(function, object, module);
  handlers->of_thread.push_back({function, nullptr, object});
  return 0;
}

int __cxa_at_quick_exit(void (*function)(void*), void* module) noexcept {
  if (ExitHandlers* handlers = handlers_for(module)) handlers->quick.push_back({function, nullptr, nullptr});
  return 0;
}

int on_exit(void (*function)(int, void*), void* argument) noexcept {
  ExitHandlers* handlers = handlers_for(reinterpret_cast<void*>(function));
  if (handlers == nullptr) return SMPISIM_REAL(on_exit)(function, argument);
  handlers->normal.push_back({nullptr, function, argument});
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)

}  // namespace smpisim::runtime
