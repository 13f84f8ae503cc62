// Turns the lines of a trace into packed actions, sorted by rank. It checks what can be told from one line alone.
#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <range/v3/view/remove.hpp>
#include <range/v3/view/transform.hpp>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "smpisim/base/nearest.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/data/group.hpp"
#include "smpisim/io/rank_spool.hpp"
#include "smpisim/replay/format/action.hpp"

namespace smpisim::detail::ti {

/// A receiving rank and a tag.
using Mailbox = std::pair<int, int>;

struct TraceData {
  explicit TraceData(std::size_t memory_budget) : spool{memory_budget} {}

  [[nodiscard]] const char* file_of(std::size_t rank) const { return files[rank < files.size() ? rank : 0].c_str(); }

  RankSpool spool;
  std::size_t ranks = 0;
  std::deque<std::string> files;  ///< one for all the ranks, or one for each
  std::deque<std::string> words;  ///< the names in `location` and `migrate` lines, which hold their indices
  std::size_t default_type_size = 1;
  bool is_recording = false;     ///< written by smpisim
  bool is_from_simgrid = false;  ///< its files are named as SimGrid's writer names them
  bool says_cut_short = false;
  std::size_t finalize_lines = 0;
  bool has_one_sided = false;
  bool makes_windows = false;
  bool has_undefined_source = false;  ///< some irecv is from -333
  std::set<Mailbox> null_sources;     ///< where that stands for MPI_PROC_NULL
  Remarks remarks;
};

class TraceParser {
 public:
  static constexpr std::size_t all_ranks = SIZE_MAX;

  explicit TraceParser(TraceData& trace) : trace_{trace} {}

  /// Lines that are not for `only_rank` will be skipped.
  void begin_file(std::string name, std::size_t only_rank = all_ranks) {
    file_ = trace_.files.emplace_back(std::move(name)).c_str();
    only_rank_ = only_rank;
    line_ = 0;
    taken_lines = skipped_lines = 0;
  }

  /// `lines` ends with the end of a line, so that no scan runs past it.
  void parse(std::string_view lines) {
    const char* at = lines.data();
    const char* const end = at + lines.size();
    while (at != end) {
      if (line_ < UINT32_MAX - 1) ++line_;
      at = parse_line(skip_blanks(at));
      at += *at == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1;
    }
  }

  // Of the current file.
  std::size_t taken_lines = 0;
  std::size_t skipped_lines = 0;

 private:
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  static bool ends_word(char letter) {
    return static_cast<unsigned char>(letter) <= ' ' && (is_blank(letter) || is_line_end(letter));
  }
  static bool ends_fields(char letter) { return is_line_end(letter) || letter == '#'; }

  static const char* skip_blanks(const char* at) {
    while (is_blank(*at)) ++at;
    return at;
  }

  static const char* end_of_line(const char* at) {
    while (!is_line_end(*at)) ++at;
    return at;
  }

  static std::string_view word_at(const char* at) {
    const char* end = at;
    while (!ends_word(*end)) ++end;
    return {at, end};
  }

  /// Takes a word of 1 to 15 digits, or else leaves `at` alone.
  static bool take_natural(const char*& at, std::uint64_t& value) {
    const char* end = at;
    for (value = 0; is_digit(*end); ++end) value = value * 10 + static_cast<unsigned>(*end - '0');
    if (end == at || end - at > 15 || !ends_word(*end)) return false;
    at = end;
    return true;
  }

  /// Returns the end of the line.
  const char* parse_line(const char* at) {
    std::uint64_t rank = 0;
    if (!take_natural(at, rank) || rank >= max_ranks) [[unlikely]] {
      return parse_other_line(at, rank);
    }
    if (only_rank_ != all_ranks && rank != only_rank_) [[unlikely]] {
      ++skipped_lines;
      trace_.remarks.add(where(), "lines for other ranks than the one that the index gives this file to are skipped");
      return end_of_line(at);
    }
    const std::string_view name = word_at(skip_blanks(at));
    const std::size_t row = name.empty() ? SyntaxIndex::none : syntax_index.find(name);
    if (row == SyntaxIndex::none) reject_action(name);
    const Syntax& syntax = syntaxes[row];
    packer_.begin(row, line_);
    at = skip_blanks(name.data() + name.size());
    if (syntax.kind == Local::init) note_init(!ends_fields(*at));
    if (syntax.kind == Local::finalize) ++trace_.finalize_lines;
    if (syntax.kind == PointToPoint::recv && *at == '-' && word_at(at) == "-333") trace_.has_undefined_source = true;
    if (syntax.kind.family() == CallFamily::one_sided || syntax.kind.family() == CallFamily::window) {
      (syntax.kind == WindowControl::create ? trace_.makes_windows : trace_.has_one_sided) = true;
    }
    at = parse_fields(syntax, at);
    trace_.spool.append(rank, packer_.packed());
    ++taken_lines;
    return end_of_line(at);
  }

