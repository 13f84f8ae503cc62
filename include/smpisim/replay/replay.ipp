// The definitions of replay.hpp.
#pragma once

#include <utility>

#include "smpisim/replay/play/play.hpp"
#include "smpisim/replay/replay.hpp"

namespace smpisim {

Replay::~Replay() = default;

Replay::Replay(Trace trace)
    : trace_{std::move(trace)}, state_{std::make_unique<detail::ti::ReplayState>(trace_.data())} {}

SimulationBase::Program Replay::program() {
  return [this](Rank& self) { return detail::ti::play(*state_, self); };
}

std::vector<std::string> Replay::remarks() const {
  std::vector<std::string> all{trace_.remarks().begin(), trace_.remarks().end()};
  all.insert(all.end(), state_->remarks.all().begin(), state_->remarks.all().end());
  return all;
}

}  // namespace smpisim
