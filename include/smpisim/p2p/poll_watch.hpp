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

  void note_failure(RankId rank) {
    const std::uint64_t traffic = layer_.messages_sent() + layer_.messages_arrived();
    if (traffic != std::exchange(traffic_, traffic)) {
      quiet_windows_ = 0;
      open_window();
    }
    if (polled_in_.size() <= rank) polled_in_.resize(layer_.endpoint_count());
    polled_in_[rank] = window_;
    if (limit_ == 0 || ++failures_ < std::max(limit_ / 2, window_per_rank * layer_.endpoint_count())) return;
    quiet_windows_ = is_quiet() ? quiet_windows_ + 1 : 0;
    if (quiet_windows_ >= 2) layer_.engine().stop();
    open_window();
  }

 private:
  static constexpr std::uint64_t window_per_rank = 20;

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

inline void note_failed_poll(const Endpoint& rank) {
  rank.message_layer().shared<PollWatch>(rank.message_layer()).note_failure(rank.id());
}

}  // namespace smpisim::detail
