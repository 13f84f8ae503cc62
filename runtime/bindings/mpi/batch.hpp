// The requests of one wait, test or start, side by side as the library wants them, and the way back to the program.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "runtime/bindings/mpi/requests.hpp"

namespace smpisim::bindings {

/// Default values that live on the stack if they are few, and otherwise in the simulation's pool.
template <class T, std::size_t few>
class Row {
 public:
  explicit Row(std::size_t size)
      : values_{static_cast<T*>(size <= few ? local_.data() : pool().allocate(size * sizeof(T))), size} {
    std::uninitialized_value_construct(values_.begin(), values_.end());
  }
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  /// Destroys no value.
  ~Row() {
    if (values_.size() > few) pool().deallocate(values_.data(), values_.size_bytes());
  }

  [[nodiscard]] std::span<T> values() const { return values_; }

 private:
  static auto& pool() { return self().engine().pool(); }

  alignas(T) std::array<std::byte, few * sizeof(T)> local_;
  std::span<T> values_;
};

inline MpiError callback_error(int code) {
  return {code, concat("a callback of a generalized request returned ", code)};
}

inline void remove_request(Handle handle) {
  std::destroy_at(&requests[handle]);
  new (&requests[handle]) RequestEntry{};
  requests.remove(handle);
}

/// Takes requests out of the table, which may move while the rank is blocked. At its end it puts back those that are
/// left, and sets the handles of the others to MPI_REQUEST_NULL.
class Batch {
 public:
  [[gnu::always_inline]] Batch(std::span<MPI_Request> handles, const char* argument)
      : handles_{handles}, row_{handles.size()} {
    for (std::size_t i = 0; i < handles.size(); ++i) {
      if (handles[i] == MPI_REQUEST_NULL) continue;
      RequestEntry* entry = requests.find(HandleKind::request, number(handles[i]));
      if (entry == nullptr || entry->request.is_null()) [[unlikely]] {
        reject(i, argument);
      }
      new (&all()[i]) Request{std::move(entry->request)};
      has_resources_ |= entry->resources != nullptr;
    }
  }
  [[gnu::always_inline]] Batch(int count, MPI_Request* handles)
      : Batch{array(handles, count_of(count), "requests"), "an element of requests"} {}
  [[gnu::always_inline]] explicit Batch(MPI_Request* handle) : Batch{{&at(handle, "request"), 1}, "request"} {}
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  [[gnu::always_inline]] ~Batch() { put_back(handles_.size()); }

  [[nodiscard]] std::span<Request> all() const { return row_.values(); }
  [[nodiscard]] Request& only() const { return all()[0]; }
  /// Whether `finish` has anything to do besides writing a status.
  [[nodiscard]] bool has_resources() const { return has_resources_; }

  /// For a request that has been completed: writes its status, all but MPI_ERROR. Returns its error code.
  int finish(std::size_t index, const Status& status, MPI_Status* out) {
    report_status(status, out);
    return has_resources_ ? finish_resources(index, out) : MPI_SUCCESS;
  }

  [[nodiscard]] std::size_t index_of(const ReceiveError& error) const {
    return static_cast<std::size_t>(error.request - all().data());
  }

  /// Throws `error` for the handler of that request's communicator.
  [[noreturn, gnu::cold]] void blame(std::size_t index, MpiError error) const {
    error.subject = requests[number(handles_[index])].subject;
    throw std::move(error);
  }

 private:
  [[gnu::always_inline]] void put_back(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      if (!all()[i].is_null()) {
        new (&requests[number(handles_[i])].request) Request{std::move(all()[i])};
      } else if (handles_[i] != MPI_REQUEST_NULL) {
        remove_request(number(std::exchange(handles_[i], MPI_REQUEST_NULL)));
      }
    }
  }

  [[noreturn, gnu::cold, gnu::noinline]] void reject(std::size_t index, const char* argument) {
    put_back(index);
    entry_of(handles_[index], argument);
    fail(MPI_ERR_REQUEST, argument, " is given twice");
  }

  [[gnu::noinline]] int finish_resources(std::size_t index, MPI_Status* out) {
    RequestResources* resources =
        handles_[index] == MPI_REQUEST_NULL ? nullptr : requests[number(handles_[index])].resources.get();
    MPI_Status ignored{};
    return resources == nullptr ? MPI_SUCCESS : resources->on_completion(out == MPI_STATUS_IGNORE ? ignored : *out);
  }

  std::span<MPI_Request> handles_;
  Row<Request, 4> row_;
  bool has_resources_ = false;
};

}  // namespace smpisim::bindings
