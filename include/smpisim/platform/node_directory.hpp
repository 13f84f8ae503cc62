// The one name space that hosts, routers and zones share while a platform is built.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/names.hpp"
#include "smpisim/platform/zone.hpp"

namespace smpisim {

/// A fault that shows only once the whole platform is known. `origin` tells which declaration has it.
struct DeclarationError : InputError {
  DeclarationError(const std::string& message, std::size_t declaration) : InputError{message}, origin{declaration} {}
  std::size_t origin;
};

namespace detail {

/// Hosts are looked up in the tree's own table; this lists the routers and zones.
class NodeDirectory {
 public:
  void add(const std::string& name, Node node) { others_.emplace(name, node); }

  [[nodiscard]] std::optional<Node> find(const ZoneTree& tree, std::string_view name) const {
    if (const auto other = others_.find(name); other != others_.end()) return other->second;
    const std::optional<HostId> host = tree.hosts->find(name);
    return host ? std::optional{tree.node_of(*host)} : std::nullopt;
  }

  [[nodiscard]] Node get(const ZoneTree& tree, std::string_view name) const {
    if (const std::optional<Node> node = find(tree, name)) return *node;
    std::vector<std::string_view> names;
    for (const auto& entry : others_) names.emplace_back(entry.first);
    for (const HostGroup& group : tree.hosts->groups()) {
      if (!group.numbered()) names.emplace_back(group.prefix);
    }
    throw_input_error("no host, router or zone named '", name.substr(0, 80), "' has been declared so far",
                      suggestion(name, names));
  }

  void require_unused(const ZoneTree& tree, std::string_view name) const {
    check_name(name);
    if (const std::optional<Node> node = find(tree, name)) {
      throw_input_error("there is already a ", kind_name(tree.kind(*node)), " named '", name, "', in ",
                        tree.title(node->zone));
    }
  }

  /// A cluster's names are never listed, so this looks for those that something else has too.
  void check_clusters(const ZoneTree& tree) const {
    for (const auto& entry : others_) check_against_clusters(tree, entry.first);
    std::multimap<std::string_view, const HostGroup*> by_prefix;
    for (const HostGroup& group : tree.hosts->groups()) {
      if (group.numbered()) {
        by_prefix.emplace(group.prefix, &group);
      } else {
        check_against_clusters(tree, group.prefix);
      }
    }
    std::vector<bool> checked(tree.hosts->groups().size());
    for (auto one = by_prefix.begin(); one != by_prefix.end(); ++one) {
      for (auto other = std::next(one); other != by_prefix.end() && other->first.starts_with(one->first); ++other) {
        if (!may_collide(*one->second, *other->second)) continue;
        const HostGroup& smaller = one->second->size() < other->second->size() ? *one->second : *other->second;
        if (checked[tree.hosts->group_index(smaller.first)]) continue;
        checked[tree.hosts->group_index(smaller.first)] = true;
        for (HostId id = smaller.first; id < smaller.first + smaller.size(); ++id) {
          check_against_clusters(tree, smaller.name(id), id);
        }
      }
    }
  }

 private:
  /// As "n" 10-19 does with "n1" 0-9. The prefix of `other` starts with that of `one`.
  static bool may_collide(const HostGroup& one, const HostGroup& other) {
    if (one.prefix == other.prefix && one.suffix == other.suffix) return false;  // HostTable has compared their ranges
    const bool starts_alike = one.prefix == other.prefix || is_digit(other.prefix[one.prefix.size()]);
    return starts_alike && (one.suffix.ends_with(other.suffix) || other.suffix.ends_with(one.suffix));
  }

  static void check_against_clusters(const ZoneTree& tree, std::string_view name, std::optional<HostId> own = {}) {
    const std::optional<HostId> host = tree.hosts->find_numbered(name, own);
    if (!host) return;
    const Node cluster = tree.zones[tree.node_of(*host).zone].place;
    throw DeclarationError{concat("cluster '", tree.name(cluster), "' has a host '", name,
                                  "', but that name is also used elsewhere in the platform"),
                           tree.zones[cluster.zone].members[cluster.member].origin};
  }

  std::map<std::string, Node, std::less<>> others_;
};

}  // namespace detail
}  // namespace smpisim
