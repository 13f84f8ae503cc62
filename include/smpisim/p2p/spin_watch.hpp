// Finds the ranks that only spin, so that one poll can stand for many and end when something happens to the rank.
//
// A loop that counts its polls must have each of them simulated, and the kernel cannot see the count. So it skips only
// once it is told that the loop repeats itself exactly, or after very many polls.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "smpisim/kernel/waiter.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim::detail {

class SpinWatch final : public NewsListener {
 public:
  /// A rank's failed polls in a row, with no other communication and no news.
  struct Spin {
    std::uint64_t failures = 0;
    double began = 0;
    double polled = 0;          ///< the seconds inside those polls
    double clock_reads = 0;     ///< since `failures` was a power of two
    double polls_per_read = 0;  ///< 0 if the loop does not read the clock
    bool repeats = false;

    [[nodiscard]] bool reads_clock() const { return polls_per_read > 0; }
    void rate_clock_reads(std::uint64_t polls) {
      if (polls > 0) polls_per_read = clock_reads > 0 ? std::max(1.0, static_cast<double>(polls) / clock_reads) : 0;
    }
  };

  explicit SpinWatch(MessageLayer& layer) : layer_{layer}, ranks_(layer.endpoint_count()) {
    layer.set_news_listener(*this);
  }

  static SpinWatch& of(MessageLayer& layer) {
    NewsListener* const known = layer.news_listener();
    return known != nullptr ? static_cast<SpinWatch&>(*known) : layer.shared<SpinWatch>(layer);
  }

  [[nodiscard]] const Spin& spin_of(RankId rank) const { return ranks_[rank].spin; }

  /// The rank's loop has come back to the state that it was in when its failures were last a power of two.
  void note_repetition(RankId rank) {
    Spin& spin = ranks_[rank].spin;
    spin.repeats = spin.failures > 0;
    spin.rate_clock_reads(spin.failures - std::bit_floor(spin.failures));
  }

  /// How long this poll lasts. News cuts short the delay of `waiter`.
  double begin_poll(Endpoint& self, double cost, Waiter& waiter) {
    Watched& rank = ranks_[self.id()];
    Spin& spin = rank.spin;
    const CallBoundary::Activity activity = self.boundary().take_activity();
    if (activity.has_communicated) spin = {};
    rank.poll_began = self.now();
    rank.polling = &waiter;
    if (spin.failures == 0) return cost;
    spin.clock_reads += activity.has_read_clock ? 1 : 0;
    if (!may_skip(spin)) return cost;
    // The loop may end by the clock, or by a flag in shared memory, and is then late by at most this share.
    return std::max(cost, (self.now() - spin.began) / (spin.reads_clock() ? 256 * spin.polls_per_read : 8));
  }

  void end_poll(const Endpoint& self, bool succeeded) {
    Watched& rank = ranks_[self.id()];
    Spin& spin = rank.spin;
    rank.polling = nullptr;
    if (succeeded) {
      spin = {};
      return;
    }
    if (spin.failures++ == 0) spin.began = rank.poll_began;
    spin.polled += self.now() - rank.poll_began;
    if (std::has_single_bit(spin.failures) && !spin.repeats) {
      spin.rate_clock_reads(spin.failures / 2);
      spin.clock_reads = 0;
    }
    if (spin.reads_clock() && self.now() - spin.began > longest_spin && !is_anything_under_way())
      layer_.engine().stop();
  }

  /// `operation` is finished by the next message that is posted to the rank and finds no receive.
  void await_message(RankId rank, Operation& operation) { ranks_[rank].probe = &operation; }

  void on_news(RankId id, bool is_new_message) override {
    Watched& rank = ranks_[id];
    rank.spin = {};
    if (rank.polling != nullptr) std::exchange(rank.polling, nullptr)->cut_short();
    if (is_new_message && rank.probe != nullptr) std::exchange(rank.probe, nullptr)->finish();
  }

 private:
  /// A loop that takes longer than this between polls is doing work.
  static constexpr double longest_gap = 2e-7;
  /// Months: a loop that watches the clock for so long, while nothing else happens, is a deadlock.
  static constexpr double longest_spin = 1e7;
  static constexpr std::uint64_t patience_of_all = std::uint64_t{1} << 23U;
  static constexpr std::uint64_t least_patience = 4096;

  struct Watched {
    Spin spin;
    double poll_began = 0;
    Waiter* polling = nullptr;
    Operation* probe = nullptr;
  };

  [[nodiscard]] bool does_no_work(const Spin& spin) const {
    return layer_.engine().now() - spin.began - spin.polled <= longest_gap * static_cast<double>(spin.failures);
  }

  /// With nothing under way there is no event to move on to, and the loop can only end by itself.
  bool may_skip(const Spin& spin) {
    if (!spin.repeats && (spin.failures < least_patience || spin.failures * ranks_.size() < patience_of_all)) {
      return false;
    }
    return does_no_work(spin) && (spin.reads_clock() || is_anything_under_way());
  }

  /// It looks at a few ranks each time, so that a poll costs O(1), and stays on one for as long as that is busy.
  bool is_anything_under_way() {
    if (layer_.messages_in_flight() > 0 || layer_.other_actors() > 0) return true;
    constexpr int tries = 16;
    for (int tried = 0; tried < tries; ++tried, busy_ = (busy_ + 1) % layer_.endpoint_count()) {
      const Spin& spin = ranks_[busy_].spin;
      if (layer_.endpoint(busy_).actor().is_busy() && (spin.failures == 0 || !does_no_work(spin))) return true;
    }
    return false;
  }

  MessageLayer& layer_;
  std::vector<Watched> ranks_;
  RankId busy_ = 0;
};

}  // namespace smpisim::detail
