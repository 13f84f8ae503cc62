// The definitions of paje.hpp.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "smpisim/base/text.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/flow/machine.hpp"
#include "smpisim/trace/paje.hpp"
#include "smpisim/trace/platform_graph.hpp"
#include "smpisim/trace/states.hpp"

namespace smpisim {

namespace detail {

/// Each event's name and fields. Its number is its position.
inline constexpr auto paje_events = std::to_array<std::string_view>({
    "DefineContainerType Alias Type Name",
    "DefineVariableType Alias Type Name Color",
    "DefineStateType Alias Type Name",
    "DefineEventType Alias Type Name",
    "DefineLinkType Alias Type StartContainerType EndContainerType Name",
    "DefineEntityValue Alias Type Name Color",
    "CreateContainer Time Alias Type Container Name",
    "DestroyContainer Time Type Name",
    "SetVariable Time Type Container Value",
    "AddVariable Time Type Container Value",
    "SubVariable Time Type Container Value",
    "SetState Time Type Container Value",
    "PushState Time Type Container Value",
    "PopState Time Type Container",
    "ResetState Time Type Container",
    "StartLink Time Type Container Value StartContainer Key",
    "EndLink Time Type Container Value EndContainer Key",
    "NewEvent Time Type Container Value",
});

inline bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }

/// The format has no escapes, so what would end a field or a line is replaced.
inline std::string paje_string(std::string_view text) {
  std::string inside{text.empty() ? "?" : text.substr(0, longest_name)};
  std::ranges::replace(inside, '"', '\'');
  std::ranges::replace_if(inside, is_control, ' ');
  return '"' + inside + '"';
}

}  // namespace detail

void PajeWriter::on_rank_end(const Rank& rank) {
  has_ended_[rank.id()] = true;
  destroy(rank_type, container(rank.id()));
}

void PajeWriter::write_opening() {
  write_comments();
  for (std::size_t event = 0; event < detail::paje_events.size(); ++event) write_definition(event);
  if (options().group || shows_platform()) put("0 ", host_type, " 0 HOST\n");
  put("0 ", rank_type, ' ', options().group ? host_type : 0, " MPI\n2 2 1 MPI_STATE\n4 3 0 1 1 MPI_LINK\n");
  has_host_.assign(options().group || shows_platform() ? world().platform().host_count() : 0, false);
  if (shows_platform()) write_platform();
  has_ended_.assign(world().rank_count(), false);
  for (RankId rank = 0; rank < world().rank_count(); ++rank) {
    const std::uint64_t parent = options().group ? create_host(world().rank(rank).host()) : 0;
    put("6 ", now(), ' ', container(rank), " 1 ", parent, " \"rank-", rank, "\"\n");
  }
}

void PajeWriter::write_comments() {
  put("# This file was written by smpisim ", std::string_view{version}, '\n');
  for (std::string_view rest = options().comment; !rest.empty();) {
    std::string line{take_field(rest, '\n')};
    std::ranges::replace_if(line, detail::is_control, ' ');
    for (std::size_t at = 0; at <= line.size(); at += detail::longest_name) {
      put("# ", std::string_view{line}.substr(at, detail::longest_name), '\n');
    }
  }
}

void PajeWriter::write_definition(std::size_t event) {
  std::string_view fields = detail::paje_events[event];
  const std::string_view name = take_field(fields, ' ');
  put("%EventDef Paje", name, ' ', event, '\n');
  while (!fields.empty()) {
    const std::string_view field = take_field(fields, ' ');
    const bool is_number = field == "Value" && name.ends_with("Variable");
    put("%       ", field,
        field == "Time"    ? " date\n"
        : field == "Color" ? " color\n"
        : is_number        ? " double\n"
                           : " string\n");
  }
  if (options().display_sizes && (name == "PushState" || name == "StartLink")) put("%       Size int\n");
  if (options().call_location && name == "PushState") put("%       Fname string\n%       Lnumber int\n");
  put("%EndEventDef\n");
}

std::uint64_t PajeWriter::create_host(const Host& host) {
  if (!has_host_[host.id()]) {
    put("6 ", now(), ' ', host_container(host.id()), ' ', host_type, " 0 ", detail::paje_string(host.name()), '\n');
  }
  has_host_[host.id()] = true;
  return host_container(host.id());
}

