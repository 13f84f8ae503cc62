// Numbers the places at which calls are made, so that observers keep their records in plain arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/mpi/world.hpp"

namespace smpisim::detail {

using SiteId = std::uint16_t;

/// One kind of call on one line.
struct Site {
  bool operator==(const Site&) const = default;

  const CallType* type = nullptr;
  Location where{};
};

class SiteTable {
 public:
  /// Each line of a replayed trace is a place of its own. Past this many, new ones are known by their kind alone.
  static constexpr std::size_t most_lines = 30'000;
  static constexpr std::size_t most_sites = 32'768;

  [[nodiscard]] SiteId find(const CallType* type, Location where) {
    const Site site{type, where};
    for (std::size_t at = hash(site);; at = (at + 1) % index_.size()) {
      if (index_[at] == 0) [[unlikely]] {
        return add(site, at);
      }
      const auto id = static_cast<SiteId>(index_[at] - 1);
      if (sites_[id] == site) return id;
    }
  }

  [[nodiscard]] const Site& operator[](SiteId id) const { return sites_[id]; }
  [[nodiscard]] std::size_t size() const { return sites_.size(); }

 private:
  static std::size_t hash(const Site& site) {
    const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(site.where.address()) * 31 +
                                reinterpret_cast<std::uintptr_t>(site.type) + (std::uint64_t{site.where.line()} << 20U);
    return (mixed * 0x9E3779B97F4A7C15U) >> 48U;
  }

  [[gnu::noinline]] SiteId add(const Site& site, std::size_t at) {
    if (sites_.size() >= most_lines && site.where != Location{}) return find(site.type, {});
    if (sites_.size() == most_sites) throw_usage_error(Misuse::other, "too many kinds of call to tell apart");
    sites_.push_back(site);
    index_[at] = static_cast<SiteId>(sites_.size());
    return static_cast<SiteId>(sites_.size() - 1);
  }

  std::vector<Site> sites_;
  std::vector<SiteId> index_ = std::vector<SiteId>(2 * most_sites);  // an id plus one, at most half full
};

/// "halo.c:42", or nothing if the line is not known.
inline std::string line_text(const World& world, Location where) {
  const Location line = world.resolve(where);
  return line.has_line()
             ? std::string{line.file_name(world.config().absolute_paths)} + ':' + std::to_string(line.line())
             : "";
}

}  // namespace smpisim::detail
