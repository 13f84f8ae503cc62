// A chain of tasks that the engine runs from its root, side by side with all others.
#pragma once

#include <exception>
#include <memory>
#include <utility>

#include "smpisim/kernel/engine.hpp"
#include "smpisim/kernel/signal.hpp"
#include "smpisim/kernel/task.hpp"

namespace smpisim {

class Actor;

/// Gives a strand its tasks one at a time, which saves the frame of a coroutine that would await them in turn.
class TaskSource {
 public:
  /// Empty when there is none left.
  virtual Task<> next_task() = 0;

 protected:
  ~TaskSource() = default;
};

class Strand {
 public:
  explicit Strand(Engine& engine, const Actor* actor = nullptr)
      : engine_{engine}, actor_{actor}, number_{engine.strand_count_++} {}
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  ~Strand() = default;

  [[nodiscard]] Engine& engine() const { return engine_; }
  /// Whose it is, if anyone's.
  [[nodiscard]] const Actor* actor() const { return actor_; }
  [[nodiscard]] double now() const { return engine_.now(); }
  [[nodiscard]] bool is_finished() const { return finish_time_ >= 0; }
  [[nodiscard]] double finish_time() const { return finish_time_; }

  /// Runs `body` in this instant, after what is already ready. An exception that leaves it ends the simulation.
  void begin(Task<> body) {
    root_ = after_the_ready(*this, std::move(body));
    advance();
  }

  /// Runs the tasks of `source`, starting now, until one blocks. Not for use from inside another strand.
  void begin_at_once(TaskSource& source) {
    engine_.set_running({this, number_});
    source_ = &source;
    root_ = next_task();
    advance();
  }

  /// Until this strand has finished.
  Task<> finished() {
    if (is_finished()) return nothing();
    if (!joiners_) joiners_ = std::make_unique<Signal>();
    return joiners_->wait(engine_);
  }

  /// Destroys the frames, innermost first. The engine must be halted.
  void tear_down() { root_ = {}; }

 private:
  Task<> next_task() { return source_ != nullptr ? source_->next_task() : Task<>{}; }

  struct Turn : Callback, std::suspend_always {
    explicit Turn(Strand& own) : strand{own} {}

    void await_suspend(std::coroutine_handle<> suspended) {
      coroutine = suspended;
      fire = [](Callback& callback) {
        auto& self = static_cast<Turn&>(callback);
        self.strand.engine_.set_running({&self.strand, self.strand.number_});
        self.coroutine.resume();
      };
      strand.engine_.make_ready(*this);
    }

    Strand& strand;
    std::coroutine_handle<> coroutine;
  };

  static Task<> after_the_ready(Strand& self, Task<> body) {
    co_await Turn{self};
    co_await std::move(body);
  }

  /// The one coroutine that every root task returns to, which saves each strand a frame of its own.
  static Task<> continue_roots(Engine& engine) {
    for (;;) {
      co_await std::suspend_always{};
      engine.running()->advance(true);
    }
  }

  void advance(bool is_root_done = false) noexcept try {
    for (; root_ && (std::exchange(is_root_done, false) || root_.start()); root_ = next_task()) {
      std::exchange(root_, {}).result();
    }
    if (root_) {
      if (!engine_.root_continuation_) (engine_.root_continuation_ = continue_roots(engine_)).start();
      return root_.then_resume(engine_.root_continuation_);
    }
    finish_time_ = now();
    if (joiners_) joiners_->notify_all();
  } catch (...) {
    engine_.fail(std::current_exception());
  }

  Engine& engine_;
  const Actor* actor_;
  TaskSource* source_ = nullptr;
  Task<> root_;
  double finish_time_ = -1;
  std::unique_ptr<Signal> joiners_;
  std::uint32_t number_;
};

}  // namespace smpisim
