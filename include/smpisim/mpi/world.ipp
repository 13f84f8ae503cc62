// The definitions of world.hpp.
#pragma once

#include "smpisim/mpi/world.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim {

World::World(MessageLayer& layer, detail::CallEnvironment& environment, const std::vector<Rank*>& ranks)
    : engine_{layer.engine()},
      platform_{layer.machine().platform()},
      config_{layer.config()},
      layer_{layer},
      environment_{environment},
      ranks_{ranks} {}

std::uint64_t World::messages_sent() const { return layer_.messages_sent(); }

const Interconnect& World::network() const { return layer_.machine().network(); }

const Processors& World::processors() const { return layer_.machine().processors(); }

}  // namespace smpisim
