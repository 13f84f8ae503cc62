// Over shared memory, a buffer that is sent again unchanged is read from the receiver's own cache, at up to twice the
// rate. This tells such messages from the rest, by a few words of each. Only smpisim/resend-factor turns it on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <unordered_map>

#include "smpisim/base/segment_table.hpp"
#include "smpisim/p2p/message_state.hpp"

namespace smpisim::detail {

class Resends {
 public:
  explicit Resends(const SegmentTable& factors) : factors_{factors} {}

  /// By how much a message moves faster. `payload` is as its sender gave it, and `located` where its bytes are now.
  double speed_up(const MessageState& message, Buffer payload, Buffer located) {
    const double factor = factors_.factor(message.bytes);
    if (factor == 1 || message.is_stashed || message.bytes < sizeof(Words) || located.is_phantom() ||
        !payload.type().is_contiguous()) {
      return 1;
    }
    const Sent now{address_of(payload), message.bytes, message.destination->id(), sample(located)};
    History& history = histories_[message.send().owner->id()];
    for (Sent& before : history.sent) {
      if (before.begin != now.begin || before.bytes != now.bytes || before.destination != now.destination) continue;
      double unchanged = 0;
      for (std::size_t i = 0; i < samples; ++i) unchanged += before.words[i] == now.words[i] ? 1.0 / samples : 0;
      before = now;
      return 1 / (1 - unchanged + unchanged / factor);
    }
    history.sent[history.count++ % history.sent.size()] = now;
    return 1;
  }

  /// A receive changes a buffer even if it brings the same values, and so does making a temporary one.
  void note_write(RankId rank, Buffer buffer, std::size_t bytes) {
    const auto history = histories_.find(rank);
    if (history == histories_.end()) return;
    const std::uintptr_t begin = address_of(buffer);
    for (Sent& sent : history->second.sent) {
      if (sent.begin < begin + bytes && begin < sent.begin + sent.bytes) sent = {};
    }
  }

 private:
  static constexpr std::size_t samples = 8;
  using Words = std::array<std::uint64_t, samples>;

  struct Sent {
    std::uintptr_t begin = 0;
    std::size_t bytes = 0;
    RankId destination = 0;
    Words words{};
  };

  /// A rank's latest buffers. A cache would not hold many more.
  struct History {
    std::array<Sent, 16> sent{};
    std::size_t count = 0;
  };

  static std::uintptr_t address_of(Buffer buffer) { return reinterpret_cast<std::uintptr_t>(first_byte(buffer)); }

  /// At no round offset, for programs often stamp the ends or the pages of a buffer that they otherwise leave alone.
  static Words sample(Buffer buffer) {
    Words words{};
    const std::size_t part = buffer.bytes() / samples;
    for (std::size_t i = 0; i < samples; ++i) {
      std::memcpy(&words[i], first_byte(buffer) + i * part + (part - sizeof words[i]) * (2 * i + 5) / 23,
                  sizeof words[i]);
    }
    return words;
  }

  SegmentTable factors_;
  std::unordered_map<RankId, History> histories_;
};

}  // namespace smpisim::detail
