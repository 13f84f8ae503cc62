// The handle on a send, a receive or a background task that is under way.
#pragma once

#include <cstddef>
#include <exception>
#include <list>
#include <utility>

#include "smpisim/base/error.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/p2p/post_office.hpp"

namespace smpisim {

class Request;

/// A receive that was completed, but whose message was truncated or lost.
struct ReceiveError : UsageError {
  ReceiveError(const std::string& message, Misuse rule, const Status& received, const Request& completed)
      : UsageError{message, rule}, status{received}, request{&completed} {}

  Status status;
  const Request* request;  ///< to tell which of several it was; it may be gone by now
};

namespace detail {

/// A task that runs beside its rank: a non-blocking collective, for one.
struct Background : Pending {
  Task<> root;
  Status status;
  bool is_let_go = false;
  std::list<Background>::iterator position;
};

struct BackgroundTasks {
  std::list<Background> all;
};

/// The arguments of a send or a receive that is started again and again.
struct Persistent : Pending {
  Port port;
  Buffer buffer;
  int peer = 0;
  int tag = 0;
  SendMode mode = SendMode::standard;
  bool is_send = false;
  Pending* started = nullptr;
};

inline std::string describe(const Pending& pending) {
  if (pending.kind == Pending::Kind::background) return "a non-blocking operation";
  const Transfer& transfer = Transfer::of(pending);
  if (transfer.destination == nullptr) return "an operation on proc_null";
  const Envelope& envelope = transfer.envelope;
  const std::string tag = envelope.is_internal()    ? " in a collective"
                          : envelope.tag == any_tag ? " with any tag"
                                                    : concat(" with tag ", envelope.tag);
  if (pending.kind == Pending::Kind::send) {
    return concat("a send of ", transfer.bytes, " bytes to ", transfer.destination->name(), tag);
  }
  const std::string source = transfer.is_matched ? transfer.send().owner->name()
                             : envelope.source == any_source
                                 ? "any source"
                                 : concat("rank ", transfer.context->peers[envelope.source]);
  return concat("a receive of ", transfer.room, " bytes from ", source, tag);
}

}  // namespace detail

/// Move-only. It must be completed, by a wait or a test, or detached; destroying it while active fails the run.
class [[nodiscard("a request must be waited for")]] Request {
 public:
  Request() = default;
  explicit Request(Pending& pending) : pending_{&pending} {}
  Request(Request&& other) noexcept : pending_{std::exchange(other.pending_, nullptr)} {}
  Request& operator=(Request other) noexcept {
    std::swap(pending_, other.pending_);
    return *this;
  }
  ~Request() {
    if (pending_ != nullptr) [[unlikely]] {
      drop(*pending_);
    }
  }

  /// The operation under way; null for an empty request and for a persistent one that is not started.
  [[nodiscard]] Pending* active() const {
    if (is_persistent()) [[unlikely]] {
      return persistent().started;
    }
    return pending_;
  }

  [[nodiscard]] bool is_null() const { return pending_ == nullptr; }
  [[nodiscard]] bool is_persistent() const {
    return pending_ != nullptr && pending_->kind == Pending::Kind::persistent;
  }
  [[nodiscard]] detail::Persistent& persistent() const { return static_cast<detail::Persistent&>(*pending_); }

  /// Asks for a send or a receive not to take place. It must still be completed, and its status tells.
  void cancel() const {
    Pending* pending = active();
    if (pending != nullptr && pending->kind != Pending::Kind::background)
      pending->owner->post_office().cancel(*pending);
  }

  /// Lets the operation finish on its own, as MPI_Request_free does. A receive's buffer must live until then.
  void detach() {
    if (Pending* pending = take_active()) release(*pending);
    *this = {};
  }

  /// What a finished operation will report.
  [[nodiscard]] Status status() const {
    const Pending* pending = active();
    if (pending == nullptr) return {};
    if (pending->kind == Pending::Kind::background) return static_cast<const detail::Background&>(*pending).status;
    const Transfer& transfer = Transfer::of(*pending);
    if (pending->kind == Pending::Kind::send || transfer.is_cancelled) return {.cancelled = transfer.is_cancelled};
    return received(transfer);
  }

  /// Retires an operation that is done and whose fee is paid. Throws UsageError if its message did not fit or was lost.
  void complete() {
    Pending* pending = take_active();
    if (pending == nullptr) return;
    if (pending->kind == Pending::Kind::receive) {
      const Transfer& transfer = Transfer::of(*pending);
      if (transfer.bytes > transfer.room || transfer.is_lost) [[unlikely]] {
        reject(*pending);
      }
    }
    release(*pending);
  }

