// A strand that lives on a host. MPI ranks are actors, and so is whatever else a simulator spawns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "smpisim/base/error.hpp"
#include "smpisim/flow/machine.hpp"
#include "smpisim/kernel/strand.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/kernel/waiter.hpp"

namespace smpisim {

namespace detail {

/// An operation that a model finishes by firing it.
struct Activity : Operation, Callback {
  Activity() {
    fire = [](Callback& self) { static_cast<Activity&>(self).finish(); };
  }
};

}  // namespace detail

class Actor : public Strand {
 public:
  /// Ranks and other actors are numbered apart, each from 0.
  enum class Kind : std::uint8_t { actor, rank };

  Actor(Machine& machine, const Host& host, std::uint32_t id, Kind kind = Kind::actor)
      : Strand{machine}, id_{id}, host_{host}, kind_{kind} {}

  [[nodiscard]] std::uint32_t id() const { return id_; }
  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] Machine& machine() const { return static_cast<Machine&>(engine()); }
  [[nodiscard]] bool is_rank() const { return kind_ == Kind::rank; }
  /// Whether it is sleeping or computing.
  [[nodiscard]] bool is_busy() const { return is_busy_; }
  /// "rank 3" or "actor 0".
  [[nodiscard]] std::string name() const { return concat(is_rank() ? "rank " : "actor ", id_); }

  /// Lets `seconds` pass without using the CPU.
  Task<> sleep(double seconds) {
    require_amount(seconds, "sleep for", "seconds");
    return pause(*this, seconds);
  }

  /// Computes on one core of the host, or on `core_fraction` of one.
  Task<> compute(double flops, double core_fraction = 1) {
    require_amount(flops, "compute", "flops");
    return execute(*this, flops, core_fraction);
  }

  /// Carries `bytes` to another host, sharing the network with all messages. Nobody has to receive them.
  Task<> transfer(const Host& destination, std::size_t bytes) { return carry(*this, destination.id(), bytes); }

  /// Until `other` has finished.
  static Task<> join(Actor& other) { return other.finished(); }

  /// Takes no time. Work and transfers under way stay where they are.
  void move_to(const Host& host) { host_ = host; }

 private:
  void require_amount(double amount, const char* verb, const char* unit) const {
    if (!(amount >= 0 && amount < infinity)) [[unlikely]] {
      throw_usage_error(Misuse::argument, name(), " cannot ", verb, " ", amount, " ", unit);
    }
  }

  static Task<> pause(Actor& self, double seconds) {
    Waiter waiter{self.engine()};
    self.is_busy_ = true;
    co_await waiter.delay(seconds);
    self.is_busy_ = false;
  }

  static Task<> execute(Actor& self, double flops, double core_fraction) {
    if (flops == 0) co_return;
    detail::Activity computation;
    Waiter waiter{self.engine()};
    self.machine().processors().start(self.host_, flops, core_fraction, computation);
    self.is_busy_ = true;
    co_await waiter.until_done(computation);
    self.is_busy_ = false;
  }

  static Task<> carry(Actor& self, HostId destination, std::size_t bytes) {
    detail::Activity transfer;
    Waiter waiter{self.engine()};
    self.machine().network().start(self.host_.id(), destination, bytes, transfer);
    co_await waiter.until_done(transfer);
  }

  std::uint32_t id_;
  Host host_;
  Kind kind_;
  bool is_busy_ = false;
};

}  // namespace smpisim
