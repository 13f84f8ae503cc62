// The wait and test families, and starting, cancelling and freeing requests.
#include <algorithm>
#include <vector>

#include "tools/mpi/batch.hpp"
#include "tools/mpi/rank_state.hpp"

namespace smpisim::bindings {
namespace {

MpiError callback_error(int code) { return {code, concat("a callback of a generalized request returned ", code)}; }

[[gnu::always_inline]] inline void report_one(Batch& batch, const Completed& done, MPI_Status* status) {
  // An empty status has no error either; any other keeps what the program put there.
  if (status != MPI_STATUS_IGNORE && done.status.source == any_source) status->MPI_ERROR = MPI_SUCCESS;
  if (done.index == Completed::none) return report_status(done.status, status);
  const auto index = static_cast<std::size_t>(done.index);
  const int code = batch.finish(index, done.status, status);
  if (code != MPI_SUCCESS) [[unlikely]] {
    batch.blame(index, callback_error(code));
  }
}

std::optional<Completed> as_completed(const Status& status) { return Completed{0, status}; }
std::optional<Completed> as_completed(const std::optional<Status>& status) {
  return status ? as_completed(*status) : std::nullopt;
}
std::optional<Completed> as_completed(const std::optional<Completed>& done) { return done; }

/// Awaits a call that completes at most one request.
template <class Result>
[[gnu::always_inline]] inline void complete_one(Batch& batch, int& index, int& flag, MPI_Status* status,
                                                Task<Result> task) {
  try {
    const std::optional<Completed> done = as_completed(block_on(std::move(task)));
    flag = done.has_value();
    index = done && done->index != Completed::none ? done->index : MPI_UNDEFINED;
    if (done) report_one(batch, *done, status);
  } catch (const ReceiveError& error) {
    flag = 1;
    index = static_cast<int>(batch.index_of(error));
    report_status(error.status, status);
    batch.blame(batch.index_of(error), translate(error));
  }
}

/// Reports on the requests that one call completes. Their errors go in their statuses.
class Several {
 public:
  Several(Batch& batch, MPI_Status* statuses) : batch_{batch}, statuses_{statuses} {}

  /// Gives `on_error` if a receive failed, in which case the others have been completed all the same.
  template <class Result, class... OnError>
  [[gnu::always_inline]] Result await(Task<Result> task, OnError... on_error) {
    try {
      return block_on(std::move(task));
    } catch (const ReceiveError& error) {
      note(batch_.index_of(error), translate(error));
      return Result(on_error...);
    }
  }

  void report(std::size_t index, const Status& status, std::size_t position) {
    MPI_Status* out = statuses_ == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses_ + position;
    int code = batch_.finish(index, status, out);
    if (code != MPI_SUCCESS) note(index, callback_error(code));
    if (status.truncated) code = MPI_ERR_TRUNCATE;
    if (out != MPI_STATUS_IGNORE) out->MPI_ERROR = code;
  }

  void report_all(std::span<const Status> statuses) {
    for (std::size_t i = 0; i < statuses.size(); ++i) report(i, statuses[i], i);
  }

  void throw_first_error() {
    if (first_error_) [[unlikely]] {
      batch_.blame(failed_, *first_error_);
    }
  }

  /// How many statuses the library must give.
  [[nodiscard]] std::size_t statuses_needed() const {
    return statuses_ != MPI_STATUSES_IGNORE || batch_.has_luggage() ? batch_.all().size() : 0;
  }

 private:
  [[gnu::cold]] void note(std::size_t index, MpiError error) {
    if (first_error_) return;
    error.in_status = true;
    first_error_ = std::make_unique<MpiError>(std::move(error));
    failed_ = index;
  }

