// The definitions of trace.hpp.
#pragma once

#include <algorithm>

#include "smpisim/io/text_blocks.hpp"
#include "smpisim/replay/format/trace.hpp"
#include "smpisim/replay/format/trace_index.hpp"
#include "smpisim/replay/format/trace_parser.hpp"
#include "smpisim/replay/format/undefined_sources.hpp"

namespace smpisim {

namespace detail::ti {

inline Trace finish_trace(std::shared_ptr<TraceData> trace, std::string_view name) {
  trace->spool.finish();
  trace->ranks = std::max(trace->spool.ranks(), trace->files.size());
  const std::size_t active = trace->spool.ranks_with_records();
  if (active == 0) throw_input_error(name, " holds no action");
  if (trace->ranks > 2 * active + 65536) {
    throw_input_error(name, " has a line for rank ", trace->ranks - 1, ", but lines for only ", active, " ranks");
  }
  if (active < trace->ranks) {
    trace->remarks.add(concat(name, ": ", trace->ranks - active, " of its ", trace->ranks, " ranks have no line"));
  }
  // A file that lost its end, or that an earlier smpisim or SimGrid wrote, has no comment to say so.
  const bool lacks_ends = (trace->is_recording || trace->is_from_simgrid) && trace->finalize_lines < trace->ranks;
  if (trace->says_cut_short || lacks_ends) {
    trace->remarks.add(concat(name, " was cut short, so the predicted time is that of only a part of the run"));
  }
  if (trace->has_undefined_source) resolve_undefined_sources(*trace);
  return Trace{std::move(trace)};
}

inline void parse_listed_files(TraceData& trace, TextBlocks& text, const TraceIndex& index) {
  TraceParser parser{trace};
  for (std::size_t entry = 0; entry < index.size(); ++entry) {
    parser.begin_file(index.open(entry, text, trace.remarks), index.size() == 1 ? TraceParser::all_ranks : entry);
    for (std::string_view block = text.next(); !block.empty(); block = text.next()) parser.parse(block);
    if (parser.taken_lines == 0 && parser.skipped_lines > 0) {
      throw_input_error(index.where(entry), ": ", trace.files.back(), " has no line for rank ", entry,
                        "; an index lists the traces in the order of their ranks");
    }
  }
  trace.is_from_simgrid = !trace.is_recording && index.is_from_simgrid();
}

}  // namespace detail::ti

int Trace::ranks() const { return static_cast<int>(data_->ranks); }

std::vector<std::string> Trace::files() const { return {data_->files.begin(), data_->files.end()}; }

bool Trace::is_from_simgrid() const { return data_->is_from_simgrid; }

std::span<const std::string> Trace::remarks() const { return data_->remarks.all(); }

Trace load_trace(const std::string& path, std::size_t memory_budget) {
  using namespace detail::ti;
  auto trace = std::make_shared<TraceData>(memory_budget);
  detail::TextBlocks text;
  if (!text.open(path)) throw_input_error("cannot read ", path, ": ", detail::TextBlocks::reason());
  // Until the first line that says something, either reading holds.
  TraceParser parser{*trace};
  TraceIndex index{path};
  parser.begin_file(path);
  std::string_view block = text.next();
  for (; !block.empty() && first_statement(block).empty(); block = text.next()) {
    parser.parse(block);
    index.parse(block);
  }
  if (block.empty() || is_action(first_statement(block))) {
    for (; !block.empty(); block = text.next()) parser.parse(block);
    trace->is_from_simgrid = !trace->is_recording && is_named_by_simgrid(path);
  } else {
    for (; !block.empty(); block = text.next()) index.parse(block);
    index.finish();
    trace->files.clear();
    parse_listed_files(*trace, text, index);
  }
  return finish_trace(std::move(trace), path);
}

Trace parse_trace(std::string_view text, const std::string& name, std::size_t memory_budget) {
  auto trace = std::make_shared<detail::ti::TraceData>(memory_budget);
  detail::ti::TraceParser parser{*trace};
  parser.begin_file(name);
  text = detail::plain_text(text, name);
  const std::size_t whole_lines = text.rfind('\n') + 1;
  parser.parse(text.substr(0, whole_lines));
  parser.parse(std::string{text.substr(whole_lines)} + '\n');
  return detail::ti::finish_trace(std::move(trace), name);
}

}  // namespace smpisim
