#include "cli/subprocess.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <thread>
#include <tuple>

#include "smpisim/base/text.hpp"
#include "smpisim/io/output_file.hpp"

namespace smpisim::cli {

namespace {

bool redirect(int stream, const std::string& path, int mode) {
  if (path.empty()) return true;
  const int file = open(path.c_str(), mode | O_CLOEXEC, 0666);
  return file >= 0 && dup2(file, stream) >= 0;
}

/// Between fork and exec, where another thread may hold any lock, so nothing is allocated.
[[noreturn]] void become(const Child& child, char* const* arguments, pid_t parent, int complaints) {
  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() == parent && redirect(STDIN_FILENO, child.input, O_RDONLY) &&
      redirect(STDOUT_FILENO, child.output, writing) && redirect(STDERR_FILENO, child.errors, writing)) {
    execvp(arguments[0], arguments);
  }
  const int cause = errno;
  std::ignore = write(complaints, &cause, sizeof cause);
  _exit(127);
}

Ending wait_for(pid_t child, double timeout) {
  using Seconds = std::chrono::duration<double>;
  const auto begin = std::chrono::steady_clock::now();
  Ending ending;
  int status = 0;
  for (pid_t found = 0; found != child;) {
    found = waitpid(child, &status, timeout > 0 && !ending.timed_out ? WNOHANG : 0);
    if (found < 0 && errno != EINTR) throw std::system_error{errno, std::generic_category(), "waitpid"};
    if (found != 0) continue;
    const double elapsed = Seconds{std::chrono::steady_clock::now() - begin}.count();
    ending.timed_out = elapsed > timeout;
    if (ending.timed_out) kill(child, SIGKILL);
    std::this_thread::sleep_for(Seconds{std::clamp(elapsed / 50, 1e-3, 0.1)});
  }
  ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  ending.status = ending.signal != 0 ? 128 + ending.signal : WEXITSTATUS(status);
  return ending;
}

const char* scratch_path = nullptr;

/// A handler may not walk a folder, but it may start a program that does.
extern "C" void remove_scratch_and_die(int signal_number) {
  if (const pid_t remover = vfork(); remover == 0) {  // NOLINT(*-vfork, *-unsafe-functions)
    execl("/bin/rm", "rm", "-rf", "--", scratch_path, nullptr);
    _exit(127);
  } else if (remover > 0) {
    waitpid(remover, nullptr, 0);
  }
  std::ignore = std::signal(signal_number, SIG_DFL);
  std::ignore = std::raise(signal_number);
}

/// A signal that is ignored, as under nohup, stays so.
void on_termination(void (*handler)(int)) {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU}) {
    if (std::signal(signal_number, handler) == SIG_IGN) std::ignore = std::signal(signal_number, SIG_IGN);
  }
}

}  // namespace

Words split_words(std::string_view text) {
  Words words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && trim(text.substr(at, 1)).empty()) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (letter == quote || (quote == 0 && (letter == '\'' || letter == '"'))) {
      quote = quote == 0 ? letter : '\0';
    } else {
      const bool escapes =
          letter == '\\' && at + 1 < text.size() && (quote == 0 || (quote == '"' && text[at + 1] == '"'));
      words.back() += escapes ? text[++at] : letter;
    }
  }
  if (quote != 0) throw_input_error("a quotation mark is not closed in: ", text);
  return words;
}

std::string Ending::text() const {
  return signal != 0 ? concat("was ended by signal ", signal, " (", strsignal(signal), ')')
                     : concat("ended with status ", status);
}

Ending run_child(const Child& child) {
  std::vector<char*> arguments;
  for (const std::string& word : child.words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  std::array<int, 2> complaints{};
  if (pipe2(complaints.data(), O_CLOEXEC) != 0) throw std::system_error{errno, std::generic_category(), "pipe"};
  const pid_t parent = getpid();
  const pid_t started = fork();
  if (started == 0) become(child, arguments.data(), parent, complaints[1]);
  int cause = started < 0 ? errno : 0;
  close(complaints[1]);
  std::ignore = read(complaints[0], &cause, sizeof cause);
  close(complaints[0]);
  const Ending ending = started < 0 ? Ending{} : wait_for(started, child.timeout);
  if (cause != 0) throw_input_error("cannot run ", child.words.front(), ": ", std::generic_category().message(cause));
  return ending;
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path installed(const char* path) {
  return std::filesystem::path{own_executable()}.parent_path().parent_path() / path;
}

void declare_and_keep(Flags& flags, const Flags& given, Words& words) {
  for (const Flag& flag : given.all()) {
    flags.group(flag.group);
    const auto take_and_keep = [flag, &words](const std::string& value) {
      flag.take(value);
      words.push_back(flag.names.substr(0, flag.names.find(',')) + (flag.placeholder.empty() ? "" : "=" + value));
    };
    flags.add(flag.names, flag.placeholder, flag.help, take_and_keep).follows_program = flag.follows_program;
  }
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent) / ".smpisim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw OutputError{name, errno};
  path_ = name;
  scratch_path = path_.c_str();
  on_termination(remove_scratch_and_die);
}

ScratchFolder::~ScratchFolder() {
  on_termination(SIG_DFL);
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace smpisim::cli
