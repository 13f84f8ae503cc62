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
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/segment_table.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/mpi/config.hpp"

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
inline constexpr Quantity decimals{parse_number, 0, 18, "from 0 to 18"};
inline constexpr Quantity stack_size{parse_number, 16, 0x1p26, "from 16 to 67108864 (KiB)"};

inline constexpr std::array<std::string_view, 5> network_model_names{"SMPI", "LV08", "CM02", "raw", "Constant"};
inline constexpr std::array<std::string_view, 3> trace_format_names{"Paje", "TI", "Chrome"};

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

class OptionField {
 public:
  using Flag = std::optional<bool>;
  using Number = std::optional<double>;
  using Count = std::optional<std::size_t>;
  using Table = std::optional<SegmentTable>;
  using Weights = std::vector<WeightedEvent>;

  constexpr OptionField() = default;
  constexpr OptionField(bool* at) : type_{Type::flag}, at_{at} {}
  constexpr OptionField(Flag* at) : type_{Type::optional_flag}, at_{at} {}
  constexpr OptionField(double* at, const Quantity& as) : type_{Type::number}, at_{at}, as_{&as} {}
  constexpr OptionField(Number* at, const Quantity& as) : type_{Type::optional_number}, at_{at}, as_{&as} {}
  constexpr OptionField(std::size_t* at, const Quantity& as) : type_{Type::count}, at_{at}, as_{&as} {}
  constexpr OptionField(Count* at, const Quantity& as) : type_{Type::optional_count}, at_{at}, as_{&as} {}
  constexpr OptionField(SegmentTable* at, const Quantity& as) : type_{Type::table}, at_{at}, as_{&as} {}
  constexpr OptionField(Table* at, const Quantity& as) : type_{Type::optional_table}, at_{at}, as_{&as} {}
  constexpr OptionField(std::string* at) : type_{Type::text}, at_{at} {}
  constexpr OptionField(NetworkModel* at) : type_{Type::model}, at_{at} {}
  constexpr OptionField(TracingConfig::Format* at) : type_{Type::format}, at_{at} {}
  constexpr OptionField(Weights* at) : type_{Type::weights}, at_{at} {}

  /// Throws InputError, and leaves the field alone, if `text` is malformed or out of range.
  [[gnu::cold]] void set(std::string_view text) const {
    switch (type_) {
      case Type::none:
        return;
      case Type::flag:
        return store(parse_flag(text));
      case Type::optional_flag:
        return store(Flag{parse_flag(text)});
      case Type::number:
        return store(read_number(text));
      case Type::optional_number:
        return store(equal_ignoring_case(text, "auto") ? Number{} : Number{read_number(text)});
      case Type::count:
        return store(read_count(text));
      case Type::optional_count:
        return store(Count{read_count(text)});
      case Type::table:
        return store(read_table(text));
      case Type::optional_table:
        return store(Table{read_table(text)});
      case Type::text:
        return store(std::string{text});
      case Type::model:
        return store(static_cast<NetworkModel>(parse_choice(text, network_model_names)));
      case Type::format:
        return store(static_cast<TracingConfig::Format>(parse_choice(text, trace_format_names)));
      case Type::weights:
        return set_weights(text);
    }
  }

  /// The value as `set` takes it; empty if the field is.
  [[nodiscard, gnu::cold]] std::string text() const {
    switch (type_) {
      case Type::none:
        break;
      case Type::flag:
        return field<bool>() ? "yes" : "no";
      case Type::optional_flag:
        if (const Flag flag = field<Flag>()) return *flag ? "yes" : "no";
        break;
      case Type::number:
        return number_text(field<double>());
      case Type::optional_number:
        if (const Number number = field<Number>()) return number_text(*number);
        break;
      case Type::count:
        return std::to_string(field<std::size_t>());
      case Type::optional_count:
        if (const Count count = field<Count>()) return std::to_string(*count);
        break;
      case Type::table:
        return table_text(field<SegmentTable>());
      case Type::optional_table:
        if (const Table& table = field<Table>()) return table->empty() ? "1" : table_text(*table);
        break;
      case Type::text:
        return field<std::string>();
      case Type::model:
        return std::string{network_model_names[static_cast<std::size_t>(field<NetworkModel>())]};
      case Type::format:
        return std::string{trace_format_names[static_cast<std::size_t>(field<TracingConfig::Format>())]};
      case Type::weights:
        return weights_text();
    }
    return {};
  }

 private:
  enum class Type : std::uint8_t {
    none,
    flag,
    optional_flag,
    number,
    optional_number,
    count,
    optional_count,
    table,
    optional_table,
    text,
    model,
    format,
    weights
  };

  template <class T>
  [[nodiscard]] T& field() const {
    return *static_cast<T*>(at_);
  }

  template <class T>
  void store(const T& value) const {
    field<T>() = value;
  }

  void check_range(double value) const {
    if (value >= as_->least && value <= as_->most) return;
    throw_input_error(value, " is out of range: it must be ", as_->range);
  }

  [[nodiscard]] double read_number(std::string_view text) const {
    const double value = as_->parse(text);
    check_range(value);
    return value;
  }

  [[nodiscard]] std::size_t read_count(std::string_view text) const {
    const double value = read_number(text);
    const auto count = static_cast<std::size_t>(value);
    if (static_cast<double>(count) != value) throw_input_error("'", text.substr(0, 80), "' is not a whole number");
    return count;
  }

  [[nodiscard]] SegmentTable read_table(std::string_view text) const {
    const SegmentTable table{text};
    for (const Segment& segment : table.segments()) check_range(segment.constant);
    return table;
  }

  static std::string table_text(const SegmentTable& table) {
    std::string text;
    for (const Segment& segment : table.segments()) {
      if (segment.threshold < 0) return number_text(segment.constant);
      text.append(text.empty() ? "" : ";").append(std::to_string(segment.threshold));
      text.append(":").append(number_text(segment.constant)).append(":").append(number_text(segment.per_byte));
    }
    return text;
  }

  /// "EVENT=FLOPS;EVENT". PAPI's own names hold colons and may end in "=VALUE", so only the last '=' separates.
  void set_weights(std::string_view text) const {
    Weights weights;
    while (!text.empty()) {
      const std::string_view item = take_field(text, ';');
      if (item.empty()) continue;
      const std::size_t equals = item.rfind('=');
      const double flops = equals == std::string_view::npos ? 1 : parse_number(item.substr(equals + 1));
      if (flops < 0 || equals == 0) throw_input_error("'", item.substr(0, 80), "' is not EVENT or EVENT=FLOPS");
      weights.emplace_back(std::string{trim(item.substr(0, equals))}, flops);
    }
    field<Weights>().swap(weights);
  }

  [[nodiscard]] std::string weights_text() const {
    std::string text;
    for (const WeightedEvent& weight : field<Weights>()) {
      text.append(text.empty() ? "" : ";").append(weight.event).append("=").append(number_text(weight.flops));
    }
    return text;
  }

  Type type_ = Type::none;
  void* at_ = nullptr;
  const Quantity* as_ = nullptr;
};

}  // namespace smpisim::detail
