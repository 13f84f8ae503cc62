// Ends a run whose only activity is polling that cannot succeed, which would otherwise go on for ever.
//
// Failed polls are counted in windows, and any message starts the count again. The run is stuck after two whole windows
// in which nothing was in flight and every rank that did not poll was blocked or finished.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "smpisim/p2p/message_layer.hpp"

namespace smpisim::detail {

class PollWatch {
 public:
  explicit PollWatch(MessageLayer& layer) : layer_{layer}, limit_{layer.config().poll_limit} {}

  /// The poll of a loop that is known to repeat itself counts as many.
  void note_failure(RankId rank, bool repeats) {
    const std::uint64_t traffic = layer_.messages_sent() + layer_.messages_arrived();
    if (traffic != std::exchange(traffic_, traffic)) {
      quiet_windows_ = 0;
      open_window();
    }
    if (polled_in_.size() <= rank) polled_in_.resize(layer_.endpoint_count());
    polled_in_[rank] = window_;
    failures_ += repeats ? weight_of_repetition : 1;
    const std::uint64_t least = window_per_rank * layer_.endpoint_count() * (repeats ? weight_of_repetition : 1);
    if (limit_ == 0 || failures_ < std::max(limit_ / 2, least)) return;
    // So short a window may lie within another rank's overhead.
    const bool is_too_short = repeats && layer_.engine().has_event_after(layer_.engine().now() + 1e-3);
    quiet_windows_ = is_quiet() && !is_too_short ? quiet_windows_ + 1 : 0;
    if (quiet_windows_ >= 2) layer_.engine().stop();
    open_window();
  }

 private:
  static constexpr std::uint64_t window_per_rank = 20;
  static constexpr std::uint64_t weight_of_repetition = 1024;

  void open_window() {
    ++window_;
    failures_ = 0;
  }

  [[nodiscard]] bool is_quiet() const {
    for (RankId rank = 0; rank < polled_in_.size(); ++rank) {
      if (polled_in_[rank] != window_ && layer_.endpoint(rank).actor().is_busy()) return false;
    }
    return layer_.messages_in_flight() == 0 && layer_.other_actors() == 0;
  }

  MessageLayer& layer_;
  std::uint64_t limit_;
  std::uint64_t traffic_ = 0;
  std::uint64_t failures_ = 0;
  std::uint32_t window_ = 1;
  int quiet_windows_ = 0;
  std::vector<std::uint32_t> polled_in_;
};

inline void note_failed_poll(const Endpoint& rank, bool repeats = false) {
  rank.message_layer().note_waiting(rank);
  rank.message_layer().shared<PollWatch>(rank.message_layer()).note_failure(rank.id(), repeats);
}

}  // namespace smpisim::detail
