#include "runtime/session/command.hpp"

#include <climits>
#include <cstdio>
#include <exception>
#include <new>

#include "smpisim/base/units.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/mpi/diagnosis/deadlock.hpp"

namespace smpisim::cli {

namespace {

int fail(const char* message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "smpisim: error: %s\n", message);
  return status;
}

}  // namespace

int parse_positive(const std::string& text) {
  const double value = parse_number(text);
  if (value < 1 || value > INT_MAX || value != static_cast<int>(value)) {
    throw InputError{concat("'", text, "' is not a whole number from 1 to ", INT_MAX)};
  }
  return static_cast<int>(value);
}

Flag& Flags::add(std::string names, std::string placeholder, std::string help,
                 std::function<void(const std::string&)> take) {
  return flags_.emplace_back(Flag{std::move(names), std::move(placeholder), std::move(help), std::move(take), group_});
}

Flag& Flags::add(std::string names, bool& value, std::string help) {
  return add(std::move(names), "", std::move(help), [&value](const std::string&) { value = true; });
}

Flag& Flags::add(std::string names, std::string placeholder, std::string& value, std::string help) {
  return add(std::move(names), std::move(placeholder), std::move(help),
             [&value](const std::string& text) { value = text; });
}

Flag& Flags::add(std::string names, std::string placeholder, std::vector<std::string>& values, std::string help) {
  return add(std::move(names), std::move(placeholder), std::move(help),
             [&values](const std::string& text) { values.push_back(text); });
}

Flag& Flags::add(std::string names, std::string placeholder, int& positive_value, std::string help) {
  return add(std::move(names), std::move(placeholder), std::move(help),
             [&positive_value](const std::string& text) { positive_value = parse_positive(text); });
}

Flag& Flags::add(std::string names, std::string placeholder, double& value, std::string help) {
  return add(std::move(names), std::move(placeholder), std::move(help),
             [&value](const std::string& text) { value = parse_number(text); });
}

Flag& Flags::argument(std::string name, std::string& value, std::string help) {
  Flag& flag = add(std::move(name), "", value, std::move(help));
  flag.required = true;
  return flag;
}

void print_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw OutputError{"standard output", errno};
  }
}

void print_version() { print_output(concat("smpisim ", version, '\n')); }

int report_current_exception() {
  try {
    throw;
  } catch (const Interrupted& interruption) {
    return fail(interruption.what(), status_interrupted);
  } catch (const Deadlock& deadlock) {
    return fail(deadlock.what(), status_deadlock);
  } catch (const Error& error) {
    return fail(error.what(), status_bad_input);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", status_failed);
  } catch (const std::exception& error) {
    return fail(error.what(), status_failed);
  }
}

}  // namespace smpisim::cli
