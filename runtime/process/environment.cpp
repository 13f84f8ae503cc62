#include "runtime/process/environment.hpp"

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>

#include "runtime/process/exit.hpp"
#include "runtime/process/interpose.hpp"
#include "runtime/process/job.hpp"
#include "runtime/process/kernel_calls.hpp"
#include "runtime/process/libc_state.hpp"

namespace smpisim::runtime {
namespace {

char** first_environment = nullptr;
int first_directory = -1;
int current_directory = -1;

/// Linux gives out no process id this large, so a rank's can never be taken for another process's.
constexpr pid_t first_rank_id = 1 << 22;

void use(char** environment, int directory) {
  if (first_environment != nullptr) environ = environment;
  if (directory != current_directory && SMPISIM_REAL(fchdir)(directory) == 0) current_directory = directory;
}

/// Removes the variable `name` from the rank's environment, and adds `entry` unless that is null.
int replace_variable(LibcState& state, std::string_view name, char* entry) {
  if (name.empty() || name.find('=') != std::string_view::npos) {
    errno = EINVAL;
    return -1;
  }
  std::vector<char*>& variables = state.environment;
  if (variables.empty()) {
    if (first_environment == nullptr) first_environment = environ;
    for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
    Job::instance()->switch_environments();
  } else {
    variables.pop_back();
  }
  std::erase_if(variables, [&](std::string_view text) { return text.substr(0, text.find('=')) == name; });
  if (entry != nullptr) variables.push_back(entry);
  variables.push_back(nullptr);
  environ = variables.data();
  return 0;
}

int open_working_directory() { return open(".", O_PATH | O_CLOEXEC); }

template <class Change>
int change_directory(Change change) {
  LibcState* state = libc_state();
  if (state == nullptr || !is_simulating_process()) return change();
  if (first_directory < 0) current_directory = first_directory = open_working_directory();
  if (change() != 0) return -1;
  if (state->directory >= 0) close(state->directory);
  current_directory = state->directory = open_working_directory();
  if (state->directory < 0) stop_run(2, concat("cannot keep a working directory for each rank: ", strerror(errno)));
  Job::instance()->switch_environments();
  return 0;
}

}  // namespace

void enter_environment(const Process& process) {
  auto* state = process.find<LibcState>();
  use(state != nullptr && !state->environment.empty() ? state->environment.data() : first_environment,
      state != nullptr && state->directory >= 0 ? state->directory : first_directory);
}

void leave_environment() { use(first_environment, first_directory); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int setenv(const char* name, const char* value, int overwrite) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(setenv)(name, value, overwrite);
  if (overwrite == 0 && std::getenv(name) != nullptr) return 0;
  return replace_variable(*state, name, strdup((std::string{name} + '=' + value).c_str()));
}

int unsetenv(const char* name) noexcept {
  LibcState* state = libc_state();
  return state == nullptr ? SMPISIM_REAL(unsetenv)(name) : replace_variable(*state, name, nullptr);
}

int putenv(char* entry) noexcept {
  LibcState* state = libc_state();
  if (state == nullptr) return SMPISIM_REAL(putenv)(entry);
  const std::size_t name_length = std::strcspn(entry, "=");
  return replace_variable(*state, {entry, name_length}, entry[name_length] == '=' ? entry : nullptr);
}

int chdir(const char* path) noexcept {
  return change_directory([&] { return SMPISIM_REAL(chdir)(path); });
}

int fchdir(int descriptor) noexcept {
  return change_directory([&] { return SMPISIM_REAL(fchdir)(descriptor); });
}

int gethostname(char* name, std::size_t capacity) noexcept {
  const Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(gethostname)(name, capacity);
  if (static_cast<std::size_t>(std::snprintf(name, capacity, "%s", host_name(*process).c_str())) < capacity) return 0;
  errno = ENAMETOOLONG;
  return -1;
}

int uname(utsname* system) noexcept {
  const int status = SMPISIM_REAL(uname)(system);
  if (status == 0 && running_process() != nullptr) gethostname(system->nodename, sizeof system->nodename);
  return status;
}

// Programs seed generators and name files with it, so ranks must differ.
pid_t getpid() noexcept {
  const Process* process = running_process();
  return process == nullptr || process->index() == 0 ? SMPISIM_REAL(getpid)() : first_rank_id + process->index();
}

int kill(pid_t target, int signal) noexcept {
  return SMPISIM_REAL(kill)(target > first_rank_id ? SMPISIM_REAL(getpid)() : target, signal);
}

// Programs look up their own use of memory under /proc, by the id that getpid gave.
FILE* fopen(const char* path, const char* mode) {
  if (running_process() != nullptr && path != nullptr && std::string_view{path}.starts_with("/proc/")) {
    const std::string own = concat("/proc/", getpid(), '/');
    if (std::string_view{path}.starts_with(own)) {
      return SMPISIM_REAL(fopen)(concat("/proc/self/", path + own.size()).c_str(), mode);
    }
  }
  return SMPISIM_REAL(fopen)(path, mode);
}

FILE* fopen64(const char* path, const char* mode) { return fopen(path, mode); }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace smpisim::runtime
