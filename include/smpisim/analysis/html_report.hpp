// An Analysis that also writes one self-contained page about the run.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/analysis/analysis.hpp"
#include "smpisim/io/output_file.hpp"

namespace smpisim {

namespace detail {
class ActivityRecord;
}

/// The file appears when the run ends, even if that is by a deadlock or an error.
class HtmlReport final : public Analysis {
 public:
  /// Throws OutputError at once if `path` cannot be written.
  SMPISIM_INLINE explicit HtmlReport(std::string path, std::string title = "A simulated run");

  SMPISIM_INLINE ~HtmlReport() override;

  /// A row for the page's list of assumptions.
  void add_fact(std::string label, std::string text) { facts_.emplace_back(std::move(label), std::move(text)); }

  SMPISIM_INLINE void on_run_begin(World& world) override;

  SMPISIM_INLINE void on_run_end(World& world, bool completed) override;

 private:
  /// Each rank may be on a path of its own until the end.
  static constexpr std::size_t all_trail_points = 1U << 22U;

  /// With no '<' left, nothing in the data can end its element.
  SMPISIM_INLINE void write_inert(std::string_view json);

  OutputFile file_;
  std::string title_;
  std::vector<std::pair<std::string, std::string>> facts_;
  std::unique_ptr<detail::ActivityRecord> activity_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/analysis/html_report.ipp"
#endif
