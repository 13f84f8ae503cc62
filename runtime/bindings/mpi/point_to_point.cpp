// Sends, receives and probes.
#include "runtime/bindings/mpi/buffers.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"
#include "runtime/bindings/mpi/requests.hpp"
#include "runtime/bindings/mpi/spins.hpp"

namespace smpisim::bindings {
namespace {

template <SendMode mode>
[[gnu::always_inline]] inline Buffer outgoing(const void* buf, int count, MPI_Datatype datatype, int dest) {
  const Buffer data = buffer(buf, count, datatype);
  if constexpr (mode == SendMode::buffered) require_attached_buffer(data.bytes(), dest);
  return data;
}

struct SendType : RequestResources {
  explicit SendType(MPI_Datatype datatype) : held{datatype} {}

  Hold held;
};

struct MessageObject : Object {
  using CHandle = MPI_Message;
  static constexpr HandleKind kind = HandleKind::message;

  MessageObject(Message found, MPI_Comm probed) : message{std::move(found)}, comm{probed} {}

  Message message;
  Hold comm;
};

void report_message(Message found, MPI_Comm comm, MPI_Message& message, MPI_Status* status) {
  report_status(found.status(), status);
  message = found.status().source == proc_null ? MPI_MESSAGE_NO_PROC : make<MessageObject>(std::move(found), comm);
}

/// Calls `receive(message, data, comm, here)` for a probed message, and uses up its handle.
template <class Receive>
[[gnu::always_inline]] inline int receive_probed(MPI_Message* handle, void* buf, int count, MPI_Datatype datatype,
                                                 Receive receive, const char* function = __builtin_FUNCTION(),
                                                 const void* caller = __builtin_return_address(0)) {
  runtime::current_process();
  Object** const found = handle == nullptr ? nullptr : objects.find(HandleKind::message, number(*handle));
  const Hold comm = found == nullptr ? Hold{MPI_COMM_WORLD} : static_cast<MessageObject*>(*found)->comm;
  const auto body = [&](Location here) {
    const Buffer data = buffer(buf, count, datatype);
    Message message{detail::port_of(self().world()), nullptr};
    if (at(handle, "message") != MPI_MESSAGE_NO_PROC) {
      message = std::move(object<MessageObject>(*handle, "message").message);
      free_handle(*handle, "message");
    }
    *handle = MPI_MESSAGE_NULL;
    receive(message, data, typed<MPI_Comm>(comm.handle()), here);
  };
  return call(typed<MPI_Comm>(comm.handle()), body, function, caller);
}

}  // namespace

void require_attached_buffer(std::size_t bytes, int destination) {
  const int room = rank_state().attached_bytes;
  if (destination == proc_null) return;
  const std::size_t taken = detail::endpoint_of(self()).message_layer().buffered_bytes(self().id());
  if (std::cmp_less_equal(taken + bytes, std::max(room, 0))) return;
  if (room < 0) fail(MPI_ERR_BUFFER, "a buffered send needs MPI_Buffer_attach first");
  fail(MPI_ERR_BUFFER, "a message of ", bytes, " bytes does not fit in the attached buffer of ", room,
       taken == 0 ? "" : concat(", of which messages that are not yet received take ", taken));
}

#define SMPISIM_DEFINE_SENDS(blocking, immediate, persistent, send, mode)                                              \
  SMPISIM_DEFINE(blocking)(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {      \
    return call(comm, [&](Location here) {                                                                             \
      block_on(comm_of(comm).send(outgoing<mode>(buf, count, datatype, dest), dest, tag, here));                       \
    });                                                                                                                \
  }                                                                                                                    \
  SMPISIM_DEFINE(immediate)(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,       \
                            MPI_Request* request) {                                                                    \
    return call(comm, [&](Location here) {                                                                             \
      issue(request, comm, datatype,                                                                                   \
            comm_of(comm).i##send(outgoing<mode>(buf, count, datatype, dest), dest, tag, here));                       \
    });                                                                                                                \
  }                                                                                                                    \
  SMPISIM_DEFINE(persistent)(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,      \
                             MPI_Request* request) {                                                                   \
    return call(comm, [&](Location here) {                                                                             \
      MPI_Request& out = at(request, "request");                                                                       \
      out = add_request(comm_of(comm).send_init(buffer(buf, count, datatype), dest, tag, mode, here), comm, datatype); \
    });                                                                                                                \
  }

SMPISIM_DEFINE_SENDS(MPI_Send, MPI_Isend, MPI_Send_init, send, SendMode::standard)
SMPISIM_DEFINE_SENDS(MPI_Ssend, MPI_Issend, MPI_Ssend_init, ssend, SendMode::synchronous)
SMPISIM_DEFINE_SENDS(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init, bsend, SendMode::buffered)
SMPISIM_DEFINE_SENDS(MPI_Rsend, MPI_Irsend, MPI_Rsend_init, rsend, SendMode::ready)

SMPISIM_DEFINE(MPI_Recv)(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                         MPI_Status* status) {
  return call(comm, [&](Location here) {
    receive(status, comm_of(comm).recv(buffer(buf, count, datatype), source, tag, here));
  });
}

SMPISIM_DEFINE(MPI_Irecv)(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                          MPI_Request* request) {
  return call(comm, [&](Location here) {
    issue(request, comm, datatype, comm_of(comm).irecv(buffer(buf, count, datatype), source, tag, here));
  });
}

SMPISIM_DEFINE(MPI_Recv_init)(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                              MPI_Request* request) {
  return call(comm, [&](Location here) {
    MPI_Request& out = at(request, "request");
    out = add_request(comm_of(comm).recv_init(buffer(buf, count, datatype), source, tag, here), comm, datatype);
  });
}

SMPISIM_DEFINE(MPI_Sendrecv)(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                             void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                             MPI_Comm comm, MPI_Status* status) {
  return call(comm, [&](Location here) {
    receive(status, comm_of(comm).sendrecv(buffer(sendbuf, sendcount, sendtype, send_names), dest, sendtag,
                                           buffer(recvbuf, recvcount, recvtype, receive_names), source, recvtag, here));
  });
}

SMPISIM_DEFINE(MPI_Sendrecv_replace)(void* buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source,
                                     int recvtag, MPI_Comm comm, MPI_Status* status) {
  return call(comm, [&](Location here) {
    receive(status, comm_of(comm).sendrecv_replace(buffer(buf, count, datatype), dest, sendtag, source, recvtag, here));
  });
}

SMPISIM_DEFINE(MPI_Isendrecv)(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                              void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                              MPI_Comm comm, MPI_Request* request) {
  return call(comm, [&](Location here) {
    issue(request, comm, recvtype,
          comm_of(comm).isendrecv(buffer(sendbuf, sendcount, sendtype, send_names), dest, sendtag,
                                  buffer(recvbuf, recvcount, recvtype, receive_names), source, recvtag, here));
    entry_of(*request).resources = std::make_unique<SendType>(sendtype);
  });
}

SMPISIM_DEFINE(MPI_Probe)(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  return call(comm, [&](Location here) { report_status(block_on(comm_of(comm).probe(source, tag, here)), status); });
}

SMPISIM_DEFINE(MPI_Iprobe)(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  watch_for_spin();
  return call(comm, [&](Location here) {
    const std::optional<Status> found = block_on(comm_of(comm).iprobe(source, tag, here));
    at(flag, "flag") = found.has_value();
    if (found) report_status(*found, status);
  });
}

SMPISIM_DEFINE(MPI_Mprobe)(int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  return call(comm, [&](Location here) {
    MPI_Message& out = at(message, "message");
    report_message(block_on(comm_of(comm).mprobe(source, tag, here)), comm, out, status);
  });
}

SMPISIM_DEFINE(MPI_Improbe)(int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message, MPI_Status* status) {
  watch_for_spin();
  return call(comm, [&](Location here) {
    at(message, "message") = MPI_MESSAGE_NULL;
    at(flag, "flag") = 0;
    std::optional<Message> found = block_on(comm_of(comm).improbe(source, tag, here));
    *flag = found.has_value();
    if (found) report_message(std::move(*found), comm, *message, status);
  });
}

SMPISIM_DEFINE(MPI_Mrecv)(void* buf, int count, MPI_Datatype datatype, MPI_Message* message, MPI_Status* status) {
  return receive_probed(message, buf, count, datatype, [&](Message& probed, Buffer data, MPI_Comm, Location here) {
    receive(status, probed.recv(data, here));
  });
}

SMPISIM_DEFINE(MPI_Imrecv)(void* buf, int count, MPI_Datatype datatype, MPI_Message* message, MPI_Request* request) {
  return receive_probed(message, buf, count, datatype, [&](Message& probed, Buffer data, MPI_Comm comm, Location here) {
    issue(request, comm, datatype, probed.irecv(data, here));
  });
}

SMPISIM_DEFINE(MPI_Buffer_attach)(void* buffer, int size) {
  return call(no_subject, [&] {
    RankState& state = rank_state();
    if (state.attached_bytes >= 0) fail(MPI_ERR_BUFFER, "a buffer is already attached");
    if (non_negative(size, "size") > 0 && buffer == nullptr) fail(MPI_ERR_BUFFER, "buffer is a null pointer");
    state.attached_buffer = buffer;
    state.attached_bytes = size;
  });
}

SMPISIM_DEFINE(MPI_Buffer_detach)(void* buffer_addr, int* size) {
  return call(no_subject, [&] {
    RankState& state = rank_state();
    at(static_cast<void**>(buffer_addr), "buffer_addr") = state.attached_buffer;
    at(size, "size") = std::max(state.attached_bytes, 0);
    state.attached_buffer = nullptr;
    state.attached_bytes = -1;
  });
}

}  // namespace smpisim::bindings
