// An Analysis that also writes one self-contained page about the run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/analysis/analysis.hpp"
#include "smpisim/analysis/page/figures_js.hpp"
#include "smpisim/analysis/page/page_html.hpp"
#include "smpisim/analysis/page/timeline_js.hpp"
#include "smpisim/analysis/page/widgets_js.hpp"
#include "smpisim/analysis/report_data.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/trace/output_file.hpp"

namespace smpisim {

/// The file appears when the run ends, even if that is by a deadlock or an error.
class HtmlReport final : public Analysis {
 public:
  /// Throws OutputError at once if `path` cannot be written.
  explicit HtmlReport(std::string path, std::string title = "A simulated run")
      : file_{std::move(path)}, title_{std::move(title)} {}

  /// A row for the page's list of assumptions.
  void add_fact(std::string label, std::string text) { facts_.emplace_back(std::move(label), std::move(text)); }

  void on_run_begin(World& world) override {
    const std::size_t trail_points =
        std::clamp<std::size_t>(all_trail_points / std::max(world.endpoint_count(), 1U), 256, 8192);
    begin(world, &activity_.emplace(world, world.endpoint_count()), trail_points);
  }

  void on_run_end(World& world, bool completed) override {
    Analysis::on_run_end(world, completed);
    if (!activity_) return;
    if (facts_.empty()) add_fact("platform", world.platform().description());
    nlohmann::json data = detail::ReportData{explanation(), *activity_}.make(world, site_names());
    activity_.reset();
    data["title"] = title_;
    data["facts"] = facts_;
    data["version"] = version;
    file_.write(page::opening);
    write_inert(data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    for (const std::string_view text : {page::between, page::widgets, page::timeline, page::figures, page::closing}) {
      file_.write(text);
    }
    file_.commit();
  }

 private:
  /// Each rank may be on a path of its own until the end.
  static constexpr std::size_t all_trail_points = 1U << 22U;

  /// With no '<' left, nothing in the data can end its element.
  void write_inert(std::string_view json) {
    for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
      file_.write(json.substr(0, at));
      file_.write("\\u003c");
      json.remove_prefix(at + 1);
    }
    file_.write(json);
  }

  OutputFile file_;
  std::string title_;
  std::vector<std::pair<std::string, std::string>> facts_;
  std::optional<detail::ActivityRecord> activity_;
};

}  // namespace smpisim
