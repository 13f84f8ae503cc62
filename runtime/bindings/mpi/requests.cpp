// Starting, cancelling and freeing requests, and generalized requests.
#include <vector>

#include "runtime/bindings/mpi/batch.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"
#include "runtime/bindings/mpi/spins.hpp"
#include "smpisim/p2p/background.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim::bindings {
namespace {

template <class Start>
void start_requests(Batch& batch, Start start) {
  std::size_t index = 0;
  try {
    for (; index < batch.all().size(); ++index) {
      if (!batch.all()[index].is_persistent()) continue;
      const PersistentInfo plan = batch.all()[index].arguments();
      if (plan.mode == SendMode::buffered) require_attached_buffer(plan.bytes, plan.peer);
    }
  } catch (const MpiError& error) {
    batch.blame(index, error);
  }
  block_on(start());
}

/// An operation that the program carries out itself.
struct Generalized : RequestResources {
  int query(MPI_Status& status) const {
    report_status({}, &status);
    return query_fn == nullptr ? MPI_SUCCESS : query_fn(state, &status);
  }
  [[nodiscard]] int release() const { return free_fn == nullptr ? MPI_SUCCESS : free_fn(state); }

  int on_completion(MPI_Status& status) override {
    const int queried = query(status);
    const int released = release();
    return released != MPI_SUCCESS ? released : queried;
  }

  MPI_Grequest_query_function* query_fn = nullptr;
  MPI_Grequest_free_function* free_fn = nullptr;
  MPI_Grequest_cancel_function* cancel_fn = nullptr;
  void* state = nullptr;
  Operation work;
  bool is_freed = false;
};

Generalized* as_generalized(MPI_Request request) {
  return dynamic_cast<Generalized*>(entry_of(request).resources.get());
}

Task<> until_done(Engine& engine, Operation& work) {
  Waiter waiter{engine};
  co_await waiter.until_done(work);
}

void check_callback(int code) {
  if (code != MPI_SUCCESS) throw callback_error(code);
}

void let_go(Handle request) {
  requests[request].request.detach();
  remove_request(request);
}

/// A generalized request goes once it is both freed and complete.
void let_go_if_over(MPI_Request request, const Generalized& generalized) {
  if (!generalized.is_freed || !generalized.work.done) return;
  const int code = generalized.release();
  let_go(number(request));
  check_callback(code);
}

/// Whether the library may still use the datatype or the resources. A send's payload is copied as it is let go.
bool still_borrows(const RequestEntry& entry) {
  const Pending* pending = p2p::active(entry.request);
  if (pending == nullptr || pending->done || pending->kind == Pending::Kind::send) return false;
  return entry.resources != nullptr || !is_predefined(entry.datatype.handle());
}

void free_request(MPI_Request request) {
  if (Generalized* generalized = as_generalized(request)) {
    generalized->is_freed = true;
    return let_go_if_over(request, *generalized);
  }
  if (!still_borrows(entry_of(request))) return let_go(number(request));
  std::vector<Handle>& freed = rank_state().freed_requests;
  if (freed.size() == freed.capacity()) {
    std::erase_if(freed, [](Handle earlier) { return !still_borrows(requests[earlier]) && (let_go(earlier), true); });
    freed.reserve(2 * freed.size());
  }
  // Under a new handle, so that a copy of the old one is stale.
  freed.push_back(requests.add(HandleKind::request));
  std::swap(requests[freed.back()], requests[number(request)]);
  requests.remove(number(request));
}

}  // namespace

SMPISIM_DEFINE(MPI_Request_get_status)(MPI_Request request, int* flag, MPI_Status* status) {
  watch_for_spin();
  return call(no_subject, [&](Location here) {
    const Generalized* generalized = request == MPI_REQUEST_NULL ? nullptr : as_generalized(request);
    const Batch batch{&request};
    at(flag, "flag") = block_on(self().is_done(batch.only(), here));
    if (*flag == 0 || status == MPI_STATUS_IGNORE) return;
    report_status(batch.only().status(), status);
    if (!batch.only().is_active()) status->MPI_ERROR = MPI_SUCCESS;
    if (generalized != nullptr) check_callback(generalized->query(*status));
  });
}

SMPISIM_DEFINE(MPI_Start)(MPI_Request* request) {
  return call(no_subject, [&](Location here) {
    Batch batch{request};
    start_requests(batch, [&] { return self().start(batch.only(), here); });
  });
}

SMPISIM_DEFINE(MPI_Startall)(int count, MPI_Request handles[]) {
  return call(no_subject, [&](Location here) {
    Batch batch{count, handles};
    start_requests(batch, [&] { return self().start_all(batch.all(), here); });
  });
}

SMPISIM_DEFINE(MPI_Cancel)(MPI_Request* request) {
  return call(no_subject, [&](Location here) {
    if (const Generalized* generalized = as_generalized(at(request, "request"))) {
      if (generalized->cancel_fn == nullptr) return;
      return check_callback(generalized->cancel_fn(generalized->state, generalized->work.done));
    }
    const Batch batch{request};
    block_on(self().cancel(batch.only(), here));
  });
}

SMPISIM_DEFINE(MPI_Request_free)(MPI_Request* request) {
  return call(no_subject, [&] { free_request(std::exchange(at(request, "request"), MPI_REQUEST_NULL)); });
}

SMPISIM_DEFINE(MPI_Grequest_start)(MPI_Grequest_query_function* query_fn, MPI_Grequest_free_function* free_fn,
                                   MPI_Grequest_cancel_function* cancel_fn, void* extra_state, MPI_Request* request) {
  return call(no_subject, [&] {
    MPI_Request& out = at(request, "request");
    auto generalized = std::make_unique<Generalized>();
    generalized->query_fn = query_fn;
    generalized->free_fn = free_fn;
    generalized->cancel_fn = cancel_fn;
    generalized->state = extra_state;
    out = add_request(start_background(detail::endpoint_of(self()), until_done(self().engine(), generalized->work)),
                      no_subject, nullptr);
    entry_of(out).resources = std::move(generalized);
  });
}

SMPISIM_DEFINE(MPI_Grequest_complete)(MPI_Request request) {
  return call(no_subject, [&] {
    Generalized* generalized = as_generalized(request);
    if (generalized == nullptr) fail(MPI_ERR_REQUEST, "request is not a generalized request");
    generalized->work.finish();
    let_go_if_over(request, *generalized);
  });
}

SMPISIM_DEFINE_AS(MPI_Fint, MPI_Request_c2f)(MPI_Request handle) { return to_integer(number(handle)); }

SMPISIM_DEFINE_AS(MPI_Request, MPI_Request_f2c)(MPI_Fint handle) {
  runtime::current_process();
  return typed<MPI_Request>(from_integer(handle, requests));
}

}  // namespace smpisim::bindings
