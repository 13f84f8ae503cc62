// Writes a Paje trace, as pj_dump and ViTE read it, with SimGrid's names and event numbers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/trace/timeline_writer.hpp"

namespace smpisim {

/// Give it to `Simulation::observe`. The file appears when the run ends, even if that is by a deadlock or an error.
class PajeWriter final : public detail::TimelineWriter {
 public:
  /// Throws OutputError at once if `path` cannot be written.
  explicit PajeWriter(std::string path, TracingConfig options = {})
      : TimelineWriter{std::move(path), std::move(options)} {}

  SMPISIM_INLINE void on_rank_end(const Rank& rank) override;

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
  [[nodiscard]] std::uint64_t host_container(std::uint64_t host) const { return 1 + world().rank_count() + host; }
  [[nodiscard]] std::uint64_t link_container(LinkId link) const {
    return host_container(std::uint64_t{world().platform().host_count()} + link);
  }

  std::string_view now() { return stamp_(world().now()); }
  [[nodiscard]] bool shows_platform() const { return options().platform || options().utilisation; }

  SMPISIM_INLINE void write_opening() override;

  SMPISIM_INLINE void write_comments();

  SMPISIM_INLINE void write_definition(std::size_t event);

  SMPISIM_INLINE std::uint64_t create_host(const Host& host);

  SMPISIM_INLINE void write_platform();

  SMPISIM_INLINE void write_host(const Host& host);

  SMPISIM_INLINE void write_link(LinkId link);

  SMPISIM_INLINE void write_topology();

  SMPISIM_INLINE void write_closing() override;

  SMPISIM_INLINE void destroy(int type, std::uint64_t alias);

  template <class Number>
  void set(int variable, std::uint64_t alias, Number value) {
    put("8 ", now(), ' ', variable, ' ', alias, ' ', value, '\n');
  }

  SMPISIM_INLINE detail::StateText define_state(const CallType& type, Location where) override;

  SMPISIM_INLINE void write_push(RankId rank, const detail::StateText& state, std::size_t bytes) override;

  SMPISIM_INLINE void write_pop(RankId rank) override;

  template <class... Rest>
  void write_arrow(std::string_view event, RankId rank, const detail::Arrow& arrow, const Rest&... rest) {
    put(event, now(), " 3 0 PTP ", container(rank), ' ', container(arrow.from), '_', container(arrow.to), '_',
        arrow.tag, '_', arrow.number, rest..., '\n');
  }

  SMPISIM_INLINE void write_arrow_start(const detail::Arrow& arrow) override;

  SMPISIM_INLINE void write_arrow_end(const detail::Arrow& arrow) override;

  SMPISIM_INLINE void write_counter(RankId rank, std::size_t event, std::int64_t total) override;

  SMPISIM_INLINE void on_link_use(LinkId link, double used) override;
  SMPISIM_INLINE void on_host_use(HostId host, double used) override;

  detail::TimeStamp stamp_{1, decimals()};
  int next_alias_ = link_to_link + 1;
  std::map<std::string, int> states_;
  std::vector<int> counters_;
  std::vector<bool> has_ended_;
  std::vector<bool> has_host_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/trace/paje.ipp"
#endif
