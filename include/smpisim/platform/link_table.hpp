// All the links of a platform made of zones: those declared one by one, and whole clusters, in one range of ids.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/names.hpp"
#include "smpisim/platform/profile.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim {

enum class LinkSharing {
  shared,       ///< all flows divide the bandwidth
  fatpipe,      ///< each flow gets all of it
  split_duplex  ///< two shared links, NAME_UP and NAME_DOWN
};

enum class Direction { none, up, down };

struct Link {
  std::string name{};
  double bandwidth = 0;
  double latency = 0;
  LinkSharing sharing = LinkSharing::shared;
  std::shared_ptr<const Profile> bandwidth_profile{};
  std::shared_ptr<const Profile> latency_profile{};
};

/// A link as a route uses it. The two hops differ for a split-duplex link.
struct Crossing {
  Hop there;
  Hop back;
};

namespace detail {

class LinkTable {
 public:
  static constexpr std::size_t max_declared = std::size_t{1} << 22;

  void add(const Link& link) {
    require_positive(link.bandwidth, "a link's bandwidth");
    require_not_negative(link.latency, "a link's latency");
    if (declared_.size() >= max_declared) {
      throw_input_error("a platform holds at most ", max_declared, " links outside its clusters");
    }
    const LinkSpec spec{link.bandwidth, link.latency, link.sharing == LinkSharing::fatpipe,
                        keep(link.bandwidth_profile), keep(link.latency_profile)};
    const bool duplex = link.sharing == LinkSharing::split_duplex;
    const LinkId id = size();
    claim(link.name, {id, duplex});
    if (duplex) {
      claim(link.name + "_UP", {id, false});
      claim(link.name + "_DOWN", {id + 1, false});
    }
    declared_.push_back({id, duplex ? link.name + "_UP" : link.name, spec});
    if (duplex) declared_.push_back({id + 1, link.name + "_DOWN", spec});
    offsets_.links += duplex ? 2 : 1;
  }

  /// The cluster must have been built with offsets().
  void add(std::shared_ptr<const ClusterNetwork> cluster) {
    cluster->advance(offsets_);
    clusters_.push_back(std::move(cluster));
  }

  [[nodiscard]] const ClusterOffsets& offsets() const { return offsets_; }
  [[nodiscard]] LinkId size() const { return offsets_.links; }

  [[nodiscard]] std::string name(LinkId id) const {
    const std::size_t index = declared_index(id);
    return index < declared_.size() ? declared_[index].name : cluster_of(id).link_name(id);
  }

  [[nodiscard]] const LinkSpec& spec(LinkId id) const {
    const std::size_t index = declared_index(id);
    return index < declared_.size() ? declared_[index].spec : cluster_of(id).link_spec(id);
  }

  Crossing crossing(std::string_view name, Direction direction) {
    const Entry entry = find(name);
    if (entry.duplex && direction == Direction::none) {
      throw_input_error("link '", name, "' is SPLITDUPLEX, so it needs a direction, UP or DOWN");
    }
    if (!entry.duplex && direction != Direction::none) {
      throw_input_error("link '", name, "' is not SPLITDUPLEX, so it takes no direction");
    }
    const LinkId there = entry.id + (direction == Direction::down ? 1 : 0);
    const LinkId back = entry.id + (direction == Direction::up ? 1 : 0);
    return {{there, &spec(there)}, {back, &spec(back)}};
  }

  /// The name of a split-duplex link stands for both its halves.
  void set_profile(std::string_view name, const Profile* LinkSpec::* slot,
                   const std::shared_ptr<const Profile>& profile) {
    const Entry entry = find(name);
    const std::size_t index = declared_index(entry.id);
    if (index == declared_.size()) {
      throw_input_error("link '", name, "' is part of a cluster, whose links cannot have profiles of their own");
    }
    declared_[index].spec.*slot = keep(profile);
    if (entry.duplex) declared_[index + 1].spec.*slot = profile.get();
  }

  /// Only building needs the names.
  void drop_index() { by_name_.clear(); }

 private:
  struct Declared {
    LinkId id;
    std::string name;
    LinkSpec spec;
  };
  struct Entry {
    LinkId id;
    bool duplex;
  };

  const Profile* keep(const std::shared_ptr<const Profile>& profile) {
    if (profile) profiles_.push_back(profile);
    return profile.get();
  }

  void claim(const std::string& name, const Entry& entry) {
    check_name(name);
    if (!by_name_.emplace(name, entry).second) throw_input_error("there is already a link named '", name, "'");
  }

  Entry find(std::string_view name) {
    auto found = by_name_.find(name);
    if (found == by_name_.end()) {
      index_clusters();
      found = by_name_.find(name);
    }
    if (found != by_name_.end()) return found->second;
    std::vector<std::string_view> names;
    for (const auto& entry : by_name_) names.emplace_back(entry.first);
    throw_input_error("no link named '", name.substr(0, 80), "' has been declared so far", suggestion(name, names));
  }

  /// Routes seldom name a cluster's own links, so they are listed only then. Of a huge cluster only the last is,
  /// which is its backbone if it has one.
  void index_clusters() {
    constexpr std::size_t most_names = std::size_t{1} << 16;
    for (; indexed_clusters_ < clusters_.size(); ++indexed_clusters_) {
      const ClusterNetwork& cluster = *clusters_[indexed_clusters_];
      const LinkId end = cluster.first_link() + cluster.link_count();
      const bool small = by_name_.size() + cluster.link_count() <= declared_.size() * 2 + most_names;
      for (LinkId id = small ? cluster.first_link() : end - 1; id < end; ++id) {
        const std::string name = cluster.link_name(id);
        by_name_.emplace(name, Entry{id, false});
        if (name.ends_with("_UP")) by_name_.emplace(name.substr(0, name.size() - 3), Entry{id, true});
      }
    }
  }

  /// The number of declared links, if this is not one of them.
  [[nodiscard]] std::size_t declared_index(LinkId id) const {
    const auto found =
        std::partition_point(declared_.begin(), declared_.end(), [&](const Declared& link) { return link.id < id; });
    return found != declared_.end() && found->id == id ? static_cast<std::size_t>(found - declared_.begin())
                                                       : declared_.size();
  }

  [[nodiscard]] const ClusterNetwork& cluster_of(LinkId id) const {
    const auto starts_by_id = [&](const auto& cluster) { return cluster->first_link() <= id; };
    return **(std::partition_point(clusters_.begin(), clusters_.end(), starts_by_id) - 1);
  }

  std::deque<Declared> declared_;  // hops point at its specs
  std::vector<std::shared_ptr<const ClusterNetwork>> clusters_;
  std::vector<std::shared_ptr<const Profile>> profiles_;
  std::map<std::string, Entry, std::less<>> by_name_;
  std::size_t indexed_clusters_ = 0;
  ClusterOffsets offsets_;
};

}  // namespace detail
}  // namespace smpisim
