#include "runtime/session/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <ctime>
#include <string_view>

#include "runtime/session/session.hpp"
#include "smpisim/io/quantities.hpp"
#include "smpisim/mpi/simulation_base.hpp"

namespace smpisim::cli {
namespace {

constexpr itimerspec progress_ticks{.it_interval = {0, 250'000'000}, .it_value = {2, 0}};
constexpr itimerspec impatient_ticks{.it_interval = {0, 100'000'000}, .it_value = {0, 300'000'000}};
constexpr int most_impatient_ticks = 30;

/// Signal handlers can reach nothing else.
struct {
  const SimulationBase* simulation = nullptr;  // null unless it is running
  Workload* workload = nullptr;
  timer_t timer{};
  std::chrono::steady_clock::time_point start;
  struct sigaction earlier_interrupt{};
  volatile std::sig_atomic_t wants_attention = 0;
  volatile std::sig_atomic_t interrupted = 0;
  int ticks_since_interrupt = 0;
  bool line_is_shown = false;
} watch;

void write_to_terminal(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void on_interrupt(int /*signal*/) {
  if (watch.interrupted == 0) timer_settime(watch.timer, 0, &impatient_ticks, nullptr);
  watch.interrupted = 1;
  watch.wants_attention = 1;
}

void on_tick(int /*signal*/) {
  watch.wants_attention = 1;
  if (watch.interrupted == 0 || watch.simulation == nullptr) return;
  watch.workload->break_in(*watch.simulation);
  if (++watch.ticks_since_interrupt < most_impatient_ticks) return;
  write_to_terminal("smpisim: interrupted\n");
  std::_Exit(status_interrupted);
}

void handle(int signal, void (*handler)(int), struct sigaction* earlier) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, earlier);
}

[[gnu::cold]] void attend(const SimulationBase& simulation) {
  const World& world = simulation.world();
  watch.wants_attention = 0;
  if (watch.interrupted != 0) throw Interrupted{describe_interruption(simulation)};
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (foreground > 0 && foreground != getpgrp()) return;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - watch.start;
  write_to_terminal(fmt::format("\rsmpisim: {} simulated, {} messages, after {:.0f} s\x1b[K",
                                duration_text(world.now()), world.messages_sent(), elapsed.count()));
  watch.line_is_shown = true;
}

class ProgressWatch final : public SessionPart, Observer {
 public:
  explicit ProgressWatch(Workload& workload) { watch.workload = &workload; }
  ProgressWatch(const ProgressWatch&) = delete;
  ProgressWatch& operator=(const ProgressWatch&) = delete;
  ~ProgressWatch() override { stop(); }

  void join(SimulationBase& simulation, const Setup& /*setup*/) override {
    watch.simulation = &simulation;
    watch.start = std::chrono::steady_clock::now();
    sigevent tick{};
    tick.sigev_notify = SIGEV_SIGNAL;
    tick.sigev_signo = SIGRTMIN;
    timer_create(CLOCK_MONOTONIC, &tick, &watch.timer);
    handle(SIGRTMIN, on_tick, nullptr);
    handle(SIGINT, on_interrupt, &watch.earlier_interrupt);
    if (watch.earlier_interrupt.sa_handler == SIG_IGN) sigaction(SIGINT, &watch.earlier_interrupt, nullptr);
    if (isatty(STDERR_FILENO) != 0) timer_settime(watch.timer, 0, &progress_ticks, nullptr);
    simulation.observe(*this);
  }

 private:
  [[nodiscard]] Interests interests() const override { return {.calls = false, .messages = false, .instants = true}; }

  void on_instant_end() override {
    if (watch.wants_attention != 0) attend(*watch.simulation);
  }

  void on_run_end(World& /*world*/, bool /*completed*/) override { stop(); }

  static void stop() {
    if (watch.simulation == nullptr) return;
    sigaction(SIGINT, &watch.earlier_interrupt, nullptr);
    timer_delete(watch.timer);
    watch.simulation = nullptr;
    erase_progress_line();
  }
};

}  // namespace

std::unique_ptr<SessionPart> make_progress_watch(Workload& workload) {
  return std::make_unique<ProgressWatch>(workload);
}

std::string describe_interruption(const SimulationBase& simulation) {
  std::string ranks = simulation.describe_ranks();
  if (!ranks.empty()) ranks.pop_back();
  return fmt::format("interrupted at {} of simulated time; the latest calls were:\n{}", duration_text(simulation.now()),
                     ranks);
}

void erase_progress_line() {
  if (std::exchange(watch.line_is_shown, false)) write_to_terminal("\r\x1b[K");
}

}  // namespace smpisim::cli
