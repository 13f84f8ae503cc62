#include "runtime/start/crashes.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "runtime/process/debug_info.hpp"
#include "runtime/process/exit.hpp"
#include "runtime/process/job.hpp"
#include "runtime/process/streams.hpp"

namespace smpisim::runtime {
namespace {

constexpr int signal_status = 128;

// The heap may be what is broken, so all text goes through dprintf.
void describe_crash(int signal, const void* address, bool in_own_code) {
  const Job& job = *Job::instance();
  const Process* process = job.on_stack();
  const bool bad_access = signal == SIGSEGV || signal == SIGBUS;
  if (bad_access && process != nullptr && job.stacks().is_guard(address) &&
      job.stacks().owner(address) == static_cast<std::size_t>(process->index())) {
    dprintf(STDERR_FILENO,
            "smpisim: rank %d overflowed its stack of %zu KiB; raise it with ulimit -s or "
            "--cfg=contexts/stack-size:KIB\n",
            process->index(), job.stacks().stack_bytes() >> 10);
    return;
  }
  if (process == nullptr) {
    dprintf(STDERR_FILENO, "smpisim: the run crashed between ranks");
  } else if (is_main_thread()) {
    dprintf(STDERR_FILENO, "smpisim: rank %d crashed%s", process->index(), in_own_code ? "" : " inside an MPI call");
  } else {
    dprintf(STDERR_FILENO, "smpisim: a thread crashed while rank %d was running", process->index());
  }
  dprintf(STDERR_FILENO, bad_access ? ": %s at address %#zx\n" : ": %s\n", sigdescr_np(signal), address_of(address));
  if (bad_access && !in_own_code && is_main_thread()) {
    dprintf(STDERR_FILENO, "  Most likely this rank or a peer gave MPI a buffer that is too short or already freed.\n");
  }
}

void on_crash(int signal, siginfo_t* details, void* /*context*/) {
  if (!is_simulating_process()) {
    std::raise(signal);
    return;
  }
  const bool in_own_code = running_process() != nullptr;
  flush_all_output();
  describe_crash(signal, details->si_addr, in_own_code);
  print_call_stack();
  leave_at_once(signal_status + signal);
}

void handle_once(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_RESTART);
  struct sigaction previous{};
  sigaction(signal, &action, &previous);
  if (previous.sa_handler != SIG_DFL) sigaction(signal, &previous, nullptr);  // a sanitizer, say, has more to tell
}

/// As from `timeout` or a batch system: what the ranks have printed should not be lost.
void on_termination(int signal, siginfo_t* /*details*/, void* /*context*/) {
  constexpr itimerspec shortly{.it_interval = {}, .it_value = {0, 5'000'000}};
  static int delays_left = 20;
  sigevent again{};
  again.sigev_notify = SIGEV_SIGNAL;
  again.sigev_signo = signal;
  timer_t timer{};
  if (!is_writing_output()) {
    if (is_simulating_process()) flush_all_output();
  } else if (delays_left-- > 0 && timer_create(CLOCK_MONOTONIC, &again, &timer) == 0) {
    handle_once(signal, on_termination);
    timer_settime(timer, 0, &shortly, nullptr);
    return;
  }
  std::raise(signal);
}

}  // namespace

void report_crashes() {
  static std::array<std::byte, std::size_t{1} << 20> handler_stack;  // a rank's own may be full
  const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) handle_once(signal, on_crash);
  for (const int signal : {SIGTERM, SIGHUP, SIGXCPU}) handle_once(signal, on_termination);
}

}  // namespace smpisim::runtime