 private:
  Pending* take_active() { return std::exchange(is_persistent() ? persistent().started : pending_, nullptr); }

  static Status received(const Transfer& transfer) {
    return {.source = transfer.envelope.source,
            .tag = transfer.envelope.tag,
            .bytes = std::min(transfer.bytes, transfer.room),
            .truncated = transfer.bytes > transfer.room};
  }

  static void release(Pending& pending) {
    if (pending.kind == Pending::Kind::background) [[unlikely]] {
      return release_background(static_cast<detail::Background&>(pending));
    }
    pending.owner->post_office().release(pending);
  }

  [[gnu::noinline]] static void release_background(detail::Background& task) {
    PostOffice& post = task.owner->post_office();
    post.notify(&MessageObserver::on_release, task);
    if (task.done)
      post.shared<detail::BackgroundTasks>().all.erase(task.position);
    else
      task.is_let_go = true;
  }

  [[noreturn, gnu::cold, gnu::noinline]] void reject(Pending& receive) const {
    const Transfer& transfer = Transfer::of(receive);
    const bool is_lost = transfer.is_lost;
    const std::string message = concat(
        receive.owner->post_office().whereabouts(*receive.owner), ": ", detail::describe(receive), " met a message ",
        is_lost ? "whose request the sender destroyed" : concat("of ", transfer.bytes, " bytes, which is truncated"));
    const Status status = received(transfer);
    release(receive);
    throw ReceiveError{message, is_lost ? Misuse::request : Misuse::truncation, status, *this};
  }

  [[gnu::cold, gnu::noinline]] static void drop(Pending& pending) {
    PostOffice& post = pending.owner->post_office();
    if (post.is_halted()) return;
    if (pending.kind == Pending::Kind::persistent) {
      auto& persistent = static_cast<detail::Persistent&>(pending);
      if (persistent.started != nullptr) drop(*persistent.started);
      --persistent.port.context->holds;
      return post.pool().destroy(persistent);
    }
    // A background task cannot be cut off from its buffers, so it ends the run even during unwinding.
    const bool is_background = pending.kind == Pending::Kind::background;
    if (std::uncaught_exceptions() == 0 || (is_background && !pending.done)) {
      post.fail_unless_explained(
          std::make_exception_ptr(UsageError{concat(pending.owner->name(), " dropped the request of ",
                                                    detail::describe(pending), ": wait for it, or call detach()"),
                                             Misuse::request}));
    }
    if (is_background) return release(pending);
    post.abandon(pending);
  }

  Pending* pending_ = nullptr;
};

namespace detail {

template <class T>
Task<> run_background(Background& self, Task<T> body) {
  PostOffice& post = self.owner->post_office();
  try {
    if constexpr (std::is_void_v<T>) {
      co_await std::move(body);
    } else {
      const double fee = co_await std::move(body);
      self.fee = self.waiter == nullptr ? fee : fee - self.waiter->time_blocked();
    }
    body = {};
  } catch (...) {
    post.fail(std::current_exception());
    co_return;
  }
  post.notify(&MessageObserver::on_background_end, self);
  self.finish();
  if (!self.is_let_go) co_return;
  // Nobody is left to free this frame, so it frees itself once it is suspended.
  struct Vanish : std::suspend_always {
    void await_suspend(std::coroutine_handle<> /*self*/) const { all.erase(position); }
    std::list<Background>& all;
    std::list<Background>::iterator position;
  };
  co_await Vanish{{}, post.shared<BackgroundTasks>().all, self.position};
}

}  // namespace detail

/// Runs `body` beside its rank, starting at once. An exception that leaves it ends the simulation.
/// A Task<double> gives the least time for which a wait on it blocks its rank.
template <class T>
Request start_background(Endpoint& owner, Task<T> body) {
  auto& all = owner.post_office().shared<detail::BackgroundTasks>().all;
  detail::Background& task = all.emplace_front();
  task.kind = Pending::Kind::background;
  task.owner = &owner;
  task.position = all.begin();
  task.root = detail::run_background(task, std::move(body));
  owner.post_office().notify(&MessageObserver::on_background_begin, task);
  task.root.start();
  return Request{task};
}

}  // namespace smpisim
