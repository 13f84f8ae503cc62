// Makes and frees the communicators that a program creates.
//
// A freed Context gives up its memory once nothing under way refers to it. Its shell is used again under a new id, so a
// stale handle is told apart and never dangles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "smpisim/p2p/message_layer.hpp"

namespace smpisim::detail {

class Contexts {
 public:
  Context& make(std::uint32_t id, const Group& group, const Group& peers) {
    sweep();
    if (spare_.empty()) spare_.push_back(all_.emplace_back(std::make_unique<Context>(no_id, Group{}, Group{})).get());
    Context& context = *spare_.back();
    spare_.pop_back();
    context = Context{id, group, peers};
    context.attachments.get<Released>().is_allowed = true;
    return context;
  }

  Context& make(MessageLayer& layer, const Group& group) { return make(layer.new_context_id(), group, group); }

  /// One side of an inter-communicator. Both sides take the same `id`.
  Context& make_side(MessageLayer& layer, std::uint32_t id, const Group& group, const Group& remote) {
    Context& side = make(id, group, remote);
    side.local = &make(layer, group);
    return side;
  }

  Context& self_of(const Endpoint& rank) {
    selves_.resize(rank.message_layer().endpoint_count());
    Context*& self = selves_[rank.id()];
    if (self == nullptr) self = &rank.message_layer().add_context(Group{rank.id(), 1});
    return *self;
  }

  /// World and self communicators cannot.
  static bool can_be_freed(Context& context) { return context.attachments.get<Released>().is_allowed; }

  /// Ends one member's use. Returns false if it had ended it before.
  bool release(Context& context, int rank) {
    auto& released = context.attachments.get<Released>();
    released.by_rank.resize(static_cast<std::size_t>(context.group.size()));
    if (std::exchange(released.by_rank[static_cast<std::size_t>(rank)], 1) != 0) return false;
    if (++released.count < context.group.size()) return true;
    sweep();  // first, since observers are yet to hear that this call has ended
    retired_.push_back(&context);
    return true;
  }

  /// Those made and not yet reclaimed.
  [[nodiscard]] std::size_t in_use() const { return all_.size() - spare_.size(); }

 private:
  static constexpr std::uint32_t no_id = UINT32_MAX;

  struct Released {
    std::vector<char> by_rank;
    int count = 0;
    bool is_allowed = false;
  };

  /// Amortised O(1): those still held are looked at again only after as many calls.
  void sweep() {
    if (++calls_since_sweep_ < held_) return;
    calls_since_sweep_ = held_ = 0;
    for (Context* context : retired_) {
      if (context->holds != 0 || (context->local != nullptr && context->local->holds != 0)) {
        retired_[held_++] = context;
        continue;
      }
      if (context->local != nullptr) reclaim(*context->local);
      reclaim(*context);
    }
    retired_.resize(held_);
  }

  void reclaim(Context& context) {
    context = Context{no_id, {}, {}};
    spare_.push_back(&context);
  }

  std::vector<std::unique_ptr<Context>> all_;
  std::vector<Context*> spare_;
  std::vector<Context*> retired_;
  std::vector<Context*> selves_;
  std::size_t held_ = 0;
  std::size_t calls_since_sweep_ = 0;
};

inline Contexts& contexts_of(const Endpoint& rank) { return rank.message_layer().shared<Contexts>(); }

}  // namespace smpisim::detail
