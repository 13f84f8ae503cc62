// The definitions of html_report.hpp.
#pragma once

#include <algorithm>

#include "smpisim/analysis/html_report.hpp"
#include "smpisim/analysis/report_data.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/report/page.hpp"
#include "smpisim/report/report_markup.hpp"

namespace smpisim {

HtmlReport::~HtmlReport() = default;

HtmlReport::HtmlReport(std::string path, std::string title) : file_{std::move(path)}, title_{std::move(title)} {}

void HtmlReport::on_run_begin(World& world) {
  const std::size_t trail_points =
      std::clamp<std::size_t>(all_trail_points / std::max(world.rank_count(), 1U), 256, 8192);
  activity_ = std::make_unique<detail::ActivityRecord>(world, world.rank_count());
  begin(world, activity_.get(), trail_points);
}

void HtmlReport::on_run_end(World& world, bool completed) {
  Analysis::on_run_end(world, completed);
  if (!activity_) return;
  if (facts_.empty()) add_fact("platform", world.platform().description());
  nlohmann::json data = detail::ReportData{explanation(), *activity_}.make(world, site_names());
  activity_.reset();
  data["title"] = title_;
  data["facts"] = facts_;
  data["version"] = version;
  for (const std::string_view text : {page::before_style, page::report_style, page::after_style}) file_.write(text);
  write_inert(data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  for (const std::string_view text : {page::after_data, page::report_script, page::after_script}) {
    file_.write(text);
  }
  file_.commit();
}

void HtmlReport::write_inert(std::string_view json) {
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    file_.write(json.substr(0, at));
    file_.write("\\u003c");
    json.remove_prefix(at + 1);
  }
  file_.write(json);
}

}  // namespace smpisim
