// What a message is matched by, and what a finished receive says of it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace smpisim {

// Far from any rank or tag that an off-by-one error gives. The first two are those of time-independent traces.
inline constexpr int any_source = -555;
inline constexpr int any_tag = -444;
inline constexpr int proc_null = -666;
/// MPI_ROOT: what the root passes as `root` on an inter-communicator. The others of its group pass proc_null.
inline constexpr int inter_root = -777;
/// The colour of a rank that is to be in none of the parts of a split.
inline constexpr int no_color = -1;

/// A message's address, or a receive's pattern if it has wildcards.
struct Envelope {
  /// Each communicator has two channels, so that a collective never meets a program's own messages.
  [[nodiscard]] bool is_internal() const { return channel % 2 != 0; }

  [[nodiscard]] bool accepts(const Envelope& message) const {
    return channel == message.channel && (source == message.source || source == any_source) &&
           (tag == message.tag || tag == any_tag);
  }

  std::uint32_t channel;
  int source;  ///< the sender's rank in the communicator
  int tag;
};

struct Status {
  int source = any_source;
  int tag = any_tag;
  std::size_t bytes = 0;
  bool cancelled = false;
  bool truncated = false;  ///< the message was longer than the buffer, which `bytes` then fills

  template <class T>
  [[nodiscard]] std::size_t count() const {
    return bytes / sizeof(T);
  }
};

enum class SendMode : std::uint8_t { standard, synchronous, buffered, ready };

}  // namespace smpisim