  const char* parse_fields(const Syntax& syntax, const char* at) {
    std::size_t fields = 0;
    if (syntax.starts_with_word() && !ends_fields(*at)) [[unlikely]] {
      at = skip_blanks(pack_word(word_at(at)));
      ++fields;
    }
    for (; !ends_fields(*at); at = skip_blanks(at)) {
      std::uint64_t value = 0;
      if (fields < syntax.most && take_natural(at, value)) [[likely]] {
        packer_.integer(value);
        ++fields;
      } else {
        const std::string_view word = word_at(at);
        fields += parse_other_field(syntax, word, fields < syntax.most) ? 1 : 0;
        at += word.size();
      }
    }
    if (fields < syntax.least) reject(syntax.name, " has too few fields; they are: ", syntax.fields);
    return at;
  }

  /// Returns whether `word` counts as one of the action's own fields.
  [[gnu::noinline]] bool parse_other_field(const Syntax& syntax, std::string_view word, bool has_room) {
    const std::size_t equals = to_lower(word.front()) >= 'a' ? word.find('=') : std::string_view::npos;
    if (equals != std::string_view::npos) {
      pack_key(word.substr(0, equals));
      if (!pack_number(word.substr(equals + 1))) reject(in_quotes(word), " does not give a number");
      return false;
    }
    if (!has_room) {
      trace_.remarks.add(where(), "fields beyond those that an action takes are ignored");
      return false;
    }
    if (pack_number(word)) return true;
    if (!syntax.takes_anything())
      reject(in_quotes(word), " is not a number; the fields of ", syntax.name, " are: ", syntax.fields);
    return false;
  }

  bool pack_number(std::string_view word) {
    const bool negative = word.starts_with('-');
    if (word.starts_with('+')) word.remove_prefix(1);
    const char* digits = word.data() + (negative ? 1 : 0);
    if (std::uint64_t magnitude = 0; take_natural(digits, magnitude)) {
      packer_.integer(magnitude, negative);
      return true;
    }
    double value = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (failure != std::errc{} || end != word.data() + word.size() || !std::isfinite(value)) return false;
    packer_.real(value);
    return true;
  }

  void pack_key(std::string_view name) {
    for (std::size_t index = 0; index < key_names.size(); ++index) {
      if (equal_ignoring_case(name, key_names[index])) return packer_.key(index);
    }
    reject("unknown key ", in_quotes(name), "; the nearest is '", nearest_name(name, key_names), "'");
  }

  [[gnu::noinline]] const char* pack_word(std::string_view word) {
    auto found = word_indices_.find(word);
    if (found == word_indices_.end()) {
      found = word_indices_.emplace(trace_.words.emplace_back(word), word_indices_.size()).first;
    }
    packer_.integer(found->second);
    return word.data() + word.size();
  }

  void note_init(bool has_field) {
    if (seen_init_ && has_field != (trace_.default_type_size == sizeof(double))) {
      trace_.remarks.add(where(), "the ranks' init lines disagree on the default type; it is taken as 8-byte doubles");
    }
    seen_init_ = true;
    if (has_field) trace_.default_type_size = sizeof(double);
  }

  /// A blank line, a comment, or an error.
  [[gnu::noinline]] const char* parse_other_line(const char* at, std::uint64_t rank) {
    if (rank >= max_ranks) reject("a trace has at most ", max_ranks, " ranks");
    if (!ends_fields(*at))
      reject("a line starts with a rank, such as 0, and a blank; not with ", in_quotes(word_at(at)));
    const std::string_view comment{at, end_of_line(at)};
    if (comment.starts_with(version_comment)) {
      const std::string_view given = trim(comment.substr(version_comment.size()));
      if (given != std::to_string(version)) {
        reject("this trace is of version ", in_quotes(given), ", and this smpisim reads version ", version);
      }
      trace_.is_recording = true;
    }
    if (comment.starts_with(cut_short_comment)) trace_.says_cut_short = true;
    return comment.data() + comment.size();
  }

  [[noreturn, gnu::cold]] void reject_action(std::string_view name) const {
    if (name.empty()) reject("an action must follow the rank");
    auto names = syntaxes | ranges::views::transform(&Syntax::name) | ranges::views::remove(std::string_view{});
    reject("unknown action ", in_quotes(name), "; the nearest is '", nearest_name(name, names), "'");
  }

  [[nodiscard]] Location where() const { return {file_, line_}; }

  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void reject(Parts... parts) const {
    throw_input_error(file_, ':', line_, ": ", parts...);
  }

  TraceData& trace_;
  ActionPacker packer_;
  std::unordered_map<std::string_view, std::size_t> word_indices_;
  const char* file_ = "";
  std::size_t only_rank_ = all_ranks;
  std::uint32_t line_ = 0;
  bool seen_init_ = false;
};

}  // namespace smpisim::detail::ti
