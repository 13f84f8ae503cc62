// The definitions of chrome.hpp.
#pragma once

#include <nlohmann/json.hpp>

#include "smpisim/base/version.hpp"
#include "smpisim/trace/chrome.hpp"
#include "smpisim/trace/states.hpp"

namespace smpisim {

std::string ChromeWriter::json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string ChromeWriter::json_name(std::string_view name) { return json_string(name.substr(0, detail::longest_name)); }

void ChromeWriter::name_process(std::uint64_t process, std::string_view name) {
  put(process == ranks_process ? "\n" : ",\n", R"({"ph":"M","name":"process_name","pid":)", process,
      R"(,"args":{"name":)", json_name(name), "}}");
}

void ChromeWriter::write_opening() {
  put(R"({"displayTimeUnit":"ns","otherData":{"generator":"smpisim )", std::string_view{version}, R"(","comment":)");
  file().write(json_string(options().comment));
  put(R"(},"traceEvents":[)");
  name_process(ranks_process, "ranks");
  if (options().utilisation) name_process(links_process, "links");
  if (options().utilisation) name_process(hosts_process, "hosts");
  std::vector<bool> is_named(options().group ? world().platform().host_count() : 0);
  first_thread_ = first_host_process + is_named.size();
  for (RankId rank = 0; rank < world().rank_count(); ++rank) {
    const Host& host = world().rank(rank).host();
    processes_.push_back(options().group ? first_host_process + host.id() : ranks_process);
    if (options().group && !is_named[host.id()]) name_process(processes_.back(), host.name());
    if (options().group) is_named[host.id()] = true;
    write_event(",\n{\"ph\":\"M\",\"ts\":", rank, R"(,"name":"thread_name","args":{"name":"rank )", rank, "\"}}");
  }
}

void ChromeWriter::write_closing() { put("\n]}\n"); }

detail::StateText ChromeWriter::define_state(const CallType& type, Location where) {
  const std::string line = detail::line_text(world(), where);
  const std::string name = ",\"name\":" + json_name(state_name(type, "MPI_"));
  const std::string place = line.empty() ? "" : "\"line\":" + json_name(line);
  if (options().display_sizes) return {name + R"(,"args":{"bytes":)", (place.empty() ? "" : "," + place) + "}}"};
  return {name, place.empty() ? "}" : ",\"args\":{" + place + "}}"};
}

void ChromeWriter::write_push(RankId rank, const detail::StateText& state, std::size_t bytes) {
  constexpr std::string_view opening = ",\n{\"ph\":\"B\",\"ts\":";
  if (options().display_sizes) return write_event(opening, rank, state.head, bytes, state.tail);
  write_event(opening, rank, state.head, state.tail);
}

void ChromeWriter::write_pop(RankId rank) { write_event(",\n{\"ph\":\"E\",\"ts\":", rank, '}'); }

void ChromeWriter::write_flow(std::string_view opening, RankId rank, const detail::Arrow& arrow) {
  const bool needs_slice = !is_in_state(rank);
  if (needs_slice) write_event(",\n{\"ph\":\"B\",\"ts\":", rank, R"(,"name":"message"})");
  write_event(opening, rank, R"(,"cat":"mpi","name":"message","id":)", arrow.number, '}');
  if (needs_slice) write_pop(rank);
}

void ChromeWriter::write_arrow_start(const detail::Arrow& arrow) {
  write_flow(",\n{\"ph\":\"s\",\"ts\":", arrow.from, arrow);
}

void ChromeWriter::write_arrow_end(const detail::Arrow& arrow) {
  write_flow(",\n{\"ph\":\"f\",\"bp\":\"e\",\"ts\":", arrow.to, arrow);
}

void ChromeWriter::write_counter(RankId rank, std::size_t event, std::int64_t total) {
  if (event == counters_.size()) counters_.push_back(json_name(world().counters().names()[event]));
  write_event(",\n{\"ph\":\"C\",\"ts\":", rank, R"(,"name":"rank )", rank, R"(","args":{)", counters_[event], ':',
              total, "}}");
}

void ChromeWriter::write_use(int process, const std::string& name, std::string_view unit, double used) {
  put(",\n{\"ph\":\"C\",\"ts\":", now(), ",\"pid\":", process, ",\"name\":", json_name(name), R"(,"args":{")", unit,
      "\":", used, "}}");
}

void ChromeWriter::on_link_use(LinkId link, double used) {
  write_use(links_process, world().platform().link_name(link), "bytes/s", used);
}

void ChromeWriter::on_host_use(HostId host, double used) {
  write_use(hosts_process, world().platform().host(host).name(), "flops/s", used);
}

}  // namespace smpisim
