// A typed pointer to one field of a Config, which reads and writes it as text. It lets the option table be plain data.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/segment_table.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/config/config.hpp"

namespace smpisim::detail {

/// How a number is spelt, and the values that it may take.
struct Quantity {
  double (*parse)(std::string_view);
  double least;
  double most;
  const char* range;
};

inline constexpr double tiny = 1e-300;
inline constexpr Quantity any_time{parse_time, -1e30, 1e30, "a finite time"};
inline constexpr Quantity duration{parse_time, 0, 1e30, "0 or more"};
inline constexpr Quantity resolution{parse_time, 1e-18, 1, "from 1e-18 to 1 s"};
inline constexpr Quantity byte_count{parse_size, 0, 0x1p62, "0 or more"};
inline constexpr Quantity byte_rate{parse_bandwidth, tiny, 1e30, "above 0"};
inline constexpr Quantity flop_rate{parse_speed, tiny, 1e30, "above 0"};
inline constexpr Quantity fraction{parse_number, tiny, 1, "above 0 and at most 1"};
inline constexpr Quantity positive{parse_number, tiny, 1e30, "above 0"};
inline constexpr Quantity non_negative{parse_number, 0, 1e30, "0 or more"};
inline constexpr Quantity calendar_date{parse_number, 0, 8e9, "from 0 to 8e9 (seconds since 1970)"};
inline constexpr Quantity decimals{parse_number, 0, 18, "from 0 to 18"};
inline constexpr Quantity stack_size{parse_number, 16, 0x1p26, "from 16 to 67108864 (KiB)"};

inline constexpr std::array<std::string_view, 6> network_model_names{"SMPI", "LV08", "CM02", "raw", "Constant", "auto"};
inline constexpr std::array<std::string_view, 2> defaults_names{"smpisim", "simgrid"};
inline constexpr std::array<std::string_view, 3> trace_format_names{"Paje", "TI", "Chrome"};

constexpr const auto& names_of(NetworkModel /*choice*/) { return network_model_names; }
constexpr const auto& names_of(Defaults /*choice*/) { return defaults_names; }
constexpr const auto& names_of(TracingConfig::Format /*choice*/) { return trace_format_names; }

template <class T>
concept Choice = std::is_enum_v<T>;

inline std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names) {
  std::string choices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equal_ignoring_case(text, names[i])) return i;
    choices.append(i == 0 ? "" : ", ").append(names[i]);
  }
  throw_input_error("'", text.substr(0, 80), "' is not one of ", std::string_view{choices});
}

inline bool parse_flag(std::string_view text) {
  constexpr std::array<std::string_view, 8> names{"yes", "no", "on", "off", "true", "false", "1", "0"};
  return parse_choice(text, names) % 2 == 0;
}

/// The shortest text that reads back as `value`.
inline std::string number_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

/// Reads and writes each type of field. `quantity` is null for those that hold no number.
class OptionText {
 public:
  using Weights = std::vector<WeightedEvent>;

  explicit OptionText(const Quantity* quantity) : quantity_{quantity} {}

  static void read(std::string_view text, bool& flag) { flag = parse_flag(text); }
  static void read(std::string_view text, std::string& field) { field = text; }

  template <Choice T>
  static void read(std::string_view text, T& choice) {
    choice = static_cast<T>(parse_choice(text, names_of(choice)));
  }

  void read(std::string_view text, double& number) const { number = checked(quantity_->parse(text)); }

  void read(std::string_view text, std::size_t& count) const {
    const double value = checked(quantity_->parse(text));
    const auto whole = static_cast<std::size_t>(value);
    if (static_cast<double>(whole) != value) throw_input_error("'", text.substr(0, 80), "' is not a whole number");
    count = whole;
  }

  void read(std::string_view text, SegmentTable& field) const {
    const SegmentTable table{text};
    for (const Segment& segment : table.segments()) checked(segment.constant);
    field = table;
  }

