// `smpisim run`: checks the command line and becomes the program, whose library then simulates all its ranks.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cli/commands.hpp"
#include "runtime/loader/elf_file.hpp"
#include "runtime/loader/launch.hpp"
#include "runtime/session/setup.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/version.hpp"

namespace smpisim::cli {
namespace {

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// As mpirun does, looks in the working directory and then along PATH.
std::string locate_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  if (exists(name)) return "./" + name;
  const char* search_path = std::getenv("PATH");
  for (std::string_view folders = search_path != nullptr ? search_path : ""; !folders.empty();) {
    std::string path = concat(take_field(folders, ':'), '/', name);
    if (exists(path)) return path;
  }
  return name;
}

bool needs_simulator(const runtime::ElfFile& file) {
  for (const ElfW(Shdr) & section : file.sections()) {
    if (section.sh_type != SHT_DYNAMIC) continue;
    for (const ElfW(Dyn) & entry : file.entries<ElfW(Dyn)>(section)) {
      if (entry.d_tag == DT_NEEDED && file.text(section.sh_link, entry.d_un.d_val) == runtime::library_name)
        return true;
    }
  }
  return false;
}

void check_program(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw_input_error("cannot run ", path, ": ", std::strerror(errno));
  const runtime::ElfFile file{path.c_str()};
  if (file.bytes().starts_with("#!")) {
    throw_input_error(path, " is a script; name the program itself, and a script that starts it with -wrapper");
  }
  if (!needs_simulator(file)) {
    throw_input_error(path, " was not built for smpisim: compile and link it with smpisim-cc or smpisim-c++");
  }
}

class RunCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    session_.declare(session_flags_);
    for (const Flag& flag : session_flags_.all()) {
      if (flag.names == "-wrapper" || flag.names == "-gdb" || flag.names == "-lldb" || flag.names == "-vgdb") continue;
      const auto check_and_pass_on = [this, &flag](const std::string& value) {
        flag.take(value);
        passed_on_.push_back(flag.names + '=' + value);
      };
      flags.group(flag.group);
      flags.add(flag.names, flag.placeholder, flag.help, check_and_pass_on).follows_program = flag.follows_program;
    }
    const auto wrap_in = [&](const char* name, const char* command, const char* help) {
      flags.add(name, "", help, [this, command](const std::string&) { wrapper_ = command; });
    };
    flags.add("-replay", "TRACE", trace_, "");  // smpirun's way to say `smpisim replay`
    flags.group("Debugging");
    flags.add("-wrapper", "COMMAND", wrapper_, "Start the program through a command, such as 'perf record'");
    wrap_in("-gdb", "gdb --args", "Start the program in gdb");
    wrap_in("-lldb", "lldb --", "");
    wrap_in("-vgdb", "valgrind --vgdb=yes --vgdb-error=0", "");
    flags.program(program_);
  }

  int run() override {
    if (!trace_.empty()) return replay_trace_file(session_, trace_);
    if (program_.empty()) throw InputError{"name the program to run, as in: smpisim run -np 4 ./app"};
    program_.front() = checked_program(program_.front());

    setenv(runtime::launcher_variable, std::string{version}.c_str(), 1);
    for (std::size_t i = 0; i < passed_on_.size(); ++i) {
      setenv(runtime::flag_variable(i).c_str(), passed_on_[i].c_str(), 1);
    }
    // Each rank's copy of the program takes over the original's bindings, so none may be left for later.
    setenv("LD_BIND_NOW", "1", 1);
    // Only a rank's own thread is charged, so it should do all the work.
    setenv("OMP_NUM_THREADS", "1", 0);
    // To time its release of memory, AddressSanitizer reads the clock under a lock. That would let other ranks run.
    const char* const given = std::getenv("ASAN_OPTIONS");
    setenv("ASAN_OPTIONS", concat("allocator_release_to_os_interval_ms=-1:", given != nullptr ? given : "").c_str(), 1);

    std::vector<std::string> words;
    for (std::string_view rest = trim(wrapper_); !rest.empty(); rest = trim(rest)) {
      words.emplace_back(take_field(rest, ' '));
    }
    words.insert(words.end(), program_.begin(), program_.end());
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    execvp(arguments.front(), arguments.data());
    throw_input_error("cannot run ", words.front(), ": ", std::strerror(errno));
  }

 private:
  SessionFlags session_;
  Flags session_flags_;
  std::vector<std::string> passed_on_;
  std::string wrapper_;
  std::string trace_;
  std::vector<std::string> program_;
};

}  // namespace

std::string checked_program(const std::string& name) {
  std::string path = locate_program(name);
  check_program(path);
  return path;
}

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace smpisim::cli
