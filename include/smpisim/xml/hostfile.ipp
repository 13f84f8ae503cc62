// The definitions of hostfile.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/indices.hpp>
#include <range/v3/view/transform.hpp>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/platform/names.hpp"
#include "smpisim/platform/numbering.hpp"
#include "smpisim/xml/hostfile.hpp"

namespace smpisim {

namespace detail {

inline std::uint64_t parse_slots(std::string_view text) {
  const std::optional<std::uint64_t> count = parse_digits(trim(text));
  if (!count || *count == 0) throw_input_error(in_quotes(trim(text)), " is not a count of ranks, 1 or more");
  return *count;
}

/// Reads what follows the name on a line of Open MPI's, whose max_slots stands for slots when that is absent.
inline std::uint64_t parse_slot_options(std::string_view options) {
  std::optional<std::uint64_t> slots;
  std::uint64_t most = 1;
  while (!trim(options).empty()) {
    const std::string_view rest = trim(options);
    const std::string_view key = take_field(options, '=');
    if (equal_ignoring_case(key, "slots") && !slots) {
      slots = parse_slots(take_word(options));
    } else if (equal_ignoring_case(key, "max_slots") || equal_ignoring_case(key, "max-slots")) {
      most = parse_slots(take_word(options));
    } else {
      throw_input_error("unexpected ", in_quotes(rest), ": a line is NAME, NAME:COUNT or NAME slots=COUNT");
    }
  }
  return slots.value_or(most);
}

struct HostfileLine {
  HostId host;
  std::uint64_t count;
};

inline HostfileLine parse_hostfile_line(std::string_view line, const Platform& platform) {
  // A name may itself hold blanks or colons.
  if (const std::optional<HostId> host = platform.find_host(line)) return {*host, 1};
  if (const std::size_t colon = line.rfind(':'); colon != std::string_view::npos && line.find('=') == line.npos) {
    return {known_host(trim(line.substr(0, colon)), platform), parse_slots(line.substr(colon + 1))};
  }
  const HostId host = known_host(take_word(line), platform);
  return {host, parse_slot_options(line)};
}

}  // namespace detail

HostId known_host(std::string_view name, const Platform& platform) {
  if (const std::optional<HostId> host = platform.find_host(name)) return *host;
  constexpr HostId most_compared = 4096;
  const auto names = ranges::views::indices(std::min(platform.host_count(), most_compared)) |
                     ranges::views::transform([&](HostId id) { return platform.host(id).name(); }) | ranges::to_vector;
  const std::string last = platform.host(platform.host_count() - 1).name();
  throw_input_error("the platform has no host named ", detail::in_quotes(name), " (its hosts run from '", names.front(),
                    "' to '", last, "')", detail::suggestion(name, {names.begin(), names.end()}));
}

std::vector<HostId> parse_hostfile(std::string_view text, const Platform& platform, const std::string& name) {
  std::vector<HostId> entries;
  detail::for_each_line(text, name, 1, [&](std::string_view line) {
    const auto [host, count] = detail::parse_hostfile_line(line, platform);
    if (count > max_hostfile_entries - entries.size()) {
      throw_input_error("a hostfile holds at most ", max_hostfile_entries, " entries");
    }
    entries.insert(entries.end(), count, host);
  });
  if (entries.empty()) throw_input_error(name, ": the hostfile names no host");
  return entries;
}

std::vector<HostId> load_hostfile(const std::string& path, const Platform& platform) {
  return parse_hostfile(detail::read_text_file(path), platform, path);
}

}  // namespace smpisim
