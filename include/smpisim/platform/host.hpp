// A handle on one host of a platform: its figures, its properties and the objects that users attach to it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "smpisim/base/error.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/platform/extensions.hpp"
#include "smpisim/platform/host_table.hpp"

namespace smpisim {

namespace detail {

struct Extensions {
  Attachments shared;  // first, so that it outlives the hosts' objects, which may point into it
  Attachments of_hosts;
};

}  // namespace detail

/// Valid until the Platform that gave it is destroyed or assigned to; moving that Platform keeps it valid.
class Host {
 public:
  /// A placeholder to assign to.
  Host() = default;
  Host(HostId id, const detail::HostGroup& group, detail::Extensions& extensions)
      : group_{&group}, extensions_{&extensions}, id_{id} {}

  [[nodiscard]] HostId id() const { return id_; }
  [[nodiscard]] std::string name() const { return group_->name(id_); }

  /// Flop/s of one core, in the initial pstate.
  [[nodiscard]] double speed() const { return group_->speed; }
  [[nodiscard]] double speed(int pstate) const {
    if (pstate < 0 || pstate >= pstate_count()) {
      throw_usage_error(Misuse::argument, "host ", name(), " has pstates 0 to ", pstate_count() - 1, ", not ", pstate);
    }
    return group_->spec.speeds[static_cast<std::size_t>(pstate)];
  }
  [[nodiscard]] int pstate_count() const { return static_cast<int>(group_->spec.speeds.size()); }
  [[nodiscard]] int initial_pstate() const { return group_->spec.pstate; }
  [[nodiscard]] int cores() const { return group_->spec.cores; }

  /// The share of its speed that the host delivers over time; null when that is always 1.
  [[nodiscard]] const Profile* speed_profile() const { return group_->spec.speed_profile.get(); }

  /// The hosts of a cluster share one list, and so one address.
  [[nodiscard]] std::span<const Property> properties() const { return group_->spec.properties; }

  [[nodiscard]] std::optional<std::string_view> property(std::string_view key) const {
    for (const Property& entry : properties()) {
      if (entry.key == key) return entry.value;
    }
    return std::nullopt;
  }

  /// Throws InputError if the property is there but is not a number.
  [[nodiscard]] double property(std::string_view key, double fallback) const {
    const std::optional<std::string_view> text = property(key);
    try {
      return text ? parse_number(*text) : fallback;
    } catch (const InputError& error) {
      throw_input_error("property '", key, "' of host ", name(), ": ", error.what());
    }
  }

  /// This host's T, built from `const Host&` on first use. Its address never changes.
  template <class T>
  T& extension() const {
    return extensions_->of_hosts.get<detail::HostPages<T>>().get(id_, *this);
  }

  /// The same object as Platform::shared_extension<T>().
  template <class T>
  T& shared_extension() const {
    return extensions_->shared.get<T>();
  }

  bool operator==(const Host&) const = default;

 private:
  const detail::HostGroup* group_ = nullptr;
  detail::Extensions* extensions_ = nullptr;
  HostId id_ = 0;
};

}  // namespace smpisim
