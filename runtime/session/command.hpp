// What a subcommand of `smpisim` is. It declares its flags as plain data, so that a program's library can take them
// too.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/session/exit_status.hpp"

namespace smpisim::cli {

/// Ctrl-C; the text says where the ranks were.
struct Interrupted : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Flag {
  /// As the help shows them: "-np,-n" or "--json". Each is accepted with one dash or two. No dash makes an argument.
  std::string names;
  std::string placeholder;  ///< empty if the flag takes no value
  std::string help;         ///< empty hides the flag
  /// Called for each occurrence, in the order of the command line. May throw InputError.
  std::function<void(const std::string&)> take;
  std::string group;
  bool required = false;
  bool follows_program = false;  ///< also recognised among the program's arguments, and hidden from it
};

/// The variables must outlive the parsing. Of a flag given twice the last counts, unless it fills a vector.
class Flags {
 public:
  /// The heading under which the help shows the flags that follow.
  void group(std::string heading) { group_ = std::move(heading); }

  Flag& add(std::string names, std::string placeholder, std::string help, std::function<void(const std::string&)> take);
  Flag& add(std::string names, bool& value, std::string help);
  Flag& add(std::string names, std::string placeholder, std::string& value, std::string help);
  Flag& add(std::string names, std::string placeholder, std::vector<std::string>& values, std::string help);
  Flag& add(std::string names, std::string placeholder, int& positive_value, std::string help);
  Flag& add(std::string names, std::string placeholder, double& value, std::string help);

  /// A required word that is no flag.
  Flag& argument(std::string name, std::string& value, std::string help);

  /// "PROGRAM [ARGUMENT...]": the first word that is no flag, and all that follows. Stays empty if there is none.
  void program(std::vector<std::string>& words) { program_ = &words; }

  [[nodiscard]] const std::vector<Flag>& all() const { return flags_; }
  [[nodiscard]] std::vector<std::string>* program() const { return program_; }

 private:
  std::vector<Flag> flags_;
  std::string group_ = "Flags";
  std::vector<std::string>* program_ = nullptr;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Flags& flags) = 0;
  /// Returns the exit status. `main` prints an exception and gives it a status.
  virtual int run() = 0;
};

struct CommandEntry {
  std::string_view name;
  std::string_view arguments;  ///< what follows the name in the usage line
  std::string_view purpose;
  std::string_view example;
  std::unique_ptr<Command> (*make)();
};

/// Throws InputError unless `text` is a whole number above 0.
int parse_positive(const std::string& text);

/// Throws OutputError if standard output cannot take it.
void print_output(std::string_view text);

void print_version();

/// In a handler: prints the exception on standard error, and returns its exit status.
int report_current_exception();

}  // namespace smpisim::cli
