// The requests that a replayed rank has not waited for yet, oldest first, found by name in constant time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "smpisim/p2p/request.hpp"
#include "smpisim/replay/format/request_name.hpp"

namespace smpisim::detail::ti {

class OpenRequests {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  [[nodiscard]] std::size_t size() const { return size_; }

  void add(RequestName name, Request request) {
    if (entries_.size() > 2 * size_ + longest_scan) compact();
    entries_.push_back({name});
    requests_.push_back(std::move(request));
    ++size_;
    if (index_) link(static_cast<std::uint32_t>(entries_.size() - 1));
  }

  /// The position of the oldest request of that name, valid until the next change; or `none`.
  std::uint32_t find(RequestName name) {
    if (!index_) {
      const std::size_t end = std::min(entries_.size(), first_ + longest_scan);
      for (std::size_t at = first_; at < end; ++at) {
        if (entries_[at].name == name) return static_cast<std::uint32_t>(at);
      }
      if (end == entries_.size()) return none;
      build_index();
    }
    const auto found = index_->find(name);
    if (found == index_->end()) return none;
    Chain& chain = found->second;
    while (chain.oldest != none && entries_[chain.oldest].name == removed) chain.oldest = entries_[chain.oldest].next;
    return chain.oldest;
  }

  Request& operator[](std::uint32_t position) { return requests_[position]; }

  Request take(std::uint32_t position) {
    Request request = std::move(requests_[position]);
    entries_[position].name = removed;
    while (first_ < entries_.size() && entries_[first_].name == removed) ++first_;
    if (--size_ == 0) clear();
    return request;
  }

  /// With null ones among them.
  std::span<Request> all() { return std::span{requests_}.subspan(first_); }

  /// Replaces the contents of `taken`, none of which may be active.
  void take_all(std::vector<Request>& taken) {
    taken.swap(requests_);
    clear();
  }

  /// Forgets those that a call on `all()` has completed.
  void drop_completed() {
    for (auto at = static_cast<std::uint32_t>(first_); at < entries_.size(); ++at) {
      if (entries_[at].name != removed && !requests_[at].is_active()) take(at).detach();
    }
  }

 private:
  static constexpr std::size_t longest_scan = 32;
  static constexpr RequestName removed{INT_MIN, 2, 0};

  struct Entry {
    RequestName name;
    std::uint32_t next = none;  ///< of the same name, once there is an index
  };

  struct Chain {
    std::uint32_t oldest = none;
    std::uint32_t newest = none;
  };

  struct Hash {
    std::size_t operator()(const RequestName& name) const noexcept {
      constexpr std::size_t odd = 0x9e3779b97f4a7c15;
      return (static_cast<std::size_t>(name.source) * odd + static_cast<std::size_t>(name.destination)) * odd +
             static_cast<std::size_t>(name.tag);
    }
  };

  void clear() {
    entries_.clear();
    requests_.clear();
    index_.reset();
    first_ = size_ = 0;
  }

  void link(std::uint32_t position) {
    Chain& chain = (*index_)[entries_[position].name];
    (chain.oldest == none ? chain.oldest : entries_[chain.newest].next) = position;
    chain.newest = position;
  }

  [[gnu::noinline]] void build_index() {
    index_ = std::make_unique<std::unordered_map<RequestName, Chain, Hash>>(size_);
    for (std::size_t at = first_; at < entries_.size(); ++at) {
      if (entries_[at].name != removed) link(static_cast<std::uint32_t>(at));
    }
  }

  [[gnu::noinline]] void compact() {
    std::size_t kept = 0;
    for (std::size_t at = first_; at < entries_.size(); ++at) {
      if (entries_[at].name == removed) continue;
      entries_[kept] = {entries_[at].name};
      requests_[kept++] = std::move(requests_[at]);
    }
    entries_.resize(kept);
    requests_.resize(kept);
    index_.reset();
    first_ = 0;
  }

  std::vector<Entry> entries_;
  std::vector<Request> requests_;
  std::unique_ptr<std::unordered_map<RequestName, Chain, Hash>> index_;  // only once a scan has been too long
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace smpisim::detail::ti