  /// "EVENT=FLOPS;EVENT". PAPI's own names hold colons and may end in "=VALUE", so only the last '=' separates.
  static void read(std::string_view text, Weights& field) {
    Weights weights;
    while (!text.empty()) {
      const std::string_view item = take_field(text, ';');
      if (item.empty()) continue;
      const std::size_t equals = item.rfind('=');
      const double flops = equals == std::string_view::npos ? 1 : parse_number(item.substr(equals + 1));
      if (flops < 0 || equals == 0) throw_input_error("'", item.substr(0, 80), "' is not EVENT or EVENT=FLOPS");
      weights.emplace_back(std::string{trim(item.substr(0, equals))}, flops);
    }
    field.swap(weights);
  }

  template <class T>
  void read(std::string_view text, std::optional<T>& field) const {
    if (std::is_same_v<T, double> && equal_ignoring_case(text, "auto")) return field.reset();
    T value{};
    read(text, value);
    field = value;
  }

  static std::string write(bool flag) { return flag ? "yes" : "no"; }
  static std::string write(const std::string& text) { return text; }
  static std::string write(double number) { return number_text(number); }
  static std::string write(std::size_t count) { return std::to_string(count); }

  template <Choice T>
  static std::string write(T choice) {
    return std::string{names_of(choice)[static_cast<std::size_t>(choice)]};
  }

  static std::string write(const SegmentTable& table) {
    std::string text;
    for (const Segment& segment : table.segments()) {
      if (segment.threshold < 0) return number_text(segment.constant);
      text.append(text.empty() ? "" : ";").append(std::to_string(segment.threshold));
      text.append(":").append(number_text(segment.constant)).append(":").append(number_text(segment.per_byte));
    }
    return text;
  }

  static std::string write(const Weights& weights) {
    std::string text;
    for (const WeightedEvent& weight : weights) {
      text.append(text.empty() ? "" : ";").append(weight.event).append("=").append(number_text(weight.flops));
    }
    return text;
  }

  /// These are tables of factors, where one with no rows differs from none at all.
  static std::string write(const std::optional<SegmentTable>& table) {
    return !table ? "" : table->empty() ? "1" : write(*table);
  }

  template <class T>
  static std::string write(const std::optional<T>& field) {
    return field ? write(*field) : "";
  }

 private:
  double checked(double value) const {  // NOLINT(modernize-use-nodiscard): a table's rows are only checked
    if (value >= quantity_->least && value <= quantity_->most) return value;
    throw_input_error(value, " is out of range: it must be ", quantity_->range);
  }

  const Quantity* quantity_;
};

class OptionField {
 public:
  constexpr OptionField() = default;
  template <class T>
  constexpr OptionField(T* field) : field_{field} {}
  template <class T>
  constexpr OptionField(T* field, const Quantity& quantity) : field_{field}, quantity_{&quantity} {}

  /// Throws InputError, and leaves the field alone, if `text` is malformed or out of range.
  [[gnu::cold]] void set(std::string_view text) const {
    std::visit([&](auto* field) { OptionText{quantity_}.read(text, *field); }, field_);
  }

  /// `other` is the same field of another Config.
  [[gnu::cold]] void assign(const OptionField& other) const {
    std::visit([&]<class T>(T* field) { *field = *std::get<T*>(other.field_); }, field_);
  }

  /// The value as `set` takes it; empty if the field is.
  [[nodiscard, gnu::cold]] std::string text() const {
    return std::visit([](const auto* field) { return OptionText::write(*field); }, field_);
  }

 private:
  std::variant<bool*, std::optional<bool>*, double*, std::optional<double>*, std::size_t*, std::optional<std::size_t>*,
               SegmentTable*, std::optional<SegmentTable>*, std::string*, NetworkModel*, Defaults*,
               TracingConfig::Format*, OptionText::Weights*>
      field_;
  const Quantity* quantity_ = nullptr;
};

}  // namespace smpisim::detail
