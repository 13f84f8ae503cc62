// The wait and test families.
#include <vector>

#include "runtime/bindings/mpi/batch.hpp"
#include "runtime/bindings/mpi/spins.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim::bindings {
namespace {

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
    return statuses_ != MPI_STATUSES_IGNORE || batch_.has_resources() ? batch_.all().size() : 0;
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

}  // namespace

SMPISIM_DEFINE(MPI_Wait)(MPI_Request* request, MPI_Status* status) {
  return call(no_subject, [&](Location here) {
    Batch batch{request};
    int unused = 0;
    complete_one(batch, unused, unused, status, self().wait(batch.only(), here));
  });
}

SMPISIM_DEFINE(MPI_Test)(MPI_Request* request, int* flag, MPI_Status* status) {
  watch_for_spin();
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
  watch_for_spin();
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
  watch_for_spin();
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
  watch_for_spin();
  return call(no_subject, [&](Location here) {
    complete_some<&Rank::test_some>(count, handles, at(outcount, "outcount"), indices, statuses, here);
  });
}

}  // namespace smpisim::bindings
