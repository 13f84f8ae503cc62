// The call boundary: the one place where a rank's own code stops being measured, and where observers hear of calls.
//
// A rank can block only inside a call, so it is never billed for another rank or for the simulator.
#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "smpisim/base/linkage.hpp"
#include "smpisim/call/call_info.hpp"
#include "smpisim/call/environment.hpp"
#include "smpisim/flow/actor.hpp"
#include "smpisim/kernel/task.hpp"

namespace smpisim::detail {

/// One for each rank.
class CallBoundary {
 public:
  CallBoundary(Actor& rank, CallEnvironment& environment) : rank_{rank}, environment_{environment} {}

  [[nodiscard]] Actor& rank() const { return rank_; }
  [[nodiscard]] CallEnvironment& environment() const { return environment_; }

  /// The call that is under way, or else the last one.
  [[nodiscard]] const CallSummary& last_call() const { return call_; }

  /// What the rank has done since `take_activity`, besides polling.
  struct Activity {
    bool has_communicated = false;
    bool has_read_clock = false;
  };
  [[nodiscard]] Activity activity() const { return activity_; }
  Activity take_activity() { return std::exchange(activity_, {}); }

  /// Makes `body` a call. If nothing is measured or observed, this is just `body`.
  template <class T, class Details>
  [[gnu::always_inline]] Task<T> call(const Call<Details>& call, Task<T> body,
                                      const std::type_identity_t<Details>& details) {
    const Location previous = std::exchange(call_, call).where;
    if (call.is(calls::wtime)) activity_.has_read_clock = true;
    if (call.type->family() != CallFamily::local && !call.type->has(call_traits::polls))
      activity_.has_communicated = true;
    if (environment_.is_watched) [[unlikely]] {
      wrap(body, previous, details);
    }
    body.mark_as_call();
    return body;
  }

  template <class T>
  [[gnu::always_inline]] Task<T> call(const Call<NoDetails>& plain, Task<T> body) {
    return call(plain, std::move(body), NoDetails{});
  }

  /// "rank 3: send (a.cpp:12)".
  [[nodiscard, gnu::cold, gnu::noinline]] SMPISIM_INLINE std::string describe(const CallSummary& call) const;

  /// Throws a UsageError that names this rank and the call.
  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void reject(const CallSummary& call, Misuse rule, Parts... parts) const {
    reject_with(call, rule, {parts...});
  }

  /// Computes on the host, and tells the observers.
  SMPISIM_INLINE Task<> charge(double flops);

  /// Whether the meter is running for this rank.
  [[nodiscard]] bool is_in_burst() const { return is_in_burst_; }
  [[nodiscard]] bool is_measured() const { return is_measured_; }

  /// Stops the meter until `resume_burst`, or returns false if it is not running. See Unmeasured.
  SMPISIM_INLINE bool pause_burst();
  SMPISIM_INLINE void resume_burst();

  /// Turns the measuring of this rank's own code on or off. The burst that is cut short is not charged.
  SMPISIM_INLINE void set_measured(bool measured);

  /// Forgets what the open burst has measured so far, which was the simulator's own work.
  void restart_burst() {
    if (is_in_burst_) environment_.meter->start(rank_.id());
  }

 private:
  SMPISIM_INLINE void open_burst();
  /// Returns the flops that it is worth.
  SMPISIM_INLINE double close_burst(Location after, Location before);
  [[noreturn, gnu::cold, gnu::noinline]] SMPISIM_INLINE void reject_with(const CallSummary& call, Misuse rule,
                                                                         std::initializer_list<TextPart> parts) const;
  [[noreturn, gnu::cold, gnu::noinline]] SMPISIM_INLINE void refuse_call() const;
  [[gnu::cold, gnu::noinline]] SMPISIM_INLINE void refuse_burst() const;
  SMPISIM_INLINE static Task<> observed_computation(CallBoundary& self, Task<> computation, double flops);

  template <class T, class Details>
  [[gnu::noinline]] void wrap(Task<T>& body, Location previous, const Details& details) {
    if (environment_.burst.pauses != 0 || environment_.burst.sampled_loops != 0) refuse_call();
    if (environment_.listener != nullptr) body = observed(*this, call_, std::move(body), details);
    if (environment_.meter != nullptr || environment_.burst.sampled_seconds != 0) {
      body = unmeasured(*this, previous, std::move(body));
    }
  }

  template <class T>
  static Task<T> unmeasured(CallBoundary& self, Location previous, Task<T> body) {
    const double flops = self.close_burst(previous, self.call_.where);
    if (flops > 0) co_await self.charge(flops);
    if (!body.start()) co_await body.finished();
    self.open_burst();
    co_return body.result();
  }

  template <class T, class Details>
  static Task<T> observed(CallBoundary& self, CallSummary call, Task<T> body, Details details) {
    CallInfo info{call, CallDetails{details}};
    self.environment_.listener->on_call_begin(self.rank_.id(), info);
    if (!body.start()) co_await body.finished();
    if constexpr (requires { note_result(info.result, *body.value()); }) {
      if (body.value() != nullptr) note_result(info.result, *body.value());
    }
    self.environment_.listener->on_call_end(self.rank_.id(), info);
    co_return body.result();
  }

  Actor& rank_;
  CallEnvironment& environment_;
  CallSummary call_{.type = &calls::init};
  Activity activity_;
  bool is_measured_ = false;
  bool is_in_burst_ = false;
};

}  // namespace smpisim::detail

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/call/boundary.ipp"
#endif
