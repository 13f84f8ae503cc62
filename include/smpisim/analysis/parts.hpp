// What simulated time is spent on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string_view>

namespace smpisim {

/// Those of one wait are in the order in which they happen.
enum class Part : std::uint8_t {
  compute,
  sleep,
  waiting,     ///< for a partner that is late; never on the critical path, which follows that partner instead
  latency,     ///< with its correction factor
  transfer,    ///< what the bytes would take with the network to themselves
  contention,  ///< the rest of what they took
  overhead,    ///< smpi/os, ois, or, init and wtime
  polling,     ///< smpi/test and smpi/iprobe
};

inline constexpr std::array all_parts{Part::compute,  Part::sleep,      Part::waiting,  Part::latency,
                                      Part::transfer, Part::contention, Part::overhead, Part::polling};

constexpr std::string_view name_of(Part part) {
  constexpr std::array names{"compute", "sleep", "waiting", "latency", "transfer", "contention", "overhead", "polling"};
  return names[static_cast<std::size_t>(part)];
}

/// Seconds by Part.
struct Breakdown {
  double& operator[](Part part) { return seconds[static_cast<std::size_t>(part)]; }
  double operator[](Part part) const { return seconds[static_cast<std::size_t>(part)]; }

  Breakdown& operator+=(const Breakdown& other) {
    for (const Part part : all_parts) (*this)[part] += other[part];
    return *this;
  }

  [[nodiscard]] double total() const { return std::accumulate(seconds.begin(), seconds.end(), 0.0); }

  [[nodiscard]] Part largest() const {
    Part most = Part::compute;
    for (const Part part : all_parts) most = (*this)[part] > (*this)[most] ? part : most;
    return most;
  }

  std::array<double, all_parts.size()> seconds{};
};

}  // namespace smpisim
