// The definitions of platform.hpp.
#pragma once

#include "smpisim/platform/platform.hpp"

namespace smpisim {

Platform::~Platform() = default;

Platform::Platform(detail::PlatformDescription description)
    : Platform{std::make_shared<const detail::PlatformDescription>(std::move(description))} {}

Platform::Platform(const Platform& other) : Platform{other.description_} {
  own_->settings = other.own_->settings;
  own_->apply_settings = other.own_->apply_settings;
  own_->adds_shared_memory = other.own_->adds_shared_memory;
  own_->routing.loopback_spec = other.own_->routing.loopback_spec;
}

void Platform::add_setting(Setting setting, ApplySettings apply) {
  own_->settings.push_back(std::move(setting));
  own_->apply_settings = apply;
}

void Platform::set_loopback(const Config& config) {
  const bool adds = config.shared_memory && description_->lacks_shared_memory;
  if (adds != std::exchange(own_->adds_shared_memory, adds)) {
    const LinkSpec plain = detail::RoutingState{}.loopback_spec;
    set_loopback(adds ? shared_memory_bandwidth : plain.bandwidth, adds ? shared_memory_latency : plain.latency);
  }
  set_loopback(config.loopback_bandwidth, config.loopback_latency);
}

void Platform::configure(Config& config) const {
  if (own_->apply_settings != nullptr) own_->apply_settings(config, own_->settings);
  check_options(config);
}

Platform::Platform(std::shared_ptr<const detail::PlatformDescription> description)
    : description_{std::move(description)},
      hosts_{description_->hosts.get()},
      network_{description_->network.get()},
      own_{std::make_unique<Own>()} {
  own_->routing.loopback = network_->link_count();
}

}  // namespace smpisim
