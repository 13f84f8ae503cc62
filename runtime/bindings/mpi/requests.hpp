// The table behind MPI_Request. A send or a receive takes one entry and no allocation.
#pragma once

#include <memory>
#include <utility>

#include "runtime/bindings/mpi/communicators.hpp"

namespace smpisim::bindings {

/// What an operation borrows beyond one datatype, such as the counts of a collective. It lives until completion.
struct RequestResources {
  virtual ~RequestResources() = default;
  /// Called once, by the wait or test that completes the request. Returns an error code.
  virtual int on_completion(MPI_Status& /*status*/) { return MPI_SUCCESS; }
};

struct RequestEntry {
  Request request;  ///< null while a wait or a test has taken it out
  Hold subject;     ///< the communicator or window
  Hold datatype;
  std::unique_ptr<RequestResources> resources;
};

inline constinit HandleTable<RequestEntry> requests;

inline RequestEntry& entry_of(MPI_Request request, const char* argument = "request") {
  return requests.checked(HandleKind::request, number(request), argument);
}

[[gnu::always_inline]] inline MPI_Request add_request(Request request, const void* subject, MPI_Datatype datatype) {
  const Handle handle = requests.add(HandleKind::request);
  new (&requests[handle]) RequestEntry{std::move(request), Hold{subject}, Hold{datatype}, nullptr};
  return typed<MPI_Request>(handle);
}

/// Awaits a call that starts an operation, and gives the program its request.
[[gnu::always_inline]] inline void issue(MPI_Request* request, const void* subject, MPI_Datatype datatype,
                                         Task<Request> start) {
  MPI_Request& out = at(request, "request");
  out = add_request(block_on(std::move(start)), subject, datatype);
}

inline void report_status(const Status& status, MPI_Status* out) {
  if (out == MPI_STATUS_IGNORE) return;
  out->MPI_SOURCE = status.source;
  out->MPI_TAG = status.tag;
  out->smpisim_cancelled = status.cancelled ? 1 : 0;
  out->smpisim_bytes = static_cast<MPI_Count>(status.bytes);
}

/// Awaits a blocking receive. The status is set even if the message is truncated.
[[gnu::always_inline]] inline void receive(MPI_Status* status, Task<Status> task) {
  try {
    report_status(block_on(std::move(task)), status);
  } catch (const ReceiveError& error) {
    report_status(error.status, status);
    throw;
  }
}

/// Buffered sends need no storage here, but one that cannot fit in the attached buffer would fail on a real machine.
void require_attached_buffer(std::size_t bytes, int destination);

}  // namespace smpisim::bindings
