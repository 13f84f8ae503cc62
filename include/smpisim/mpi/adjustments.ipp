// The definitions of adjustments.hpp.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "smpisim/mpi/adjustments.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim {

namespace detail {

/// Finding the line of an address and comparing names are slow, so each pair of calls is looked up once.
class Adjustments final : public SpeedUps {
 public:
  const AdjustmentTable& load(World& world) {
    const std::string& path = world.config().compute.adjustment_file;
    world_ = &world;
    return table_ ? *table_ : table_.emplace(read_text_file(path), path, world.config().absolute_paths);
  }

  double between(Location after, Location before) override {
    const auto [known, is_new] = known_.try_emplace({after, before});
    if (is_new) known->second = table_->speed_up(world_->resolve(after), world_->resolve(before));
    return known->second;
  }

 private:
  using Pair = std::pair<Location, Location>;
  struct Hash {
    static std::size_t of(Location at) { return std::hash<const void*>{}(at.address()) + at.line(); }
    std::size_t operator()(const Pair& pair) const noexcept { return of(pair.first) * 1'000'003 + of(pair.second); }
  };

  const World* world_ = nullptr;
  std::optional<AdjustmentTable> table_;
  std::unordered_map<Pair, double, Hash> known_;
};

}  // namespace detail

const AdjustmentTable* apply_adjustment_file(World& world) {
  if (world.config().compute.adjustment_file.empty()) return nullptr;
  auto& adjustments = detail::message_layer_of(world).shared<detail::Adjustments>();
  const AdjustmentTable& table = adjustments.load(world);
  detail::environment_of(world).pricing.set_speed_ups(adjustments);
  return &table;
}

}  // namespace smpisim
