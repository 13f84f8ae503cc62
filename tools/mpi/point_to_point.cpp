// Sends, receives and probes.
#include "tools/mpi/buffers.hpp"
#include "tools/mpi/rank_state.hpp"
#include "tools/mpi/requests.hpp"

namespace smpisim::bindings {
namespace {

template <SendMode mode>
[[gnu::always_inline]] inline Buffer outgoing(const void* buf, int count, MPI_Datatype datatype, int dest) {
  const Buffer data = buffer(buf, count, datatype);
  if constexpr (mode == SendMode::buffered) require_attached_buffer(data.bytes(), dest);
  return data;
}

}  // namespace

void require_attached_buffer(std::size_t bytes, int destination) {
  const int room = rank_state().attached_bytes;
  if (destination == proc_null || std::cmp_less_equal(bytes, std::max(room, 0))) return;
  if (room < 0) fail(MPI_ERR_BUFFER, "a buffered send needs MPI_Buffer_attach first");
  fail(MPI_ERR_BUFFER, "a message of ", bytes, " bytes does not fit in the attached buffer of ", room);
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

SMPISIM_DEFINE(MPI_Probe)(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  return call(comm, [&](Location here) { report_status(block_on(comm_of(comm).probe(source, tag, here)), status); });
}

SMPISIM_DEFINE(MPI_Iprobe)(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  return call(comm, [&](Location here) {
    const std::optional<Status> found = block_on(comm_of(comm).iprobe(source, tag, here));
    at(flag, "flag") = found.has_value();
    if (found) report_status(*found, status);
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
