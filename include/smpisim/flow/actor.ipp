// The definitions of actor.hpp.
#pragma once

#include "smpisim/base/error.hpp"
#include "smpisim/flow/actor.hpp"
#include "smpisim/flow/machine.hpp"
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

Actor::Actor(Machine& machine, const Host& host, std::uint32_t id, Kind kind)
    : strand_{machine.engine(), this}, machine_{machine}, host_{host}, id_{id}, kind_{kind} {}

std::string Actor::name() const { return concat(is_rank() ? "rank " : "actor ", id_); }

Task<> Actor::sleep(double seconds) {
  require_amount(seconds, "sleep for", "seconds");
  return pause(*this, seconds);
}

Task<> Actor::compute(double flops, double core_fraction) {
  require_amount(flops, "compute", "flops");
  return execute(*this, flops, core_fraction);
}

Task<> Actor::transfer(const Host& destination, std::size_t bytes) { return carry(*this, destination.id(), bytes); }

void Actor::require_amount(double amount, const char* verb, const char* unit) const {
  if (!(amount >= 0 && amount < infinity)) [[unlikely]] {
    throw_usage_error(Misuse::argument, is_rank() ? "rank " : "actor ", id_, " cannot ", verb, " ", amount, " ", unit);
  }
}

Task<> Actor::pause(Actor& self, double seconds) {
  Waiter waiter{self.engine()};
  self.is_busy_ = true;
  co_await waiter.delay(seconds);
  self.is_busy_ = false;
}

Task<> Actor::execute(Actor& self, double flops, double core_fraction) {
  if (flops == 0) co_return;
  detail::Activity computation;
  Waiter waiter{self.engine()};
  self.machine_.processors().start(self.host_, flops, core_fraction, computation);
  self.is_busy_ = true;
  co_await waiter.until_done(computation);
  self.is_busy_ = false;
}

Task<> Actor::carry(Actor& self, HostId destination, std::size_t bytes) {
  detail::Activity transfer;
  Waiter waiter{self.engine()};
  self.machine_.network().start(self.host_.id(), destination, bytes, transfer);
  co_await waiter.until_done(transfer);
}

}  // namespace smpisim
