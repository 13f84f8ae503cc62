// The lines of a time-independent trace while it is being recorded, and what they are then turned into.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "smpisim/io/rank_spool.hpp"
#include "smpisim/replay/format/codes.hpp"
#include "smpisim/replay/format/trace.hpp"

namespace smpisim {

namespace detail::ti {

/// Appends fields to a line. Numbers are written so that they read back exactly.
class Line {
 public:
  explicit Line(std::string& text) : text_{text} {}

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Line& operator<<(Number value) {
    return put(' ', value);
  }

  /// A name from a program or a platform, with whatever would end the field replaced.
  Line& word(std::string_view name) {
    text_ += name.empty() ? " _" : " ";
    for (const char letter : name) text_ += static_cast<unsigned char>(letter) <= ' ' || letter == '#' ? '_' : letter;
    return *this;
  }

  template <class Number>
  Line& key(Key name, Number value) {
    text_.append(1, ' ').append(key_names[static_cast<std::size_t>(name)]);
    return put('=', value);
  }

  Line& mark(Key name, bool is_set = true) { return is_set ? key(name, 1) : *this; }

 private:
  template <class Number>
  Line& put(char separator, Number value) {
    std::array<char, 32> digits{separator};
    const char* const end = std::to_chars(digits.data() + 1, digits.data() + digits.size(), value).ptr;
    text_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
    return *this;
  }

  std::string& text_;
};

/// What became of the send, receive or probe of an earlier line.
struct Outcome {
  static constexpr int unknown = -1;

  [[nodiscard]] bool says_anything() const { return source != unknown || room != 0 || cancelled; }

  void append_to(std::string& text) const {
    Line fields{text};
    if (source != unknown) fields.key(Key::source, source).key(Key::tag, tag);
    if (room != 0) fields.key(Key::room, room);
    fields.mark(Key::cancelled, cancelled);
  }

  std::uint64_t line = 0;  ///< among its rank's, from 1
  int source = unknown;    ///< with the tag, what a wildcard took
  int tag = unknown;
  std::size_t room = 0;  ///< the size of a message that was truncated
  bool cancelled = false;
};

}  // namespace detail::ti

/// Takes bounded memory, but for 32 bytes for each wildcard that is matched after a later line has been written.
class Recording {
 public:
  explicit Recording(std::size_t ranks, std::size_t memory_budget = detail::RankSpool::default_budget)
      : spool_{memory_budget}, ranks_(ranks) {}

  [[nodiscard]] std::size_t ranks() const { return ranks_.size(); }

  /// The line stays open to further fields until the rank's next one starts.
  detail::ti::Line start_line(std::size_t rank, std::string_view action) {
    RankLines& lines = ranks_[rank];
    if (lines.count++ > 0) spool_.append(rank, lines.last);
    lines.last.assign(action);
    return last_line(rank);
  }

  [[nodiscard]] detail::ti::Line last_line(std::size_t rank) { return detail::ti::Line{ranks_[rank].last}; }
  [[nodiscard]] std::uint64_t line_count(std::size_t rank) const { return ranks_[rank].count; }

  void amend(std::size_t rank, const detail::ti::Outcome& outcome) {
    RankLines& lines = ranks_[rank];
    if (!outcome.says_anything()) return;
    if (outcome.line == lines.count) return outcome.append_to(lines.last);
    lines.outcomes.push_back(outcome);
  }

  /// Call it once, after the last line and before anything below.
  void finish(bool is_whole = true) {
    is_whole_ = is_whole;
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
      if (ranks_[rank].count > 0) spool_.append(rank, ranks_[rank].last);
      std::ranges::sort(ranks_[rank].outcomes, {}, &detail::ti::Outcome::line);
    }
    spool_.finish();
  }

  /// Whether the run reached its end.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  static std::string header(bool is_whole) {
    return concat(detail::ti::version_comment, detail::ti::version, '\n',
                  is_whole ? "" : concat(detail::ti::cut_short_comment, '\n'));
  }

  /// Gives `take` the rank's text, in blocks of whole lines.
  template <class Take>
  void emit(std::size_t rank, Take take) const {
    const std::string prefix = std::to_string(rank) + ' ';
    const std::vector<detail::ti::Outcome>& outcomes = ranks_[rank].outcomes;
    auto outcome = outcomes.begin();
    detail::RankSpool::Reader reader{spool_, rank};
    std::string block;
    for (std::uint64_t line = 1; line <= ranks_[rank].count; ++line) {
      block.append(prefix).append(reader.next());
      for (; outcome != outcomes.end() && outcome->line == line; ++outcome) outcome->append_to(block);
      block += '\n';
      if (block.size() < 32768 && line < ranks_[rank].count) continue;
      take(std::string_view{block});
      block.clear();
    }
  }

  /// The whole trace, a rank at a time.
  [[nodiscard]] std::string text() const {
    std::string all = header(is_whole_);
    for (std::size_t rank = 0; rank < ranks(); ++rank) emit(rank, [&all](std::string_view block) { all += block; });
    return all;
  }

  /// Ready to replay, with no file written. `name` stands for its file in messages.
  [[nodiscard]] SMPISIM_INLINE Trace trace(const std::string& name = "recording") const;

 private:
  struct RankLines {
    std::string last;
    std::uint64_t count = 0;
    std::vector<detail::ti::Outcome> outcomes;
  };

  detail::RankSpool spool_;
  std::vector<RankLines> ranks_;
  bool is_whole_ = true;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/replay/format/recording.ipp"
#endif
