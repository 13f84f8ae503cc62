// A thread of control that lives on a host. MPI ranks are actors, and so is whatever else a simulator spawns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "smpisim/base/linkage.hpp"
#include "smpisim/kernel/strand.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/platform/host.hpp"

namespace smpisim {

class Machine;

namespace detail {
inline Strand& strand_of(Actor& actor);
}

class Actor {
 public:
  /// Ranks and other actors are numbered apart, each from 0.
  enum class Kind : std::uint8_t { actor, rank };

  SMPISIM_INLINE Actor(Machine& machine, const Host& host, std::uint32_t id, Kind kind = Kind::actor);

  [[nodiscard]] std::uint32_t id() const { return id_; }
  [[nodiscard]] bool is_rank() const { return kind_ == Kind::rank; }
  /// "rank 3" or "actor 0".
  [[nodiscard, gnu::noinline]] SMPISIM_INLINE std::string name() const;
  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] double now() const { return strand_.now(); }

  /// Whether it is sleeping or computing.
  [[nodiscard]] bool is_busy() const { return is_busy_; }
  [[nodiscard]] bool is_finished() const { return strand_.is_finished(); }
  [[nodiscard]] double finish_time() const { return strand_.finish_time(); }

  /// What a Signal is waited for on.
  [[nodiscard]] Engine& engine() { return strand_.engine(); }
  [[nodiscard]] Machine& machine() { return machine_; }

  /// Starts an actor of a bare Machine, in this instant. A simulation starts its own.
  void begin(Task<> body) { strand_.begin(std::move(body)); }

  /// Lets `seconds` pass without using the CPU.
  SMPISIM_INLINE Task<> sleep(double seconds);

  /// Computes on one core of the host, or on `core_fraction` of one.
  SMPISIM_INLINE Task<> compute(double flops, double core_fraction = 1);

  /// Carries `bytes` to another host, sharing the network with all messages. Nobody has to receive them.
  SMPISIM_INLINE Task<> transfer(const Host& destination, std::size_t bytes);

  /// Until `other` has finished.
  static Task<> join(Actor& other) { return other.strand_.finished(); }

  /// Takes no time. Work and transfers under way stay where they are.
  void move_to(const Host& host) { host_ = host; }

 private:
  friend Strand& detail::strand_of(Actor& actor);

  SMPISIM_INLINE void require_amount(double amount, const char* verb, const char* unit) const;
  SMPISIM_INLINE static Task<> pause(Actor& self, double seconds);
  SMPISIM_INLINE static Task<> execute(Actor& self, double flops, double core_fraction);
  SMPISIM_INLINE static Task<> carry(Actor& self, HostId destination, std::size_t bytes);

  Strand strand_;
  Machine& machine_;
  Host host_;
  std::uint32_t id_;
  Kind kind_;
  bool is_busy_ = false;
};

inline Strand& detail::strand_of(Actor& actor) { return actor.strand_; }

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/flow/actor.ipp"
#endif
