// Parses a command's flags with CLI11, which knows neither smpirun's single-dash names nor where a program's own
// arguments begin; so the words are first put in the form that it takes.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "smpisim/base/error.hpp"
#include "smpisim/base/nearest.hpp"
#include "tools/cli/command.hpp"

namespace smpisim::cli {

namespace {

bool looks_like_flag(std::string_view word) { return word.size() > 1 && word.front() == '-'; }

std::string_view without_dashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

/// "--json=a" gives "json".
std::string_view name_in(std::string_view word) { return without_dashes(word.substr(0, word.find('='))); }

std::vector<std::string_view> names_of(const Flag& flag) {
  std::vector<std::string_view> names;
  for (std::string_view rest = flag.names; !rest.empty();) names.push_back(take_field(rest, ','));
  return names;
}

std::string name_for_cli11(const Flag& flag) {
  return looks_like_flag(flag.names) ? concat("--", without_dashes(names_of(flag).front())) : flag.names;
}

std::string usage_of(const CommandEntry& entry) { return concat("Usage: smpisim ", entry.name, ' ', entry.arguments); }

class WordSorter {
 public:
  WordSorter(const CommandEntry& entry, const Flags& flags, const std::vector<std::string>& words)
      : entry_{entry}, flags_{flags}, words_{words} {}

  /// The words for CLI11: each flag as "--name=value", then the arguments. The program's go to their variable.
  std::vector<std::string> sort() {
    std::vector<std::string> arguments{"--"};
    std::vector<std::string>* const program = flags_.program();
    bool flags_ended = false;
    while (next_ < words_.size()) {
      const std::string& word = words_[next_++];
      const Flag* const flag = looks_like_flag(word) && !flags_ended ? find(word) : nullptr;
      if (program != nullptr && !program->empty()) {
        if (flag != nullptr && flag->follows_program && word.starts_with("--") && word.find('=') != std::string::npos) {
          take(*flag, word);
        } else {
          program->push_back(word);
        }
      } else if (flags_ended || !looks_like_flag(word)) {
        (program != nullptr ? *program : arguments).push_back(word);
      } else if (word == "--") {
        flags_ended = true;
      } else if (flag != nullptr) {
        take(*flag, word);
      } else {
        take_built_in(word);
      }
    }
    const auto room = static_cast<std::size_t>(
        std::ranges::count_if(flags_.all(), [](const Flag& flag) { return !looks_like_flag(flag.names); }));
    if (arguments.size() > room + 1) {
      throw InputError{concat("unexpected argument '", arguments[room + 1], "'\n", usage_of(entry_))};
    }
    if (arguments.size() > 1) sorted_.insert(sorted_.end(), arguments.begin(), arguments.end());
    return sorted_;
  }

  bool wants_help = false;
  bool wants_version = false;

 private:
  [[nodiscard]] const Flag* find(std::string_view word) const {
    for (const Flag& flag : flags_.all()) {
      for (const std::string_view name : names_of(flag)) {
        if (looks_like_flag(name) && name_in(name) == name_in(word)) return &flag;
      }
    }
    return nullptr;
  }

  void take(const Flag& flag, const std::string& word) {
    const std::size_t equals = word.find('=');
    if (flag.placeholder.empty()) {
      if (equals != std::string::npos) throw InputError{word.substr(0, equals) + " takes no value"};
      sorted_.push_back(name_for_cli11(flag));
      return;
    }
    std::string value;
    if (equals != std::string::npos) {
      value = word.substr(equals + 1);
    } else if (next_ < words_.size() && !(looks_like_flag(words_[next_]) && find(words_[next_]) != nullptr)) {
      value = words_[next_++];
    }
    if (value.empty()) throw InputError{word.substr(0, equals) + " needs a value: " + flag.placeholder};
    sorted_.push_back(name_for_cli11(flag) + "=" + value);
  }

  void take_built_in(const std::string& word) {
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
  std::vector<std::string> sorted_;
};

/// Shows each flag as it was declared.
class HelpFormatter final : public CLI::Formatter {
 public:
  explicit HelpFormatter(const CommandEntry& entry) : entry_{entry} {
    column_width(30);
    label("Positionals", "Arguments");
  }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return usage_of(entry_) + "\n";
  }
  std::string make_option_name(const CLI::Option* option, bool /*positional*/) const override {
    return option->get_option_text();
  }
  std::string make_option_opts(const CLI::Option* /*option*/) const override { return {}; }

 private:
  const CommandEntry& entry_;
};

void add_to(CLI::App& app, const Flag& flag) {
  const auto take = [&flag](const CLI::results_t& values) {
    try {
      flag.take(values.back());
    } catch (const InputError& error) {
      throw InputError{concat(names_of(flag).front(), ": ", error.what())};
    }
    return true;
  };
  CLI::Option* const option = app.add_option(name_for_cli11(flag), take, flag.help);
  option->option_text(flag.names + (flag.placeholder.empty() ? "" : " " + flag.placeholder));
  option->group(flag.help.empty() ? "" : flag.group)->required(flag.required);
  if (!looks_like_flag(flag.names)) return;
  option->trigger_on_parse()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  if (flag.placeholder.empty()) option->expected(0);
}

}  // namespace

bool parse_flags(const CommandEntry& entry, const Flags& flags, const std::vector<std::string>& words) {
  WordSorter sorter{entry, flags, words};
  std::vector<std::string> sorted = sorter.sort();
  if (sorter.wants_version) {
    print_version();
    return false;
  }
  CLI::App app{concat(entry.purpose, '.')};
  app.set_help_flag();
  for (const Flag& flag : flags.all()) add_to(app, flag);
  if (sorter.wants_help) {
    app.formatter(std::make_shared<HelpFormatter>(entry));
    std::string help{trim(app.help())};
    for (std::size_t gap = 0; (gap = help.find("\n\n\n", gap)) != std::string::npos;) help.erase(gap, 1);
    print_output(concat(help, "\n\nExample:\n  ", entry.example, '\n'));
    return false;
  }
  try {
    std::ranges::reverse(sorted);  // as CLI11 wants them
    app.parse(sorted);
  } catch (const CLI::ParseError& error) {
    throw InputError{concat(error.what(), '\n', usage_of(entry))};
  }
  return true;
}

}  // namespace smpisim::cli
