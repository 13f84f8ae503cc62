// Writes Chrome's trace JSON, which Perfetto opens: a track for each rank, a flow for each message, and counter tracks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/linkage.hpp"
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
  SMPISIM_INLINE static std::string json_string(std::string_view text);
  SMPISIM_INLINE static std::string json_name(std::string_view name);

  std::string_view now() { return stamp_(world().now()); }

  template <class... Rest>
  void write_event(std::string_view opening, RankId rank, const Rest&... rest) {
    put(opening, now(), ",\"pid\":", processes_[rank], ",\"tid\":", first_thread_ + rank, rest...);
  }

  SMPISIM_INLINE void name_process(std::uint64_t process, std::string_view name);

  SMPISIM_INLINE void write_opening() override;

  SMPISIM_INLINE void write_closing() override;

  SMPISIM_INLINE detail::StateText define_state(const CallType& type, Location where) override;

  SMPISIM_INLINE void write_push(RankId rank, const detail::StateText& state, std::size_t bytes) override;

  SMPISIM_INLINE void write_pop(RankId rank) override;

  /// A flow hangs on the slice that is open, so one of no length is made where there is none.
  SMPISIM_INLINE void write_flow(std::string_view opening, RankId rank, const detail::Arrow& arrow);

  SMPISIM_INLINE void write_arrow_start(const detail::Arrow& arrow) override;
  SMPISIM_INLINE void write_arrow_end(const detail::Arrow& arrow) override;

  SMPISIM_INLINE void write_counter(RankId rank, std::size_t event, std::int64_t total) override;

  SMPISIM_INLINE void write_use(int process, const std::string& name, std::string_view unit, double used);
  SMPISIM_INLINE void on_link_use(LinkId link, double used) override;
  SMPISIM_INLINE void on_host_use(HostId host, double used) override;

  detail::TimeStamp stamp_{1e6, std::max(0, decimals() - 6)};  // the format counts in microseconds
  std::uint64_t first_thread_ = 0;
  std::vector<std::uint64_t> processes_;
  std::vector<std::string> counters_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/trace/chrome.ipp"
#endif
