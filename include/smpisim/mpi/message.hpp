// Matched probes: a probe that takes its message out of matching, so that no other receive can get it.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "smpisim/mpi/point_to_point.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType mprobe{"mprobe", CallFamily::probe};
inline constexpr CallType improbe{"improbe", CallFamily::probe};
/// For these two, CallInfo has the source and the tag of the message.
inline constexpr CallType mrecv{"mrecv", CallFamily::point_to_point};
inline constexpr CallType imrecv{"imrecv", CallFamily::point_to_point};
}  // namespace calls

/// What a matched probe found. Move-only, and received once; the transfer starts then, as with any receive.
class [[nodiscard("a probed message must be received")]] Message {
 public:
  Message() = default;
  /// `transfer` is null for proc_null.
  Message(const Port& port, Transfer* transfer) : port_{port}, transfer_{transfer} {}
  Message(Message&& other) noexcept : port_{std::exchange(other.port_, {})}, transfer_{other.transfer_} {}
  Message& operator=(Message other) noexcept {
    std::swap(port_, other.port_);
    std::swap(transfer_, other.transfer_);
    return *this;
  }
  ~Message() = default;

  [[nodiscard]] bool is_null() const { return port_.self == nullptr; }

  [[nodiscard]] Status status() const {
    if (is_null()) throw_usage_error(Misuse::request, "the message is null, or was received before");
    return transfer_ == nullptr ? Status{.source = proc_null} : detail::status_of_message(*transfer_);
  }

  Task<Status> recv(Buffer data, Location where = Location::current()) {
    return receive<Status>(calls::mrecv, data, where);
  }
  Task<Request> irecv(Borrowed<Buffer> data, Location where = Location::current()) {
    return receive<Request>(calls::imrecv, data, where);
  }

 private:
  template <class Result>
  Task<Result> receive(const CallType& type, Buffer data, Location where) {
    const Status found = status();
    const Port port = std::exchange(port_, {});
    const CallInfo info{&type, where, port.context, found.source, found.tag, data.bytes()};
    return static_cast<Caller&>(*port.self).call(info, take<Result>(port, transfer_, data));
  }

  template <class Result>
  static Task<Result> take(Port port, Transfer* transfer, Buffer data) {
    PostOffice& post = port.self->post_office();
    Request request{transfer != nullptr ? post.receive_message(*transfer, data, transfer->envelope)
                                        : post.post_receive(port, data, proc_null, any_tag)};
    if constexpr (std::is_same_v<Result, Request>) {
      co_return request;
    } else {
      co_return co_await p2p::wait<Status>(request);
    }
  }

  Port port_;
  Transfer* transfer_ = nullptr;
};

namespace detail {

/// `Result` is Message for a probe that blocks, and an optional one otherwise.
template <class Result>
Task<Result> matched_probe(Port port, int source, int tag) {
  if (source == proc_null) co_return Message{port, nullptr};
  const Transfer* found = co_await find_message(port, source, tag, std::is_same_v<Result, Message>, true);
  if (found == nullptr) co_return Result{};
  co_return Message{port, const_cast<Transfer*>(found)};
}

}  // namespace detail
}  // namespace smpisim
