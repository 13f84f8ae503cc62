// The record of one message, made by whichever of its send and its receive is posted first.
#pragma once

#include <cstddef>
#include <cstdint>

#include "smpisim/data/buffer.hpp"
#include "smpisim/data/envelope.hpp"
#include "smpisim/kernel/waiter.hpp"
#include "smpisim/p2p/endpoint.hpp"

namespace smpisim {

/// What a Request holds.
struct Pending : Operation {
  enum class Kind : std::uint8_t { send, receive, background, persistent };

  Kind kind;
  bool is_internal : 1 = false;     ///< made by a collective or a window, not by the program
  bool was_seen_done : 1 = false;   ///< by a test of several requests that then failed as a whole
  std::uint32_t observer_slot = 0;  ///< the listener's own, on a send side or a background task
  Endpoint* owner = nullptr;        ///< null until it is posted
};

struct SendSide : Pending {};
struct ReceiveSide : Pending {};

struct MessageState : SendSide, ReceiveSide, Callback {
  MessageState() {
    SendSide::kind = Kind::send;
    ReceiveSide::kind = Kind::receive;
  }

  static MessageState& of(Pending& side) {
    return side.kind == Kind::send ? static_cast<MessageState&>(static_cast<SendSide&>(side))
                                   : static_cast<MessageState&>(static_cast<ReceiveSide&>(side));
  }
  static const MessageState& of(const Pending& side) { return of(const_cast<Pending&>(side)); }

  SendSide& send() { return *this; }
  ReceiveSide& receive() { return *this; }
  [[nodiscard]] const SendSide& send() const { return *this; }
  [[nodiscard]] const ReceiveSide& receive() const { return *this; }

  Buffer buffer;                    ///< of the side that waits for the other
  std::size_t bytes = 0;            ///< of the message, once it is posted
  std::size_t room = 0;             ///< the bytes that the receive can take, once it is posted
  Endpoint* destination = nullptr;  ///< null for a send to or a receive from proc_null
  Context* context = nullptr;
  Envelope envelope{};  ///< the receive's pattern until there is a message
  SendMode mode = SendMode::standard;
  std::uint8_t holders = 0;  ///< its two requests, and the message layer until it is delivered
  bool is_detached : 1 = false;
  bool is_eager : 1 = false;
  bool is_matched : 1 = false;
  bool has_left : 1 = false;
  bool has_arrived : 1 = false;
  bool is_cancelled : 1 = false;
  bool is_stashed : 1 = false;    ///< `buffer` is the message layer's own copy of the payload
  bool is_lost : 1 = false;       ///< the sender's request died before the payload was copied
  bool is_probed : 1 = false;     ///< taken out of matching by a matched probe
  bool is_one_sided : 1 = false;  ///< it is a OneSidedMessage
};

struct OneSidedMessage : MessageState {
  Callback* on_arrival = nullptr;  ///< fires just before the receive is done
};

struct RequestInfo;

/// How the message layer reports to the simulation's observers, whose events these are.
class MessageListener {
 public:
  virtual void on_send_posted(MessageState& message) = 0;
  virtual void on_receive_posted(MessageState& message, const Envelope& pattern) = 0;
  virtual void on_match(MessageState& message) = 0;
  virtual void on_cancel(MessageState& message) = 0;
  virtual void on_transfer_begin(MessageState& message) = 0;
  virtual void on_transfer_end(MessageState& message) = 0;
  virtual void on_message_end(MessageState& message) = 0;
  virtual void on_background_begin(Pending& task) = 0;
  virtual void on_background_end(Pending& task) = 0;
  virtual void on_release(Pending& pending) = 0;
  virtual RequestInfo info_of(Pending& pending) = 0;

 protected:
  ~MessageListener() = default;
};

/// Is told of whatever may make a rank's next poll succeed.
class NewsListener {
 public:
  /// One of its operations is done, or a message that no receive awaits has been posted to it.
  virtual void on_news(RankId rank, bool is_new_message) = 0;

 protected:
  ~NewsListener() = default;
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
