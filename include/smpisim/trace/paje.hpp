// Writes a Paje trace, as pj_dump and ViTE read it, with SimGrid's names and event numbers.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/text.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/trace/states.hpp"
#include "smpisim/trace/timeline_writer.hpp"
#include "smpisim/trace/topology.hpp"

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

/// Give it to `Simulation::observe`. The file appears when the run ends, even if that is by a deadlock or an error.
class PajeWriter final : public detail::TimelineWriter {
 public:
  /// Throws OutputError at once if `path` cannot be written.
  explicit PajeWriter(std::string path, TracingConfig options = {})
      : TimelineWriter{std::move(path), std::move(options)} {}

  void on_rank_end(const Rank& rank) override {
    has_ended_[rank.id()] = true;
    destroy(rank_type, container(rank.id()));
  }

 private:
  // The aliases of types. Those of states and counters follow.
  static constexpr int rank_type = 1;
  static constexpr int host_type = 4;
  static constexpr int link_type = 5;
  static constexpr int speed = 6;
  static constexpr int core_count = 7;
  static constexpr int speed_used = 8;
  static constexpr int bandwidth = 9;
  static constexpr int latency = 10;
  static constexpr int bandwidth_used = 11;
  static constexpr int host_to_link = 12;
  static constexpr int link_to_link = 13;

  // The aliases of containers: the ranks from 1, then the hosts, then the links.
  static std::uint64_t container(RankId rank) { return std::uint64_t{rank} + 1; }
  [[nodiscard]] std::uint64_t host_container(std::uint64_t host) const { return 1 + world().endpoint_count() + host; }
  [[nodiscard]] std::uint64_t link_container(LinkId link) const {
    return host_container(std::uint64_t{world().platform().host_count()} + link);
  }

  std::string_view now() { return stamp_(world().now()); }
  [[nodiscard]] bool shows_platform() const { return options().platform || options().utilisation; }

  void write_opening() override {
    write_comments();
    for (std::size_t event = 0; event < detail::paje_events.size(); ++event) write_definition(event);
    if (options().group || shows_platform()) put("0 ", host_type, " 0 HOST\n");
    put("0 ", rank_type, ' ', options().group ? host_type : 0, " MPI\n2 2 1 MPI_STATE\n4 3 0 1 1 MPI_LINK\n");
    has_host_.assign(options().group || shows_platform() ? world().platform().host_count() : 0, false);
    if (shows_platform()) write_platform();
    has_ended_.assign(world().endpoint_count(), false);
    for (RankId rank = 0; rank < world().endpoint_count(); ++rank) {
      const std::uint64_t parent = options().group ? create_host(world().endpoint(rank).host()) : 0;
      put("6 ", now(), ' ', container(rank), " 1 ", parent, " \"rank-", rank, "\"\n");
    }
  }

  void write_comments() {
    put("# This file was written by smpisim ", std::string_view{version}, '\n');
    for (std::string_view rest = options().comment; !rest.empty();) {
      std::string line{take_field(rest, '\n')};
      std::ranges::replace_if(line, detail::is_control, ' ');
      for (std::size_t at = 0; at <= line.size(); at += detail::longest_name) {
        put("# ", std::string_view{line}.substr(at, detail::longest_name), '\n');
      }
    }
  }

  void write_definition(std::size_t event) {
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

  std::uint64_t create_host(const Host& host) {
    if (!has_host_[host.id()]) {
      put("6 ", now(), ' ', host_container(host.id()), ' ', host_type, " 0 ", detail::paje_string(host.name()), '\n');
    }
    has_host_[host.id()] = true;
    return host_container(host.id());
  }

  void write_platform() {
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

  void write_host(const Host& host) {
    const std::uint64_t alias = create_host(host);
    if (options().utilisation) set(speed_used, alias, 0);
    if (options().disable_power) return;
    set(speed, alias, world().processors().speed(host));
    set(core_count, alias, host.cores());
  }

  void write_link(LinkId link) {
    const LinkSpec& spec = world().platform().link_spec(link);
    const std::uint64_t alias = link_container(link);
    put("6 ", now(), ' ', alias, ' ', link_type, " 0 ", detail::paje_string(world().platform().link_name(link)), '\n');
    if (options().utilisation && !spec.fatpipe) set(bandwidth_used, alias, 0);
    if (options().disable_link) return;
    set(bandwidth, alias, world().network().bandwidth(spec));
    set(latency, alias, spec.latency * world().config().network.latency_scale);
  }

  void write_topology() {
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

  void write_closing() override {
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

  void destroy(int type, std::uint64_t alias) {
    if (!options().disable_destroy) put("7 ", now(), ' ', type, ' ', alias, '\n');
  }

  template <class Number>
  void set(int variable, std::uint64_t alias, Number value) {
    put("8 ", now(), ' ', variable, ' ', alias, ' ', value, '\n');
  }

  detail::StateText define_state(const CallType& type, Location where) override {
    const std::string name = state_name(type, "PMPI_");
    const auto [entry, is_new] = states_.try_emplace(name, next_alias_);
    if (is_new) {
      const bool is_plain = !name.empty() && name.find_first_of(" \t\r\n\"#") == std::string::npos;
      put("5 ", next_alias_++, " 2 ", is_plain ? name : detail::paje_string(name), " \"", state_colour(name), "\"\n");
    }
    if (!options().call_location) return {fmt::format(" {}", entry->second), "\n"};
    const Location line = world().resolve(where);
    return {fmt::format(" {}", entry->second),
            fmt::format(" {} {}\n", detail::paje_string(detail::file_name(world(), line)), line.line())};
  }

  void write_push(RankId rank, const detail::StateText& state, std::size_t bytes) override {
    if (options().display_sizes) return put("12 ", now(), " 2 ", container(rank), state.head, ' ', bytes, state.tail);
    put("12 ", now(), " 2 ", container(rank), state.head, state.tail);
  }

  void write_pop(RankId rank) override { put("13 ", now(), " 2 ", container(rank), '\n'); }

  template <class... Rest>
  void write_arrow(std::string_view event, RankId rank, const detail::Arrow& arrow, const Rest&... rest) {
    put(event, now(), " 3 0 PTP ", container(rank), ' ', container(arrow.from), '_', container(arrow.to), '_',
        arrow.tag, '_', arrow.number, rest..., '\n');
  }

  void write_arrow_start(const detail::Arrow& arrow) override {
    if (options().display_sizes) return write_arrow("15 ", arrow.from, arrow, ' ', arrow.bytes);
    write_arrow("15 ", arrow.from, arrow);
  }

  void write_arrow_end(const detail::Arrow& arrow) override { write_arrow("16 ", arrow.to, arrow); }

  void write_counter(RankId rank, std::size_t event, std::int64_t total) override {
    if (event == counters_.size()) {
      counters_.push_back(next_alias_++);
      put("1 ", counters_.back(), " 1 ", detail::paje_string(world().counters().names()[event]), " \"1 1 1\"\n");
    }
    set(counters_[event], container(rank), total);
  }

  void write_link_use(LinkId link, double used) override { set(bandwidth_used, link_container(link), used); }
  void write_host_use(HostId host, double used) override { set(speed_used, host_container(host), used); }

  detail::TimeStamp stamp_{1, decimals()};
  int next_alias_ = link_to_link + 1;
  std::map<std::string, int> states_;
  std::vector<int> counters_;
  std::vector<bool> has_ended_;
  std::vector<bool> has_host_;
};

}  // namespace smpisim
