// The point-to-point calls of Comm. docs/model.md gives what each costs in simulated time.
//
// All return tasks, which do nothing until they are awaited. The buffer of a blocking call must live until its await
// ends, and that of any other until its request is completed. A bad argument or a truncated message throws UsageError.
#pragma once

#include <optional>

#include "smpisim/data/buffer.hpp"
#include "smpisim/data/scratch.hpp"
#include "smpisim/mpi/comm_base.hpp"
#include "smpisim/mpi/polling.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType send{"send", CallFamily::point_to_point};
inline constexpr CallType ssend{"ssend", CallFamily::point_to_point};
inline constexpr CallType bsend{"bsend", CallFamily::point_to_point};
inline constexpr CallType rsend{"rsend", CallFamily::point_to_point};
inline constexpr CallType isend{"isend", CallFamily::point_to_point};
inline constexpr CallType issend{"issend", CallFamily::point_to_point};
inline constexpr CallType ibsend{"ibsend", CallFamily::point_to_point};
inline constexpr CallType irsend{"irsend", CallFamily::point_to_point};
inline constexpr CallType recv{"recv", CallFamily::point_to_point};
inline constexpr CallType irecv{"irecv", CallFamily::point_to_point};
inline constexpr CallType send_init{"send_init", CallFamily::point_to_point};
inline constexpr CallType recv_init{"recv_init", CallFamily::point_to_point};
/// For these two, CallInfo describes the send, and its details are a ReceiveHalf.
inline constexpr CallType sendrecv{"sendrecv", CallFamily::point_to_point};
inline constexpr CallType sendrecv_replace{"sendrecv_replace", CallFamily::point_to_point};
inline constexpr CallType probe{"probe", CallFamily::probe};
inline constexpr CallType iprobe{"iprobe", CallFamily::probe};
}  // namespace calls

struct ReceiveHalf {
  int source;
  int tag;
  std::size_t bytes;
};

class PointToPoint : public CommBase {
 public:
  using CommBase::CommBase;

