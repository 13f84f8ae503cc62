// The simulated machine: hosts, links and routes.
// Copies share one immutable description, and all that can change belongs to a copy: give each thread its own.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/linkage.hpp"
#include "smpisim/config/options.hpp"
#include "smpisim/platform/host.hpp"
#include "smpisim/platform/host_table.hpp"
#include "smpisim/platform/network.hpp"
#include "smpisim/platform/profile.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim {

/// Between two ranks of one host, where a platform does not say.
inline constexpr double shared_memory_bandwidth = 40e9;
inline constexpr double shared_memory_latency = 0.2e-6;

namespace detail {

struct PlatformDescription {
  std::shared_ptr<const HostTable> hosts;
  std::shared_ptr<const Network> network;
  std::string summary;
  std::vector<std::string> notes;
  bool lacks_shared_memory = false;  ///< as in SimGrid's files: a host has only the loopback that it is given
};

}  // namespace detail

class Platform {
 public:
  /// See make_platform, PlatformBuilder and load_platform.
  [[gnu::cold]] SMPISIM_INLINE explicit Platform(detail::PlatformDescription description);

  /// A copy has the same settings and loopback, and builds its own extensions afresh.
  [[gnu::cold]] SMPISIM_INLINE Platform(const Platform& other);
  Platform(Platform&&) noexcept = default;
  Platform& operator=(Platform other) noexcept {
    std::swap(description_, other.description_);
    std::swap(hosts_, other.hosts_);
    std::swap(network_, other.network_);
    std::swap(own_, other.own_);
    return *this;
  }
  [[gnu::cold]] SMPISIM_INLINE ~Platform();

  [[nodiscard]] HostId host_count() const { return hosts_->size(); }

  [[nodiscard]] Host host(HostId id) const {
    if (id >= host_count()) throw_input_error("there is no host ", id, ": the platform has ", host_count());
    return {id, hosts_->group_of(id), own_->extensions};
  }

  [[nodiscard]] std::optional<HostId> find_host(std::string_view name) const { return hosts_->find(name); }

  /// The last link is the implicit loopback.
  [[nodiscard]] LinkId link_count() const { return own_->routing.loopback + 1; }

  [[nodiscard]] std::string link_name(LinkId link) const {
    return is_implicit_loopback(link) ? "__loopback__" : network_->link_name(link);
  }

  [[nodiscard]] const LinkSpec& link_spec(LinkId link) const {
    return is_implicit_loopback(link) ? own_->routing.loopback_spec : network_->link_spec(link);
  }

  /// Replaces the contents of `route`. Both ids must be valid. Throws InputError if there is no route.
  void route(HostId from, HostId to, Route& route) const {
    route.clear();
    if (from == to && own_->adds_shared_memory && network_->loops_through_network(from)) {
      return route.append(own_->routing.implicit_loopback());
    }
    network_->route(from, to, route, own_->routing);
  }

  /// Whether two ranks on this host share links with messages to other hosts, for want of a loopback.
  [[nodiscard]] bool loops_through_network(HostId id) const {
    return !own_->adds_shared_memory && network_->loops_through_network(id);
  }

  /// The link by which a host reaches itself where the platform gives it no other way.
  /// A figure that is not given stays as it is.
  void set_loopback(std::optional<double> bandwidth, std::optional<double> latency) {
    LinkSpec& spec = own_->routing.loopback_spec;
    if (bandwidth) detail::require_positive(*bandwidth, "the loopback's bandwidth");
    if (latency) detail::require_not_negative(*latency, "the loopback's latency");
    spec.bandwidth = bandwidth.value_or(spec.bandwidth);
    spec.latency = latency.value_or(spec.latency);
  }

  /// Applies the options of the paths within hosts.
  [[gnu::cold]] SMPISIM_INLINE void set_loopback(const Config& config);

  /// A file's <config>, in the order in which to apply it.
  [[nodiscard]] std::span<const Setting> settings() const { return own_->settings; }

  /// `apply` must understand all the settings so far. A program that names another one compiles no option parser.
  using ApplySettings = void (*)(Config&, std::span<const Setting>);
  [[gnu::cold]] SMPISIM_INLINE void add_setting(Setting setting, ApplySettings apply = smpisim::apply_settings);

  /// Sets the options that the user has not chosen, then checks the whole. Doing it again changes nothing.
  [[gnu::cold]] SMPISIM_INLINE void configure(Config& config) const;

  /// What a user should know about how the platform was understood.
  [[nodiscard]] std::span<const std::string> notes() const { return description_->notes; }

  /// One line.
  [[nodiscard]] const std::string& description() const { return description_->summary; }

  /// This copy's one T, default-constructed on first use. Its address never changes.
  template <class T>
  T& shared_extension() const {
    return own_->extensions.shared.get<T>();
  }

 private:
  struct Own {
    std::vector<Setting> settings;
    ApplySettings apply_settings = nullptr;
    bool adds_shared_memory = false;
    detail::RoutingState routing;
    detail::Extensions extensions;
  };

  [[gnu::cold]] SMPISIM_INLINE explicit Platform(std::shared_ptr<const detail::PlatformDescription> description);

  [[nodiscard]] bool is_implicit_loopback(LinkId link) const {
    if (link >= link_count()) throw_input_error("there is no link ", link, ": the platform has ", link_count());
    return link == own_->routing.loopback;
  }

  std::shared_ptr<const detail::PlatformDescription> description_;
  const detail::HostTable* hosts_;
  const detail::Network* network_;
  std::unique_ptr<Own> own_;  // on the heap, so that hosts and hops survive a move
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/platform/platform.ipp"
#endif
