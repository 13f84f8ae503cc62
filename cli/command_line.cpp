#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "smpisim/base/error.hpp"
#include "smpisim/base/nearest.hpp"

namespace smpisim::cli {

namespace {

bool looks_like_flag(std::string_view word) { return word.size() > 1 && word.front() == '-'; }

/// "--json=a" gives "json".
std::string_view name_in(std::string_view word) {
  word = word.substr(0, word.find('='));
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

std::vector<std::string_view> names_of(const Flag& flag) {
  std::vector<std::string_view> names;
  for (std::string_view rest = flag.names; !rest.empty();) names.push_back(take_field(rest, ','));
  return names;
}

std::string usage_of(const CommandEntry& entry) { return concat("Usage: smpisim ", entry.name, ' ', entry.arguments); }

std::string help_of(const CommandEntry& entry, const Flags& flags) {
  constexpr std::size_t width = 27;
  std::vector<std::pair<std::string, std::string>> sections{{"Arguments", ""}};
  for (const Flag& flag : flags.all()) {
    if (flag.help.empty()) continue;
    const std::string heading = looks_like_flag(flag.names) ? flag.group : sections.front().first;
    auto section = std::ranges::find(sections, heading, &std::pair<std::string, std::string>::first);
    if (section == sections.end()) section = sections.insert(section, {heading, ""});
    std::string shown = flag.names + (flag.placeholder.empty() ? "" : " " + flag.placeholder);
    if (shown.size() > width) shown += '\n' + std::string(width + 2, ' ');
    section->second += fmt::format("  {:<{}} {}\n", shown, width, flag.help);
  }
  std::string help = concat(entry.purpose, ".\n", usage_of(entry), '\n');
  for (const auto& [heading, lines] : sections) help += lines.empty() ? "" : concat('\n', heading, ":\n", lines);
  return concat(help, "\nExample:\n  ", entry.example, '\n');
}

class CommandLine {
 public:
  /// The program's words go to their variable at once.
  CommandLine(const CommandEntry& entry, const Flags& flags, const std::vector<std::string>& words)
      : entry_{entry}, flags_{flags}, words_{words} {
    std::vector<std::string>* const program = flags_.program();
    bool flags_ended = false;
    while (next_ < words_.size()) {
      const std::string& word = words_[next_++];
      const Flag* const flag = looks_like_flag(word) && !flags_ended ? find(word) : nullptr;
      if (program != nullptr && !program->empty()) {
        if (flag != nullptr && flag->follows_program && word.starts_with("--") && word.find('=') != std::string::npos) {
          read_flag(*flag, word);
        } else {
          program->push_back(word);
        }
      } else if (flags_ended || !looks_like_flag(word)) {
        program != nullptr ? program->push_back(word) : read_argument(word);
      } else if (word == "--") {
        flags_ended = true;
      } else if (flag != nullptr) {
        read_flag(*flag, word);
      } else {
        read_built_in(word);
      }
    }
  }

  /// Gives each flag its values, in the order of the command line.
  void apply() const {
    for (const auto& [flag, value] : given_) {
      try {
        flag->take(value);
      } catch (const InputError& error) {
        throw InputError{concat(names_of(*flag).front(), ": ", error.what())};
      }
    }
    for (const Flag& flag : flags_.all()) {
      if (flag.required && !is_given(flag))
        throw InputError{concat(names_of(flag).front(), " is required\n", usage_of(entry_))};
    }
  }

  bool wants_help = false;
  bool wants_version = false;

 private:
  using Given = std::pair<const Flag*, std::string>;

  [[nodiscard]] bool is_given(const Flag& flag) const {
    return std::ranges::find(given_, &flag, &Given::first) != given_.end();
  }

  [[nodiscard]] const Flag* find(std::string_view word) const {
    for (const Flag& flag : flags_.all()) {
      for (const std::string_view name : names_of(flag)) {
        if (looks_like_flag(name) && name_in(name) == name_in(word)) return &flag;
      }
    }
    return nullptr;
  }

  void read_argument(const std::string& word) {
    const auto open = std::ranges::find_if(
        flags_.all(), [this](const Flag& flag) { return !looks_like_flag(flag.names) && !is_given(flag); });
    if (open == flags_.all().end()) throw InputError{concat("unexpected argument '", word, "'\n", usage_of(entry_))};
    given_.emplace_back(&*open, word);
  }

  void read_flag(const Flag& flag, const std::string& word) {
    const std::size_t equals = word.find('=');
    std::string value;
    if (equals != std::string::npos) {
      if (flag.placeholder.empty()) throw InputError{word.substr(0, equals) + " takes no value"};
      value = word.substr(equals + 1);
    } else if (!flag.placeholder.empty() && next_ < words_.size() &&
               !(looks_like_flag(words_[next_]) && find(words_[next_]) != nullptr)) {
      value = words_[next_++];
    }
    if (value.empty() && !flag.placeholder.empty())
      throw InputError{word.substr(0, equals) + " needs a value: " + flag.placeholder};
    given_.emplace_back(&flag, std::move(value));
  }

  void read_built_in(const std::string& word) {
    const std::string_view name = name_in(word);
    if (name == "help" || name == "h") {
      wants_help = true;
    } else if (name == "version" || name == "git-version") {
      wants_version = true;
    } else {
      std::vector<std::string_view> known{"--help"};
      for (const Flag& flag : flags_.all()) std::ranges::copy_if(names_of(flag), back_inserter(known), looks_like_flag);
      const std::string typed = word.substr(0, word.find('='));
      throw InputError{concat("unknown flag '", typed, "'; the nearest is '", nearest_name(typed, known),
                              "' ('smpisim ", entry_.name, " --help' lists them all)")};
    }
  }

  const CommandEntry& entry_;
  const Flags& flags_;
  const std::vector<std::string>& words_;
  std::size_t next_ = 0;
  std::vector<Given> given_;
};

}  // namespace

bool parse_flags(const CommandEntry& entry, const Flags& flags, const std::vector<std::string>& words) {
  const CommandLine line{entry, flags, words};
  if (line.wants_version) {
    print_version();
  } else if (line.wants_help) {
    print_output(help_of(entry, flags));
  } else {
    line.apply();
  }
  return !line.wants_version && !line.wants_help;
}

}  // namespace smpisim::cli
