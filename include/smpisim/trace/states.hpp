// The names and colours under which calls appear in a trace.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "smpisim/base/text.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim {

namespace detail {

struct StateColour {
  std::string_view name;
  std::string_view colour;
};

inline constexpr auto state_colours = std::to_array<StateColour>({
    {"accumulate", "1 0.3 0"},
    {"allgather", "1 0 0"},
    {"allgatherv", "1 0.52 0.52"},
    {"allreduce", "1 0 1"},
    {"alltoall", "0.52 0 1"},
    {"alltoallv", "0.78 0.52 1"},
    {"barrier", "0 0.39 0.78"},
    {"bcast", "0 0.78 0.39"},
    {"compare_and_swap", "0.3 1 0"},
    {"computing", "0 1 1"},
    {"exscan", "1 0.54 0.25"},
    {"finalize", "0 1 0"},
    {"gather", "1 1 0"},
    {"gatherv", "1 1 0.52"},
    {"get", "0 1 0.3"},
    {"get_accumulate", "0 1 0.3"},
    {"init", "0 1 0"},
    {"irecv", "1 0.52 0.52"},
    {"isend", "0.52 0.52 1"},
    {"migration", "0.2 0.5 0.2"},
    {"put", "0.3 1 0"},
    {"raccumulate", "1 0.3 0"},
    {"recv", "1 0 0"},
    {"reduce", "0 1 0"},
    {"reducescatter", "0.52 1 0.52"},
    {"rget", "0 1 0.3"},
    {"rget_accumulate", "1 0.3 0"},
    {"rput", "0.3 1 0"},
    {"scan", "1 0.58 0.23"},
    {"scatter", "1 0.74 0.54"},
    {"scatterv", "0.52 0 0.52"},
    {"send", "0 0 1"},
    {"sendrecv", "0 1 1"},
    {"sleeping", "0 0.5 0.5"},
    {"test", "0.52 0.52 0"},
    {"wait", "1 1 0"},
    {"waitall", "0.78 0.78 0"},
    {"waitany", "0.78 0.78 0.58"},
    {"win_complete", "0.8 1 0"},
    {"win_fence", "1 0 0.3"},
    {"win_flush", "1 0 0.3"},
    {"win_flush_all", "1 0.8 0"},
    {"win_flush_local", "1 0 0.8"},
    {"win_flush_local_all", "1 0 0.3"},
    {"win_lock", "1 0 0.3"},
    {"win_lock_all", "1 0 0.8"},
    {"win_post", "1 0 0.8"},
    {"win_start", "0.8 0 1"},
    {"win_unlock", "1 0 0.3"},
    {"win_unlock_all", "1 0.8 0"},
    {"win_wait", "1 0.8 0"},
});
static_assert(std::ranges::is_sorted(state_colours, {}, &StateColour::name));

}  // namespace detail

/// "R G B": that of the entry with this name, else of the alphabetically first one inside the name, else grey.
inline std::string_view state_colour(std::string_view state) {
  std::string name{state};
  std::ranges::transform(name, name.begin(), to_lower);
  if (name.starts_with("pmpi_")) name.erase(0, 5);
  const auto& table = detail::state_colours;
  auto entry = std::ranges::find(table, name, &detail::StateColour::name);
  if (entry == table.end()) {
    entry = std::ranges::find_if(table, [&](const auto& other) { return name.find(other.name) != std::string::npos; });
  }
  return entry == table.end() ? "0.5 0.5 0.5" : entry->colour;
}

/// "Send" after `prefix` for a call of MPI; other states have no prefix.
inline std::string state_name(const CallType& type, std::string_view prefix) {
  if (&type == &calls::compute) return "computing";
  if (&type == &calls::sleep) return "sleeping";
  if (&type == &calls::migrate) return "migration";
  std::string name = type.name;
  if (name.empty() || name.starts_with("shmem_")) return name;
  if (name.front() >= 'a' && name.front() <= 'z') name.front() = static_cast<char>(name.front() - 'a' + 'A');
  return std::string{prefix} + name;
}

}  // namespace smpisim