  /// Returns at once below the detached threshold, and otherwise when the message has arrived.
  Task<> send(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const {
    return send_as(calls::send, SendMode::standard, data, destination, tag, where);
  }
  /// Returns when the message has arrived, whatever its size.
  Task<> ssend(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const {
    return send_as(calls::ssend, SendMode::synchronous, data, destination, tag, where);
  }
  /// Returns at once, whatever its size. It needs no attached buffer.
  Task<> bsend(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const {
    return send_as(calls::bsend, SendMode::buffered, data, destination, tag, where);
  }
  /// Costs what a standard send costs.
  Task<> rsend(ConstBuffer data, int destination, int tag = 0, Location where = Location::current()) const {
    return send_as(calls::rsend, SendMode::ready, data, destination, tag, where);
  }

  using Outgoing = Borrowed<ConstBuffer>;

  Task<Request> isend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const {
    return isend_as(calls::isend, SendMode::standard, data, destination, tag, where);
  }
  Task<Request> issend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const {
    return isend_as(calls::issend, SendMode::synchronous, data, destination, tag, where);
  }
  Task<Request> ibsend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const {
    return isend_as(calls::ibsend, SendMode::buffered, data, destination, tag, where);
  }
  Task<Request> irsend(Outgoing data, int destination, int tag = 0, Location where = Location::current()) const {
    return isend_as(calls::irsend, SendMode::ready, data, destination, tag, where);
  }

  Task<Status> recv(Buffer data, int source, int tag = 0, Location where = Location::current()) const {
    const CallInfo info = checked_receive(calls::recv, data.bytes(), source, tag, where);
    return caller().call(info, p2p::recv<Status>(port(), data, source, tag));
  }

  Task<Request> irecv(Borrowed<Buffer> data, int source, int tag = 0, Location where = Location::current()) const {
    const CallInfo info = checked_receive(calls::irecv, data.bytes(), source, tag, where);
    return caller().call(info, post_receive(port(), data, source, tag));
  }

  Task<Status> sendrecv(ConstBuffer out, int destination, int send_tag, Buffer in, int source, int receive_tag,
                        Location where = Location::current()) const {
    checked_receive(calls::sendrecv, in.bytes(), source, receive_tag, where);
    const CallInfo info = checked_send(calls::sendrecv, out.bytes(), destination, send_tag, where);
    return caller().call(info, p2p::sendrecv<Status>(port(), out, destination, send_tag, in, source, receive_tag),
                         ReceiveHalf{source, receive_tag, in.bytes()});
  }

  /// With both tags 0.
  Task<Status> sendrecv(ConstBuffer out, int destination, Buffer in, int source,
                        Location where = Location::current()) const {
    return sendrecv(out, destination, 0, in, source, 0, where);
  }

  Task<Status> sendrecv_replace(Buffer data, int destination, int send_tag, int source, int receive_tag,
                                Location where = Location::current()) const {
    checked_receive(calls::sendrecv_replace, data.bytes(), source, receive_tag, where);
    const CallInfo info = checked_send(calls::sendrecv_replace, data.bytes(), destination, send_tag, where);
    return caller().call(info, replace(port(), data, destination, send_tag, source, receive_tag),
                         ReceiveHalf{source, receive_tag, data.bytes()});
  }

  /// Polls until a matching message has been posted.
  Task<Status> probe(int source, int tag = 0, Location where = Location::current()) const {
    const CallInfo info = checked_receive(calls::probe, 0, source, tag, where);
    return caller().call(info, detail::probe<Status>(port(), source, tag));
  }

  Task<std::optional<Status>> iprobe(int source, int tag = 0, Location where = Location::current()) const {
    const CallInfo info = checked_receive(calls::iprobe, 0, source, tag, where);
    return caller().call(info, detail::probe<std::optional<Status>>(port(), source, tag));
  }

  // Persistent requests take no time to make, so these two are not awaited. Rank::start starts them.

  Request send_init(Outgoing data, int destination, int tag = 0, SendMode mode = SendMode::standard,
                    Location where = Location::current()) const {
    checked_send(calls::send_init, data.bytes(), destination, tag, where);
    return p2p::make_persistent(port(), data.with_data(const_cast<void*>(data.data())), destination, tag, mode, true);
  }

  Request recv_init(Borrowed<Buffer> data, int source, int tag = 0, Location where = Location::current()) const {
    checked_receive(calls::recv_init, data.bytes(), source, tag, where);
    return p2p::make_persistent(port(), data, source, tag, SendMode::standard, false);
  }

 protected:
  CallInfo checked_send(const CallType& type, std::size_t bytes, int destination, int tag, Location where) const {
    const CallInfo info{&type, where, &context(), destination, tag, bytes};
    if (destination != proc_null) require_peer(info, destination, "destination");
    require_tag(info);
    return info;
  }

  CallInfo checked_receive(const CallType& type, std::size_t bytes, int source, int tag, Location where) const {
    const CallInfo info{&type, where, &context(), source, tag, bytes};
    if (source != proc_null && source != any_source) require_peer(info, source, "source");
    if (tag != any_tag) require_tag(info);
    return info;
  }

 private:
  void require_tag(const CallInfo& info) const {
    if (info.tag < 0) [[unlikely]] {
      caller().reject(info, Misuse::tag, "tag ", info.tag, " is negative");
    }
  }

  Task<> send_as(const CallType& type, SendMode mode, ConstBuffer data, int destination, int tag,
                 Location where) const {
    const CallInfo info = checked_send(type, data.bytes(), destination, tag, where);
    return caller().call(info, p2p::send(port(), data, destination, tag, mode));
  }

  Task<Request> isend_as(const CallType& type, SendMode mode, ConstBuffer data, int destination, int tag,
                         Location where) const {
    const CallInfo info = checked_send(type, data.bytes(), destination, tag, where);
    return caller().call(info, p2p::isend(port(), data, destination, tag, mode));
  }

  static Task<Request> post_receive(Port port, Buffer data, int source, int tag) {
    co_return p2p::irecv(port, data, source, tag);
  }

  static Task<Status> replace(Port port, Buffer data, int destination, int send_tag, int source, int receive_tag) {
    const Scratch out{data};
    copy(port.self->post_office().locate(*port.self, data), out);
    co_return co_await p2p::sendrecv<Status>(port, out, destination, send_tag, data, source, receive_tag);
  }
};

}  // namespace smpisim
