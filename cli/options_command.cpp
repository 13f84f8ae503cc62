// `smpisim options`: the option table, for a terminal or as the page docs/options.md.
#include <algorithm>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "smpisim/config/option_lookup.hpp"

namespace smpisim::cli {
namespace {

struct Row {
  std::string key;
  std::string alias;
  std::string default_value;
  std::string help;
  std::string simgrid_value{};  ///< empty if it is the default
};

std::vector<Row> supported_rows() {
  std::vector<Row> rows;
  Config defaults;
  Config simgrid = Config::simgrid();
  for (const Option& option : option_table(defaults)) {
    std::string value = option.field.text();
    if (value.empty()) value = *option.when_empty != '\0' ? option.when_empty : "none";
    const std::string theirs = detail::find_option(simgrid, option.key).field.text();
    rows.push_back({option.key, option.alias, value, option.help, theirs == option.field.text() ? "" : theirs});
  }
  for (const std::string_view key : algorithm_options) {
    if (key == "smpi/coll-selector") {
      rows.push_back({std::string{key}, "", "openmpi",
                      "What picks each collective's algorithm: openmpi, or SimGrid's default, mpich or ompi"});
    } else if (key == "smpi/coll-nonblocking") {
      rows.push_back({std::string{key}, "", "selected",
                      "Non-blocking collectives run the selected algorithm, or are flat: all messages at once"});
    } else {
      rows.push_back({std::string{key}, "", "the selector's",
                      concat("An algorithm or a selector for ", detail::operation_of(key), " alone")});
    }
  }
  return rows;
}

bool mentions(std::string_view text, std::string_view word) {
  return word.empty() || !std::ranges::search(text, word, {}, to_lower, to_lower).empty();
}

std::string plain_list(const std::string& word) {
  std::string text;
  for (const Row& row : supported_rows()) {
    const std::string entry =
        concat(row.key, row.alias.empty() ? "" : ", ", row.alias, " (default: ", row.default_value,
               row.simgrid_value.empty() ? "" : "; SimGrid's: ", row.simgrid_value, ")\n    ", row.help, '\n');
    if (mentions(entry, word)) text += entry;
  }
  for (const UnsupportedOption& option : unsupported_options) {
    if (mentions(option.key, word)) text += concat(option.key, " (not supported)\n    Here ", option.reason, '\n');
  }
  for (const std::string_view key : needless_options) {
    if (!word.empty() && mentions(key, word)) text += concat(key, " (accepted, and not needed)\n");
  }
  if (text.empty()) throw_input_error("no option mentions '", word, "'");
  return text;
}

std::string markdown_page() {
  std::string text = R"(# Options

<!-- Written by `smpisim options --markdown`, from include/smpisim/config/option_table.hpp. -->

Give an option as `--cfg=name:value`, in a platform's `<config>`, or with `set_option(config, name, value)` in C++.
The command line wins over the platform. Times, sizes, bandwidths and speeds may carry a unit (`2us`, `64KiB`,
`10GBps`, `20Gf`). A switch takes `yes`, `no`, `on`, `off`, `true`, `false`, `1` or `0`. An unknown name is an error
that gives the nearest one.

| Option | Default | Under `smpisim/defaults:simgrid` | Meaning |
|---|---|---|---|
)";
  for (const Row& row : supported_rows()) {
    text += concat("| `", row.key, row.alias.empty() ? "" : "`, `", row.alias, "` | ", row.default_value, " | ",
                   row.simgrid_value, " | ", row.help, " |\n");
  }
  text += R"(
## Options of SimGrid that are refused

Ignoring one of these would change the result.

| Option | Value accepted | Here |
|---|---|---|
)";
  for (const UnsupportedOption& option : unsupported_options) {
    const std::string value = option.harmless_value.empty() ? "none" : concat('`', option.harmless_value, '`');
    text += concat("| `", option.key, "` | ", value, " | ", option.reason, " |\n");
  }
  text +=
      "\n## Options of SimGrid that are not needed\n\nThese are accepted, and one line of the summary names them.\n\n";
  for (const std::string_view key : needless_options) text += concat("- `", key, "`\n");
  return text;
}

class OptionsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("WORD", word_, "List only the options that mention this").required = false;
    flags.add("--markdown", markdown_, "Print the manual's page");
  }

  int run() override {
    print_output(markdown_ ? markdown_page() : plain_list(word_));
    return status_done;
  }

 private:
  std::string word_;
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> make_options_command() { return std::make_unique<OptionsCommand>(); }

}  // namespace smpisim::cli
