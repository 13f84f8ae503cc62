// The actions of a time-independent trace: those of the table of calls, and a few directives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>

#include "smpisim/base/text.hpp"
#include "smpisim/call/calls.hpp"
#include "smpisim/replay/format/codes.hpp"
#include "smpisim/replay/format/fields.hpp"

namespace smpisim::detail::ti {

/// A line that is not that of a row of the table of calls.
enum class Directive : std::uint8_t { none, ignored, location, file_call, start, start_all, free, comm_self };

struct Syntax {
  static constexpr std::size_t unlimited = SIZE_MAX;

  /// The name is empty for a call that has no line.
  template <class Details>
  constexpr Syntax(const CallTypeWith<Details>& type)
      : name{type.action != nullptr ? type.action : ""},
        fields{fields_of(type)},
        kind{type.kind},
        is_immediate{type.is_immediate()},
        row_{&type} {
    count_fields();
  }

  constexpr Syntax(std::string_view action, Directive meaning, std::string_view usage)
      : name{action}, fields{usage}, directive{meaning} {
    count_fields();
  }

  /// The call that it makes.
  template <class Details>
  [[nodiscard]] const CallTypeWith<Details>& row() const {
    return *std::get<const CallTypeWith<Details>*>(row_);
  }

  [[nodiscard]] constexpr bool starts_with_word() const {
    return directive == Directive::location || kind == Local::migrate;
  }
  [[nodiscard]] constexpr bool takes_anything() const { return least == 0 && fields.ends_with("..."); }

  std::string_view name;
  std::string_view fields;
  CallKind kind = Local::other;
  Directive directive = Directive::none;
  bool is_immediate = false;
  std::size_t least = 0;
  std::size_t most = 0;

 private:
  constexpr void count_fields() {
    bool optional = false;
    for (std::string_view rest = fields; !rest.empty();) {
      const std::string_view field = take_field(rest, ' ');
      const bool many = field.find_first_of("*.") != std::string_view::npos;
      optional = optional || field.front() == '[';
      if (!optional && !many) ++least;
      most = many || most == unlimited ? unlimited : most + 1;
    }
  }

  AnyDetails<CallTypeWith> row_;
};

inline constexpr auto syntaxes = std::to_array<Syntax>({
#define SMPISIM_CALL_ROW(call, ...) calls::call,
#include "smpisim/call/calls.def"
#undef SMPISIM_CALL_ROW
    {"comm_size", Directive::ignored, "..."},
    {"location", Directive::location, "file line"},
    {"IO", Directive::file_call, "..."},
    {"Start", Directive::start, "dst tag bytes [type]"},
    {"Startall", Directive::start_all, "..."},
    {"free", Directive::free, "request"},
    {"comm_self", Directive::comm_self, ""},
});

/// A hash table over `syntaxes`, which ignores letter case.
class SyntaxIndex {
 public:
  static constexpr std::size_t none = UINT16_MAX;
  static_assert(syntaxes.size() < none);

  constexpr SyntaxIndex() {
    rows_.fill(none);
    for (std::size_t row = 0; row < syntaxes.size(); ++row) {
      if (syntaxes[row].name.empty() || find(syntaxes[row].name) != none) continue;
      std::size_t slot = hash(syntaxes[row].name);
      while (rows_[slot] != none) slot = (slot + 1) % rows_.size();
      rows_[slot] = static_cast<std::uint16_t>(row);
    }
  }

  /// The row of `name`, which is not empty, or `none`.
  [[nodiscard]] constexpr std::size_t find(std::string_view name) const {
    std::size_t slot = hash(name);
    while (rows_[slot] != none && !is_named(syntaxes[rows_[slot]], name)) {
      slot = (slot + 1) % rows_.size();
    }
    return rows_[slot];
  }

 private:
  static constexpr std::size_t slots = 512;

  static constexpr bool is_named(const Syntax& syntax, std::string_view name) {
    if (name.size() != syntax.name.size()) return false;
    std::size_t same = 0;
    while (same < name.size() && name[same] == syntax.name[same]) ++same;
    return same == name.size() || equal_ignoring_case(name, syntax.name);
  }

  static constexpr std::size_t hash(std::string_view name) {
    const auto letter = [name](std::size_t at) { return static_cast<unsigned char>(name[at]) | 0x20U; };
    return (letter(0) * 61 + letter(name.size() / 2) * 17 + letter(name.size() - 1) * 5 + name.size() * 131) % slots;
  }

  std::array<std::uint16_t, slots> rows_{};
};

inline constexpr SyntaxIndex syntax_index;

}  // namespace smpisim::detail::ti
