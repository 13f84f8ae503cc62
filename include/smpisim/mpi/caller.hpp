// The call boundary: the one place where a rank's own code stops being measured, and where observers hear of calls.
//
// A rank can block only inside a call, so it is never billed for another rank or for the simulator.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "smpisim/kernel/task.hpp"
#include "smpisim/mpi/call_info.hpp"
#include "smpisim/mpi/world.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType init{"init", CallFamily::local};
}  // namespace calls

/// The base of Rank, with what the implementation of a call needs.
class Caller : public Endpoint {
 public:
  Caller(World& world, const Host& host, RankId id, const Rank& rank) : Endpoint{world, host, id}, rank_{rank} {}

  [[nodiscard]] World& simulation() const { return static_cast<World&>(machine()); }

  /// The call that is under way, or else the last one.
  [[nodiscard]] const CallInfo& last_call() const { return call_; }

  /// Makes `body` a call. Observers find `details` through CallInfo::details. Unwatched, this is just `body`.
  template <class T, class Details = std::nullptr_t>
  [[gnu::always_inline]] Task<T> call(const CallInfo& info, Task<T> body, Details details = {}) {
    const Location previous = std::exchange(call_, info).where;
    if (simulation().is_watched()) [[unlikely]] {
      wrap(body, previous, std::move(details));
    }
    body.mark_as_call();
    return body;
  }

  /// Throws a UsageError that names this rank and the call.
  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void reject(const CallInfo& info, Misuse rule, Parts... parts) const {
    throw_usage_error(rule, name(), ": ", simulation().describe(info), ": ", parts...);
  }

  /// Computes on the host, and tells the observers.
  Task<> charge(double flops) {
    if (!simulation().is_observed()) return Actor::compute(flops);
    return observed_computation(*this, Actor::compute(flops), flops);
  }

  /// What this rank's own code had counted when its last call began, as `simulation().counters()` names it.
  [[nodiscard]] std::span<const std::int64_t> counters() const { return simulation().counters().of(id()); }
  /// One of those. Throws InputError for an event that is not counted.
  [[nodiscard]] std::int64_t counter(std::string_view event) const { return simulation().counters().of(id(), event); }

  /// Whether the meter is running for this rank.
  [[nodiscard]] bool is_in_burst() const { return is_in_burst_; }
  [[nodiscard]] bool is_measured() const { return is_measured_; }

  /// Stops the meter until `resume_burst`, or returns false if it is not running. See Unmeasured.
  bool pause_burst() {
    if (simulation().is_halted() || !std::exchange(is_in_burst_, false)) return false;
    simulation().meter()->pause(id());
    ++simulation().burst().pauses;
    return true;
  }
  void resume_burst() {
    --simulation().burst().pauses;
    is_in_burst_ = true;
    simulation().meter()->start(id());
  }

  /// Turns the measuring of this rank's own code on or off. The burst that is cut short is not charged.
  void set_measured(bool measured) {
    if (!measured) close_burst(call_.where, call_.where);
    is_measured_ = measured;
    if (measured) open_burst();
  }

  /// Forgets what the open burst has measured so far, which was the simulator's own work.
  void restart_burst() {
    if (is_in_burst_) simulation().meter()->start(id());
  }

  /// The failures in a row, plus one, of each kind of poll.
  struct Backoff {
    std::uint32_t test = 1;
    std::uint32_t test_any = 1;
    std::uint32_t iprobe = 1;
  };
  Backoff backoff;

 private:
  void open_burst() {
    Meter* meter = simulation().meter();
    if (meter == nullptr || !is_measured_ || std::exchange(is_in_burst_, true)) return;
    // The frames of the next call are made before the burst ends, and must not cost it a page fault.
    detail::thread_frames.pool.touch_spare();
    simulation().burst().rank = id();
    simulation().burst().began = now();
    meter->start(id());
  }

  double close_burst(Location after, Location before) {
    World& world = simulation();
    double flops = 0;
    if (std::exchange(is_in_burst_, false)) {
      flops = world.meter()->stop(id(), after, before);
      if (world.burst().rank != id() || world.burst().began != now()) refuse_burst();
    }
    if (world.burst().sampled_seconds == 0) return flops;
    const double seconds = std::exchange(world.burst().sampled_seconds, 0);
    return flops + world.pricing().flops_of(world.pricing().adjusted(seconds, after, before));
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse_call() const {
    const detail::OpenBurst& burst = simulation().burst();
    if (burst.sampled_loops == 0) reject(call_, Misuse::other, "no call may be made while the rank is Unmeasured");
    const std::string loop = concat(burst.sampled_loop.file(), ':', burst.sampled_loop.line());
    reject(call_, Misuse::other, ("no MPI call may be made inside the sampled block at " + loop).c_str());
  }

  [[gnu::cold, gnu::noinline]] void refuse_burst() const {
    simulation().fail(std::make_exception_ptr(UsageError{
        name() +
        " blocked outside any call while its code was being measured: await such a task through Rank::block"}));
  }

  template <class T, class Details>
  [[gnu::noinline]] void wrap(Task<T>& body, Location previous, Details details) {
    if (simulation().burst().pauses != 0 || simulation().burst().sampled_loops != 0) refuse_call();
    if (simulation().is_observed()) body = observed(*this, call_, std::move(body), std::move(details));
    if (simulation().meter() != nullptr || simulation().burst().sampled_seconds != 0) {
      body = unmeasured(*this, previous, std::move(body));
    }
  }

  template <class T>
  static Task<T> unmeasured(Caller& self, Location previous, Task<T> body) {
    const double flops = self.close_burst(previous, self.call_.where);
    if (flops > 0) co_await self.charge(flops);
    if (!body.start()) co_await body.finished();
    self.open_burst();
    co_return body.result();
  }

  template <class T, class Details>
  static Task<T> observed(Caller& self, CallInfo info, Task<T> body, Details details) {
    if constexpr (!std::is_null_pointer_v<Details>) info.details = &details;
    if (!self.counters().empty()) self.simulation().announce(&Observer::on_counters, self.rank_, self.counters());
    self.simulation().announce(&Observer::on_call_begin, self.rank_, info);
    if (!body.start()) co_await body.finished();
    if constexpr (requires { details.note_result(*body.value()); }) {
      if (body.value() != nullptr) details.note_result(*body.value());
    }
    if constexpr (!std::is_void_v<T>) self.simulation().call_result = body.value();
    self.simulation().announce(&Observer::on_call_end, self.rank_, info);
    self.simulation().call_result = nullptr;
    co_return body.result();
  }

  static Task<> observed_computation(Caller& self, Task<> computation, double flops) {
    const double begin = self.now();
    self.simulation().announce(&Observer::on_compute_begin, self.rank_, flops);
    co_await std::move(computation);
    self.simulation().announce(&Observer::on_compute, self.rank_, begin, self.now());
  }

  bool is_measured_ = false;
  bool is_in_burst_ = false;
  const Rank& rank_;
  CallInfo call_{.type = &calls::init};
};

}  // namespace smpisim
