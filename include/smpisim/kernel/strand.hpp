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
  explicit Strand(Engine& engine) : engine_{engine} {}
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  ~Strand() = default;

  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] double now() const { return engine_.now(); }
  [[nodiscard]] bool is_finished() const { return finish_time_ >= 0; }
  [[nodiscard]] double finish_time() const { return finish_time_; }

  /// Runs `body` in this instant, after what is already ready. An exception that leaves it ends the simulation.
  void begin(Task<> body) {
    root_ = run(*this, std::move(body));
    root_.start();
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
  struct Turn : Event, std::suspend_always {
    explicit Turn(Strand& own) : strand{own} {}

    void await_suspend(std::coroutine_handle<> suspended) {
      coroutine = suspended;
      fire = [](Callback& callback) {
        auto& self = static_cast<Turn&>(callback);
        self.strand.engine_.set_running(&self.strand);
        self.coroutine.resume();
      };
      strand.engine_.make_ready(*this);
    }

    Strand& strand;
    std::coroutine_handle<> coroutine;
  };

  static Task<> run(Strand& self, Task<> body) {
    co_await Turn{self};
    try {
      co_await std::move(body);
      body = {};
      self.finish_time_ = self.now();
      if (self.joiners_) self.joiners_->notify_all();
    } catch (...) {
      self.engine_.fail(std::current_exception());
    }
  }

  Engine& engine_;
  Task<> root_;
  double finish_time_ = -1;
  std::unique_ptr<Signal> joiners_;
};

}  // namespace smpisim
