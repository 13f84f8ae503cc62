// The numbers that time-independent traces give a meaning to, and the KEY=VALUE fields that smpisim adds.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "smpisim/call/call_type.hpp"

namespace smpisim::detail::ti {

using namespace call_kinds;

/// A recording starts with this comment and the version of the additions that it uses.
inline constexpr std::string_view version_comment = "# smpisim trace, version ";
inline constexpr int version = 1;
/// Follows it in the recording of a run that did not reach its end.
inline constexpr std::string_view cut_short_comment = "# cut short: the recorded run did not reach its end";

/// What SimGrid writes both for MPI_ANY_SOURCE and for MPI_PROC_NULL.
inline constexpr int undefined_rank = -333;

/// The bytes of each datatype code, from 0.
// clang-format off
inline constexpr std::array<std::uint8_t, 60> type_sizes{
    8, 4, 1, 2, 8, 4, 1, 8, 1, 1, 2, 4, 8, 8, 16, 4, 1, 1, 2, 4, 8, 1, 2, 4, 8, 8, 16, 32, 8, 8,
    8, 16, 16, 8, 8, 8, 16, 16, 4, 4, 8, 16, 8, 16, 16, 4, 2, 4, 8, 16, 32, 1, 8, 16, 32, 0, 0, 1, 8, 8};
// clang-format on
inline constexpr int byte_code = 6;
inline constexpr int derived_code = -1;

// clang-format off

enum class Key : std::uint8_t {
  req, more, source, tag, room, cancelled, persistent, exact, wtime, host, comm, made, element, relement, derived,
  inplace, ordered, typed, peer, win, shared, reads, values, listed, spin
};

inline constexpr auto key_names = std::to_array<std::string_view>({
    "req", "more", "source", "tag", "room", "cancelled", "persistent", "exact", "wtime", "host", "comm", "made",
    "element", "relement", "derived", "inplace", "ordered", "typed", "peer", "win", "shared", "reads", "values", "listed",
    "spin"});

// clang-format on

}  // namespace smpisim::detail::ti
