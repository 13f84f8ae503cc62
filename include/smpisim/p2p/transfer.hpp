// The record of one message, made by whichever of its send and its receive is posted first, and those who watch them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "smpisim/data/buffer.hpp"
#include "smpisim/kernel/waiter.hpp"
#include "smpisim/p2p/endpoint.hpp"
#include "smpisim/p2p/envelope.hpp"

namespace smpisim {

/// What a Request holds.
struct Pending : Operation {
  enum class Kind : std::uint8_t { send, receive, background, persistent };

  Kind kind;
  bool is_internal = false;    ///< made by a collective or a window, not by the program
  bool was_seen_done = false;  ///< by a test of several requests that then failed as a whole
  std::uint32_t serial = 0;    ///< free for observers: the simulation never reads it
  Endpoint* owner = nullptr;   ///< null until it is posted
};

struct SendSide : Pending {};
struct ReceiveSide : Pending {};

struct Transfer : SendSide, ReceiveSide, Callback {
  Transfer() {
    SendSide::kind = Kind::send;
    ReceiveSide::kind = Kind::receive;
  }

  static Transfer& of(Pending& side) {
    return side.kind == Kind::send ? static_cast<Transfer&>(static_cast<SendSide&>(side))
                                   : static_cast<Transfer&>(static_cast<ReceiveSide&>(side));
  }
  static const Transfer& of(const Pending& side) { return of(const_cast<Pending&>(side)); }

  SendSide& send() { return *this; }
  ReceiveSide& receive() { return *this; }
  [[nodiscard]] const SendSide& send() const { return *this; }
  [[nodiscard]] const ReceiveSide& receive() const { return *this; }

  /// Whether `post_one_sided` made it. No collective buffers a send.
  [[nodiscard]] bool is_one_sided() const { return mode == SendMode::buffered && envelope.is_internal(); }

  Buffer buffer;                    ///< of the side that waits for the other
  std::size_t bytes = 0;            ///< of the message, once it is posted
  std::size_t room = 0;             ///< the bytes that the receive can take, once it is posted
  Endpoint* destination = nullptr;  ///< null for a send to or a receive from proc_null
  const Context* context = nullptr;
  Envelope envelope{};  ///< the receive's pattern until there is a message
  SendMode mode = SendMode::standard;
  std::uint8_t holders = 0;  ///< its two requests, and the post office until it is delivered
  bool is_detached : 1 = false;
  bool is_eager : 1 = false;
  bool is_matched : 1 = false;
  bool has_arrived : 1 = false;
  bool is_cancelled : 1 = false;
  bool is_stashed : 1 = false;  ///< `buffer` is the post office's own copy of the payload
  bool is_lost : 1 = false;     ///< the sender's request died before the payload was copied
  bool is_probed : 1 = false;   ///< taken out of matching by a matched probe
};

/// The life of messages, those inside collectives included. A record's address is its identity from the first event
/// until both its requests are released and it has arrived; it is then used again.
class MessageObserver {
 public:
  MessageObserver() = default;
  MessageObserver(const MessageObserver&) = default;
  MessageObserver& operator=(const MessageObserver&) = default;
  virtual ~MessageObserver() = default;

  virtual void on_send_posted(Transfer& /*transfer*/) {}
  virtual void on_receive_posted(Transfer& /*transfer*/, const Envelope& /*pattern*/) {}
  virtual void on_match(Transfer& /*transfer*/) {}
  /// The network still holds this transfer's terms and routes.
  virtual void on_transfer_begin(Transfer& /*transfer*/, const Interconnect& /*network*/) {}
  virtual void on_transfer_end(Transfer& /*transfer*/) {}
  virtual void on_background_begin(Pending& /*task*/) {}
  virtual void on_background_end(Pending& /*task*/) {}
  /// A send, receive or background task was completed by a wait or a test, its fee paid; or let go, if not `done`.
  virtual void on_release(Pending& /*pending*/) {}
};

/// Says where a rank's buffer really is, or that it needs no copying.
class BufferFilter {
 public:
  /// Called just before each copy of a payload, perhaps while another rank is running. Return a phantom to skip it.
  virtual Buffer locate(RankId owner, Buffer buffer) = 0;

  /// Given a message's two located buffers, may itself copy just what needs copying, and then returns true.
  virtual bool copy_in_part(Buffer /*from*/, Buffer /*to*/) { return false; }

 protected:
  ~BufferFilter() = default;
};

}  // namespace smpisim
