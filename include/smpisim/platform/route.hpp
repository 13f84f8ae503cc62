// Identifiers of hosts and links, and the list of links that a message crosses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace smpisim {

class Profile;

/// Both are dense, from 0. A split-duplex link is two adjacent ids: UP, then DOWN.
using HostId = std::uint32_t;
using LinkId = std::uint32_t;

inline constexpr std::uint64_t max_hosts = std::uint64_t{1} << 26;
inline constexpr std::uint64_t max_links = std::uint64_t{1} << 31;

/// Shared by all alike links of a topology. It lives as long as the Platform that gave it.
struct LinkSpec {
  double bandwidth = 0;  ///< bytes per second
  double latency = 0;    ///< seconds
  bool fatpipe = false;  ///< each flow gets the whole bandwidth
  const Profile* bandwidth_profile = nullptr;
  const Profile* latency_profile = nullptr;
};

struct Hop {
  LinkId link = 0;
  const LinkSpec* spec = nullptr;
};

/// A buffer to keep from one message to the next: it allocates only to hold a longer route than any before.
class Route {
 public:
  void clear() {
    size_ = 0;
    extra_latency = 0;
  }

  [[nodiscard]] std::span<const Hop> hops() const { return {buffer_.data(), size_}; }

  /// The nominal latency from end to end.
  [[nodiscard]] double latency() const {
    double sum = extra_latency;
    for (const Hop& hop : hops()) sum += hop.spec->latency;
    return sum;
  }

  void append(const Hop& hop) {
    *open(1) = hop;
    ++size_;
  }

  /// Makes room for up to `most` more hops, and returns where to write them. `close` takes the end of those written.
  [[nodiscard]] Hop* open(std::size_t most) {
    if (size_ + most > buffer_.size()) [[unlikely]] {
      grow(most);
    }
    return buffer_.data() + size_;
  }
  void close(const Hop* end) { size_ = static_cast<std::size_t>(end - buffer_.data()); }

  double extra_latency = 0;  ///< seconds that belong to no link: the distance in a Vivaldi zone

 private:
  [[gnu::noinline]] void grow(std::size_t most) { buffer_.resize(2 * (size_ + most)); }

  std::vector<Hop> buffer_;
  std::size_t size_ = 0;
};

}  // namespace smpisim
