// Messages and requests as observers see them: copies of the simulation's own records, which nothing reads back.
#pragma once

#include <cstddef>
#include <cstdint>

#include "smpisim/call/context.hpp"
#include "smpisim/data/envelope.hpp"
#include "smpisim/flow/actor.hpp"
#include "smpisim/flow/transfer_path.hpp"

namespace smpisim {

/// One message, from when its send or its receive is posted until `on_message_end`. Its address stays the same.
struct MessageInfo {
  std::uint64_t id = 0;    ///< from 1, and never used again
  std::uint32_t slot = 0;  ///< from 1, and used again once the message has ended: an index for an observer's array
  Envelope envelope{};     ///< the receive's pattern until there is a send
  const Context* context = nullptr;
  const Actor* sender = nullptr;  ///< null until the send is posted
  const Actor* destination = nullptr;
  std::size_t bytes = 0;
  std::size_t room = 0;         ///< the bytes that the receive can take, once it is posted
  double receive_overhead = 0;  ///< the seconds that completing the receive costs, once it is matched
  SendMode mode = SendMode::standard;
  bool is_detached = false;  ///< the send is complete as soon as it is posted
  bool is_one_sided = false;
  bool is_matched = false;
  bool is_cancelled = false;
  TransferPath path;  ///< from `on_transfer_begin` on, if any observer has an interest in routes
};

using Transfer = const MessageInfo;

/// What a request stands for, or a send or a receive inside a blocking call.
struct RequestInfo {
  enum class Kind : std::uint8_t { none, send, receive, background };

  Kind kind = Kind::none;
  std::uintptr_t id = 0;  ///< tells it from all others that are under way
  const Actor* owner = nullptr;
  Transfer* transfer = nullptr;  ///< null for proc_null, and for a background task other than a sendrecv
  std::uint32_t task_slot = 0;   ///< of a background task, as MessageInfo::slot
  bool is_done = false;
  bool is_internal = false;  ///< made by a collective or a window, not by the program
};

/// The arguments of a persistent request.
struct PersistentInfo {
  const Context* context;
  int peer;
  int tag;
  std::size_t bytes;
  SendMode mode;
  bool is_send;
};

}  // namespace smpisim
