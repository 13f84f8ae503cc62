// A chain of tasks that the engine runs from its root, side by side with all others.
#pragma once

#include <exception>
#include <memory>
#include <utility>

#include "smpisim/kernel/engine.hpp"
#include "smpisim/kernel/signal.hpp"
#include "smpisim/kernel/task.hpp"

namespace smpisim {

class Strand {
 public:
  explicit Strand(Engine& engine) : engine_{engine}, place_{engine.strand_count_++} {}
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  virtual ~Strand() = default;

  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] double now() const { return engine_.now(); }
  [[nodiscard]] bool is_finished() const { return finish_time_ >= 0; }
  [[nodiscard]] double finish_time() const { return finish_time_; }

  /// Runs `body` in this instant, after what is already ready. An exception that leaves it ends the simulation.
  void begin(Task<> body) {
    root_ = after_the_ready(*this, std::move(body));
    advance();
  }

  /// Runs `body` now, until it first blocks. Not for use from inside another strand.
  void begin_at_once(Task<> body) {
    engine_.set_running({this, place_});
    root_ = std::move(body);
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

 protected:
  /// What to run once the task before has finished, or nothing to finish.
  virtual Task<> next_task() { return {}; }

 private:
  struct Turn : Callback, std::suspend_always {
    explicit Turn(Strand& own) : strand{own} {}

    void await_suspend(std::coroutine_handle<> suspended) {
      coroutine = suspended;
      fire = [](Callback& callback) {
        auto& self = static_cast<Turn&>(callback);
        self.strand.engine_.set_running({&self.strand, self.strand.place_});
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
  static Task<> usher(Engine& engine) {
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
      if (!engine_.usher_) (engine_.usher_ = usher(engine_)).start();
      return root_.then_resume(engine_.usher_);
    }
    finish_time_ = now();
    if (joiners_) joiners_->notify_all();
  } catch (...) {
    engine_.fail(std::current_exception());
  }

  Engine& engine_;
  Task<> root_;
  double finish_time_ = -1;
  std::unique_ptr<Signal> joiners_;
  std::uint32_t place_;
};

}  // namespace smpisim