  Batch& batch_;
  MPI_Status* statuses_;
  std::unique_ptr<MpiError> first_error_;
  std::size_t failed_ = 0;
};

template <auto complete>
void complete_some(int count, MPI_Request* handles, int& outcount, int* indices, MPI_Status* statuses, Location here) {
  Batch batch{count, handles};
  const std::span<int> out = array(indices, batch.all().size(), "indices");
  const bool has_active = p2p::any_active(batch.all());
  Several several{batch, statuses};
  std::vector<Completed> completed;
  several.await((self().*complete)(batch.all(), completed, here));
  outcount = has_active ? static_cast<int>(completed.size()) : MPI_UNDEFINED;
  for (std::size_t i = 0; i < completed.size(); ++i) {
    out[i] = completed[i].index;
    several.report(static_cast<std::size_t>(out[i]), completed[i].status, i);
  }
  several.throw_first_error();
}

template <class Start>
void start_requests(Batch& batch, Start start) {
  std::size_t index = 0;
  try {
    for (; index < batch.all().size(); ++index) {
      if (!batch.all()[index].is_persistent()) continue;
      const auto& plan = batch.all()[index].persistent();
      if (plan.mode == SendMode::buffered) require_attached_buffer(plan.buffer.bytes(), plan.peer);
    }
  } catch (const MpiError& error) {
    batch.blame(index, error);
  }
  block_on(start());
}

/// An operation that the program carries out itself.
struct Generalized : Luggage {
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

Generalized* as_generalized(MPI_Request request) { return dynamic_cast<Generalized*>(entry_of(request).luggage.get()); }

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

/// Whether the library may still use the datatype or the luggage. A send's payload is copied as it is let go.
bool still_borrows(const RequestEntry& entry) {
  const Pending* pending = entry.request.active();
  if (pending == nullptr || pending->done || pending->kind == Pending::Kind::send) return false;
  return entry.luggage != nullptr || !is_predefined(entry.datatype.handle());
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
  freed.push_back(requests.add(Sort::request));
  std::swap(requests[freed.back()], requests[number(request)]);
  requests.remove(number(request));
}

}  // namespace

SMPISIM_DEFINE(MPI_Wait)(MPI_Request* request, MPI_Status* status) {
  return call(no_subject, [&](Location here) {
    Batch batch{request};
    int unused = 0;
    complete_one(batch, unused, unused, status, self().wait(batch.only(), here));
  });
}

SMPISIM_DEFINE(MPI_Test)(MPI_Request* request, int* flag, MPI_Status* status) {
  return call(no_subject, [&](Location here) {
    Batch batch{request};
    int unused = 0;
    complete_one(batch, unused, at(flag, "flag"), status, self().test(batch.only(), here));
  });
}

SMPISIM_DEFINE(MPI_Waitany)(int count, MPI_Request handles[], int* index, MPI_Status* status) {
  return call(no_subject, [&](Location here) {
    Batch batch{count, handles};
    int unused = 0;
    complete_one(batch, at(index, "index"), unused, status, self().wait_any(batch.all(), here));
  });
}

SMPISIM_DEFINE(MPI_Testany)(int count, MPI_Request handles[], int* index, int* flag, MPI_Status* status) {
  return call(no_subject, [&](Location here) {
    Batch batch{count, handles};
    complete_one(batch, at(index, "index"), at(flag, "flag"), status, self().test_any(batch.all(), here));
  });
}

SMPISIM_DEFINE(MPI_Waitall)(int count, MPI_Request handles[], MPI_Status* statuses) {
  return call(no_subject, [&](Location here) {
    Batch batch{count, handles};
    Several several{batch, statuses};
    const Row<Status, 2> results{several.statuses_needed()};
    several.await(self().wait_all(batch.all(), results.values(), here));
    several.report_all(results.values());
    several.throw_first_error();
  });
}

SMPISIM_DEFINE(MPI_Testall)(int count, MPI_Request handles[], int* flag, MPI_Status* statuses) {
  return call(no_subject, [&](Location here) {
    Batch batch{count, handles};
    Several several{batch, statuses};
    const Row<Status, 2> results{several.statuses_needed()};
    int& is_done = at(flag, "flag");
    is_done = several.await(self().test_all(batch.all(), results.values(), here), true);
    if (is_done != 0) several.report_all(results.values());
    several.throw_first_error();
  });
}

SMPISIM_DEFINE(MPI_Waitsome)(int count, MPI_Request handles[], int* outcount, int indices[], MPI_Status* statuses) {
  return call(no_subject, [&](Location here) {
    complete_some<&Rank::wait_some>(count, handles, at(outcount, "outcount"), indices, statuses, here);
  });
}

SMPISIM_DEFINE(MPI_Testsome)(int count, MPI_Request handles[], int* outcount, int indices[], MPI_Status* statuses) {
  return call(no_subject, [&](Location here) {
    complete_some<&Rank::test_some>(count, handles, at(outcount, "outcount"), indices, statuses, here);
  });
}

SMPISIM_DEFINE(MPI_Request_get_status)(MPI_Request request, int* flag, MPI_Status* status) {
  return call(no_subject, [&](Location here) {
    const Generalized* generalized = request == MPI_REQUEST_NULL ? nullptr : as_generalized(request);
    const Batch batch{&request};
    at(flag, "flag") = block_on(self().is_done(batch.only(), here));
    if (*flag == 0 || status == MPI_STATUS_IGNORE) return;
    report_status(batch.only().status(), status);
    if (batch.only().active() == nullptr) status->MPI_ERROR = MPI_SUCCESS;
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
    out = add_request(start_background(self(), until_done(self().engine(), generalized->work)), no_subject, nullptr);
    entry_of(out).luggage = std::move(generalized);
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
