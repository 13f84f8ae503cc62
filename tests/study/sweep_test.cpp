#include "smpisim/study/sweep.hpp"

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "smpisim/study/sweep_report.hpp"

namespace smpisim::sweep_test {

SweepRow done(int ranks, double makespan, const std::string& arguments = "") {
  return {{.ranks = ranks, .arguments = arguments}, {PointResult::Status::done, makespan, 7}};
}

TEST_CASE("a grid has each combination once, and a limit") {
  SweepGrid grid{{4, 8, 4}, {"a.xml", "b.xml"}, {{"smpi/os", {"1", "2", "3"}}}, {}};
  const std::vector<SweepPoint> points = grid.points();
  REQUIRE(points.size() == 12);
  CHECK(points[1].ranks == 8);
  CHECK(points[1].series() == "a.xml, smpi/os:1");
  CHECK(points[10].series() == "b.xml, smpi/os:3");
  for (int i = 0; i < 20; ++i) grid.options[std::to_string(i)] = {"x", "y"};
  CHECK_THROWS_WITH_AS(std::ignore = grid.points(), "a sweep has at most 100000 points", InputError);
}

TEST_CASE("speed-ups are against the fewest ranks of a series that finished") {
  std::vector<SweepRow> rows{done(8, 4), done(2, 10), {{.ranks = 1}, {}}, done(4, 3, "other")};
  add_speed_ups(rows, Scaling::strong);
  CHECK(rows[0].speed_up == 2.5);
  CHECK(rows[0].efficiency == 0.625);
  CHECK_FALSE(rows[2].speed_up);
  CHECK(rows[3].speed_up == 1);
  add_speed_ups(rows, Scaling::weak);
  CHECK(rows[0].speed_up == 10);
  CHECK(rows[0].efficiency == 2.5);
}

TEST_CASE("users' text stays text in the CSV and on the page") {
  const std::vector<SweepRow> rows{done(2, 0.1, "=SUM(\"a,b\")"), {{.ranks = 4}, {.error = "<script>"}}};
  CHECK(sweep_csv(rows) ==
        "ranks,platform,arguments,status,makespan,speed_up,efficiency,messages,error\n"
        "2,,\"'=SUM(\"\"a,b\"\")\",done,0.1,,,7,\n"
        "4,,,failed,,,,,<script>\n");
  const std::string page = sweep_page("<script>", rows, Scaling::strong);
  CHECK(page.find("<script") == std::string::npos);
  CHECK(page.find("<td>&lt;script&gt;</td>") != std::string::npos);
  CHECK(page.find("nan") == std::string::npos);
}

}  // namespace smpisim::sweep_test
