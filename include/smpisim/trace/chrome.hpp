// Writes Chrome's trace JSON, which Perfetto opens: a track for each rank, a flow for each message, and counter tracks.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/version.hpp"
#include "smpisim/trace/states.hpp"
#include "smpisim/trace/timeline_writer.hpp"

namespace smpisim {

/// Give it to `Simulation::observe`. The file appears when the run ends, even if that is by a deadlock or an error.
class ChromeWriter final : public detail::TimelineWriter {
 public:
  /// Throws OutputError at once if `path` cannot be written.
  explicit ChromeWriter(std::string path, TracingConfig options = {})
      : TimelineWriter{std::move(path), std::move(options)} {}

 private:
  // Perfetto keeps processes and threads in one space of numbers. Ranks come last, after any host.
  static constexpr int ranks_process = 1;
  static constexpr int links_process = 2;
  static constexpr int hosts_process = 3;
  static constexpr std::uint64_t first_host_process = 4;

  /// A name need not be UTF-8.
  static std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  static std::string json_name(std::string_view name) { return json_string(name.substr(0, detail::longest_name)); }

  std::string_view now() { return stamp_(world().now()); }

  template <class... Rest>
  void write_event(std::string_view opening, RankId rank, const Rest&... rest) {
    put(opening, now(), ",\"pid\":", processes_[rank], ",\"tid\":", first_thread_ + rank, rest...);
  }

  void name_process(std::uint64_t process, std::string_view name) {
    put(process == ranks_process ? "\n" : ",\n", R"({"ph":"M","name":"process_name","pid":)", process,
        R"(,"args":{"name":)", json_name(name), "}}");
  }

  void write_opening() override {
    put(R"({"displayTimeUnit":"ns","otherData":{"generator":"smpisim )", std::string_view{version}, R"(","comment":)");
    file().write(json_string(options().comment));
    put(R"(},"traceEvents":[)");
    name_process(ranks_process, "ranks");
    if (options().utilisation) name_process(links_process, "links");
    if (options().utilisation) name_process(hosts_process, "hosts");
    std::vector<bool> is_named(options().group ? world().platform().host_count() : 0);
    first_thread_ = first_host_process + is_named.size();
    for (RankId rank = 0; rank < world().endpoint_count(); ++rank) {
      const Host& host = world().endpoint(rank).host();
      processes_.push_back(options().group ? first_host_process + host.id() : ranks_process);
      if (options().group && !is_named[host.id()]) name_process(processes_.back(), host.name());
      if (options().group) is_named[host.id()] = true;
      write_event(",\n{\"ph\":\"M\",\"ts\":", rank, R"(,"name":"thread_name","args":{"name":"rank )", rank, "\"}}");
    }
  }

  void write_closing() override { put("\n]}\n"); }

  detail::StateText define_state(const CallType& type, Location where) override {
    const std::string line = detail::line_text(world(), where);
    const std::string name = ",\"name\":" + json_name(state_name(type, "MPI_"));
    const std::string place = line.empty() ? "" : "\"line\":" + json_name(line);
    if (options().display_sizes) return {name + R"(,"args":{"bytes":)", (place.empty() ? "" : "," + place) + "}}"};
    return {name, place.empty() ? "}" : ",\"args\":{" + place + "}}"};
  }

  void write_push(RankId rank, const detail::StateText& state, std::size_t bytes) override {
    constexpr std::string_view opening = ",\n{\"ph\":\"B\",\"ts\":";
    if (options().display_sizes) return write_event(opening, rank, state.head, bytes, state.tail);
    write_event(opening, rank, state.head, state.tail);
  }

  void write_pop(RankId rank) override { write_event(",\n{\"ph\":\"E\",\"ts\":", rank, '}'); }

  /// A flow hangs on the slice that is open, so one of no length is made where there is none.
  void write_flow(std::string_view opening, RankId rank, const detail::Arrow& arrow) {
    const bool needs_slice = !is_in_state(rank);
    if (needs_slice) write_event(",\n{\"ph\":\"B\",\"ts\":", rank, R"(,"name":"message"})");
    write_event(opening, rank, R"(,"cat":"mpi","name":"message","id":)", arrow.number, '}');
    if (needs_slice) write_pop(rank);
  }

  void write_arrow_start(const detail::Arrow& arrow) override {
    write_flow(",\n{\"ph\":\"s\",\"ts\":", arrow.from, arrow);
  }
  void write_arrow_end(const detail::Arrow& arrow) override {
    write_flow(",\n{\"ph\":\"f\",\"bp\":\"e\",\"ts\":", arrow.to, arrow);
  }

  void write_counter(RankId rank, std::size_t event, std::int64_t total) override {
    if (event == counters_.size()) counters_.push_back(json_name(world().counters().names()[event]));
    write_event(",\n{\"ph\":\"C\",\"ts\":", rank, R"(,"name":"rank )", rank, R"(","args":{)", counters_[event], ':',
                total, "}}");
  }

  void write_use(int process, const std::string& name, std::string_view unit, double used) {
    put(",\n{\"ph\":\"C\",\"ts\":", now(), ",\"pid\":", process, ",\"name\":", json_name(name), R"(,"args":{")", unit,
        "\":", used, "}}");
  }
  void write_link_use(LinkId link, double used) override {
    write_use(links_process, world().platform().link_name(link), "bytes/s", used);
  }
  void write_host_use(HostId host, double used) override {
    write_use(hosts_process, world().platform().host(host).name(), "flops/s", used);
  }

  detail::TimeStamp stamp_{1e6, std::max(0, decimals() - 6)};  // the format counts in microseconds
  std::uint64_t first_thread_ = 0;
  std::vector<std::uint64_t> processes_;
  std::vector<std::string> counters_;
};

}  // namespace smpisim
