// The scripts and styles of page/, as strings. Each file there is also one C++ raw string, between two comments that
// C++ reads differently from a browser. The string thus begins and ends inside a comment.
#pragma once

#include <string_view>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcomment"

namespace smpisim::page {

// clang-format off
inline constexpr std::string_view report_style = "/*"
#include "smpisim/report/page/report.css"
"*/";

inline constexpr std::string_view report_script = "/*"
#include "smpisim/report/page/widgets.js"
#include "smpisim/report/page/timeline.js"
#include "smpisim/report/page/figures.js"
"*/";

inline constexpr std::string_view study_style = "/*"
#include "smpisim/report/page/study.css"
"*/";
// clang-format on

}  // namespace smpisim::page

#pragma GCC diagnostic pop
