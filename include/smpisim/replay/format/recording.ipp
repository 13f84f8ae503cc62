// The definitions of recording.hpp.
#pragma once

#include "smpisim/replay/format/recording.hpp"
#include "smpisim/replay/format/trace.ipp"

namespace smpisim {

Trace Recording::trace(const std::string& name) const {
  auto data = std::make_shared<detail::ti::TraceData>(detail::RankSpool::default_budget);
  detail::ti::TraceParser parser{*data};
  parser.begin_file(name);
  parser.parse(header(is_whole_));
  for (std::size_t rank = 0; rank < ranks(); ++rank) emit(rank, [&](std::string_view block) { parser.parse(block); });
  return detail::ti::finish_trace(std::move(data), name);
}

}  // namespace smpisim