void PajeWriter::write_platform() {
  const Platform& platform = world().platform();
  const auto define = [this](bool is_wanted, int alias, int owner, std::string_view name) {
    if (!is_wanted) return;
    put("1 ", alias, ' ', owner, ' ', name, name.ends_with("used") ? " \"0.5 0.5 0.5\"\n" : " \"1 1 1\"\n");
  };
  put("0 ", link_type, " 0 LINK\n");
  define(!options().disable_power, speed, host_type, "speed");
  define(!options().disable_power, core_count, host_type, "core_count");
  define(options().utilisation, speed_used, host_type, "speed_used");
  define(!options().disable_link, bandwidth, link_type, "bandwidth");
  define(!options().disable_link, latency, link_type, "latency");
  define(options().utilisation, bandwidth_used, link_type, "bandwidth_used");
  for (HostId id = 0; id < platform.host_count(); ++id) write_host(platform.host(id));
  for (LinkId link = 0; link < platform.link_count(); ++link) write_link(link);
  if (options().topology) write_topology();
}

void PajeWriter::write_host(const Host& host) {
  const std::uint64_t alias = create_host(host);
  if (options().utilisation) set(speed_used, alias, 0);
  if (options().disable_power) return;
  set(speed, alias, world().processors().speed(host));
  set(core_count, alias, host.cores());
}

void PajeWriter::write_link(LinkId link) {
  const LinkSpec& spec = world().platform().link_spec(link);
  const std::uint64_t alias = link_container(link);
  put("6 ", now(), ' ', alias, ' ', link_type, " 0 ", detail::paje_string(world().platform().link_name(link)), '\n');
  if (options().utilisation && !spec.fatpipe) set(bandwidth_used, alias, 0);
  if (options().disable_link) return;
  set(bandwidth, alias, world().network().bandwidth(spec));
  set(latency, alias, spec.latency * world().config().network.latency_scale);
}

void PajeWriter::write_topology() {
  put("4 ", host_to_link, " 0 ", host_type, ' ', link_type, " HOST-LINK\n");
  put("4 ", link_to_link, " 0 ", link_type, ' ', link_type, " LINK-LINK\n");
  std::uint64_t key = 0;
  for (const auto& [from, to] : detail::adjacent_pairs(world().platform())) {
    const int type = from < world().platform().host_count() ? host_to_link : link_to_link;
    put("15 ", now(), ' ', type, " 0 topology ", host_container(from), ' ', key,
        options().display_sizes ? " 0\n" : "\n");
    put("16 ", now(), ' ', type, " 0 topology ", host_container(to), ' ', key, '\n');
    ++key;
  }
}

void PajeWriter::write_closing() {
  for (RankId rank = 0; rank < has_ended_.size(); ++rank) {
    if (!has_ended_[rank]) destroy(rank_type, container(rank));
  }
  for (HostId host = 0; host < has_host_.size(); ++host) {
    if (has_host_[host]) destroy(host_type, host_container(host));
  }
  for (LinkId link = 0; shows_platform() && link < world().platform().link_count(); ++link) {
    destroy(link_type, link_container(link));
  }
}

void PajeWriter::destroy(int type, std::uint64_t alias) {
  if (!options().disable_destroy) put("7 ", now(), ' ', type, ' ', alias, '\n');
}

detail::StateText PajeWriter::define_state(const CallType& type, Location where) {
  const std::string name = state_name(type, "PMPI_");
  const auto [entry, is_new] = states_.try_emplace(name, next_alias_);
  if (is_new) {
    put("5 ", next_alias_++, " 2 ", name, " \"", state_colour(type), "\"\n");
  }
  if (!options().call_location) return {fmt::format(" {}", entry->second), "\n"};
  const Location line = world().resolve(where);
  return {fmt::format(" {}", entry->second),
          fmt::format(" {} {}\n", detail::paje_string(line.file_name(world().config().absolute_paths)), line.line())};
}

void PajeWriter::write_push(RankId rank, const detail::StateText& state, std::size_t bytes) {
  if (options().display_sizes) return put("12 ", now(), " 2 ", container(rank), state.head, ' ', bytes, state.tail);
  put("12 ", now(), " 2 ", container(rank), state.head, state.tail);
}

void PajeWriter::write_pop(RankId rank) { put("13 ", now(), " 2 ", container(rank), '\n'); }

void PajeWriter::write_arrow_start(const detail::Arrow& arrow) {
  if (options().display_sizes) return write_arrow("15 ", arrow.from, arrow, ' ', arrow.bytes);
  write_arrow("15 ", arrow.from, arrow);
}

void PajeWriter::write_arrow_end(const detail::Arrow& arrow) { write_arrow("16 ", arrow.to, arrow); }

void PajeWriter::write_counter(RankId rank, std::size_t event, std::int64_t total) {
  if (event == counters_.size()) {
    counters_.push_back(next_alias_++);
    put("1 ", counters_.back(), " 1 ", detail::paje_string(world().counters().names()[event]), " \"1 1 1\"\n");
  }
  set(counters_[event], container(rank), total);
}

void PajeWriter::on_link_use(LinkId link, double used) { set(bandwidth_used, link_container(link), used); }

void PajeWriter::on_host_use(HostId host, double used) { set(speed_used, host_container(host), used); }

}  // namespace smpisim
