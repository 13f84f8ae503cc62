// The observers' copy of each message that is under way.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "smpisim/base/slots.hpp"
#include "smpisim/call/transfer.hpp"
#include "smpisim/p2p/message_state.hpp"

namespace smpisim::detail {

class MessageRecords {
 public:
  /// As of its last update.
  MessageInfo& of(MessageState& message) {
    const std::uint32_t slot = message.send().observer_slot;
    return slot != 0 ? records_[slot]->info : update(message);
  }

  MessageInfo& update(MessageState& message) {
    std::uint32_t& slot = message.send().observer_slot;
    if (slot == 0) slot = add();
    MessageInfo& info = records_[slot]->info;
    info.envelope = message.envelope;
    info.context = message.context;
    info.sender = message.send().owner != nullptr ? &message.send().owner->actor() : nullptr;
    info.destination = &message.destination->actor();
    info.bytes = message.bytes;
    info.room = message.room;
    info.receive_overhead = message.receive().overhead;
    info.mode = message.mode;
    info.is_detached = message.is_detached;
    info.is_one_sided = message.is_one_sided;
    info.is_matched = message.is_matched;
    info.is_cancelled = message.is_cancelled;
    return info;
  }

  /// `path` is the network's, which the next transfer overwrites.
  void keep_path(MessageState& message, const TransferPath& path) {
    Record& record = *records_[of(message).slot];
    record.hops.assign(path.route.begin(), path.route.end());
    record.hops.insert(record.hops.end(), path.return_route.begin(), path.return_route.end());
    const std::span<const Hop> hops = record.hops;
    record.info.path = {path.terms, hops.first(path.route.size()), hops.subspan(path.route.size())};
  }

  void free(const MessageState& message) { slots_.free(message.send().observer_slot); }

 private:
  struct Record {
    MessageInfo info;
    std::vector<Hop> hops;
  };

  std::uint32_t add() {
    const std::uint32_t slot = slots_.add();
    if (slot == records_.size()) records_.push_back(std::make_unique<Record>());
    MessageInfo& info = records_[slot]->info;
    info.id = ++made_;
    info.slot = slot;
    info.path = {};
    return slot;
  }

  SlotNumbers slots_;
  std::vector<std::unique_ptr<Record>> records_ = std::vector<std::unique_ptr<Record>>(1);  // they keep their room
  std::uint64_t made_ = 0;
};

}  // namespace smpisim::detail
