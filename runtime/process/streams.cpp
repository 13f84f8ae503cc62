#include "runtime/process/streams.hpp"

#include <fcntl.h>
#include <stdio_ext.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <ctime>
#include <string>
#include <string_view>

#include "runtime/process/exit.hpp"
#include "runtime/process/interpose.hpp"
#include "runtime/process/job.hpp"
#include "runtime/session/progress.hpp"
#include "smpisim/io/output_file.hpp"

namespace smpisim::runtime {
namespace {

/// Output with no line ends, such as an image, is passed on in pieces of this size.
constexpr std::size_t longest_line = std::size_t{1} << 20;

enum Channel : std::size_t { output, errors };
constexpr std::array channels{output, errors};
constexpr std::array channel_names{"standard output", "standard error"};

std::array<FILE*, 2> real_output{};
FILE* program_input = nullptr;
/// Whether text is leaving a buffer only because ranks are switching, and may wait in the real stream's buffer.
bool draining = false;
std::atomic<int> writes_under_way = 0;
LostOutput first_loss;

struct RankStreams {
  static constexpr Slot slot = Slot::streams;

  struct Output {
    std::string unfinished_line;
    int redirected = -1;
    bool closed = false;
  };
  std::array<Output, 2> outputs;
  int redirected_input = -1;
};

/// Lines should appear as they are written, even through a pipe, but a flood of them should not cost a write each.
bool is_trickle() {
  constexpr int most_writes_a_second = 200;
  static std::time_t second = 0;
  static int writes = 0;
  const std::time_t now = SMPISIM_REAL(time)(nullptr);
  writes = std::exchange(second, now) == now ? std::min(writes + 1, most_writes_a_second) : 0;
  return writes < most_writes_a_second;
}

/// Gives back `succeeded`. To close a stream is to do without its text, so that is no loss.
bool note_write(bool succeeded, const char* name) {
  if (!succeeded && first_loss.error == 0 && errno != EBADF) first_loss = {name, errno};
  return succeeded;
}

// Each of these returns false, with errno set, if text was lost.

bool flush_real(Channel channel) { return note_write(std::fflush(real_output[channel]) == 0, channel_names[channel]); }

bool pass_on(Channel channel, std::string_view text) {
  if (text.empty()) return true;
  cli::erase_progress_line();
  if (channel == errors) flush_real(output);
  const std::size_t written = std::fwrite(text.data(), 1, text.size(), real_output[channel]);
  if (!note_write(written == text.size(), channel_names[channel])) return false;
  return (draining && !is_trickle()) || flush_real(channel);
}

bool pass_on_unfinished_line(Process& process, Channel channel) {
  auto* streams = process.find<RankStreams>();
  return streams == nullptr || pass_on(channel, std::exchange(streams->outputs[channel].unfinished_line, {}));
}

bool pass_on_whole_lines(Process& writer, Channel channel, std::string_view text) {
  const std::size_t whole = text.rfind('\n') + 1;
  if (whole == text.size() && writer.find<RankStreams>() == nullptr) return pass_on(channel, text);
  std::string& line = writer.state<RankStreams>().outputs[channel].unfinished_line;
  line += text.substr(0, whole);
  if ((whole != 0 || line.size() > longest_line) && !pass_on_unfinished_line(writer, channel)) return false;
  line += text.substr(whole);
  return true;
}

bool route_output(Channel channel, std::string_view text) {
  Process* writer = running_process();
  if (const auto* streams = writer != nullptr ? writer->find<RankStreams>() : nullptr) {
    const RankStreams::Output& own = streams->outputs[channel];
    if (own.closed) return true;
    if (own.redirected >= 0) {
      return note_write(smpisim::detail::write_fully(own.redirected, text) == 0, "a rank's redirected output");
    }
  }
  if (writer == nullptr || Job::instance()->processes().size() == 1) return pass_on(channel, text);
  return pass_on_whole_lines(*writer, channel, text);
}

template <Channel channel>
ssize_t write_output(void* /*cookie*/, const char* data, std::size_t size) {
  ++writes_under_way;
  const bool is_written = route_output(channel, {data, size});
  --writes_under_way;
  return is_written ? static_cast<ssize_t>(size) : 0;
}

/// The descriptor that the running rank reads as stdin, or -1.
int input_descriptor() {
  Process* reader = running_process();
  if (reader == nullptr) return STDIN_FILENO;
  const auto* streams = reader->find<RankStreams>();
  if (streams != nullptr && streams->redirected_input >= 0) return streams->redirected_input;
  return reader->index() == 0 ? STDIN_FILENO : -1;
}

ssize_t read_input(void* /*cookie*/, char* data, std::size_t size) {
  const int descriptor = input_descriptor();
  if (descriptor < 0) return 0;
  if (descriptor == STDIN_FILENO && running_process() != nullptr) {  // show the prompt
    for (const Channel channel : channels) {
      std::fflush(detail::program_output[channel]);
      pass_on_unfinished_line(*running_process(), channel);
    }
    flush_finished_lines();
  }
  return read(descriptor, data, size);
}

int seek_input(void* /*cookie*/, off64_t* offset, int origin) {
  *offset = lseek64(input_descriptor(), *offset, origin);
  return *offset < 0 ? -1 : 0;
}

FILE* open_stream(int descriptor, cookie_io_functions_t functions) {
  FILE* stream = fopencookie(nullptr, descriptor == STDIN_FILENO ? "r" : "w", functions);
  stream->_fileno = descriptor;  // for isatty(fileno(stdout)) and the like
  return stream;
}

void buffer_by_line(FILE* stream) { SMPISIM_REAL(setvbuf)(stream, nullptr, _IOLBF, 0); }

/// The standard descriptor that a replaced stream stands for, or -1.
int standard_descriptor(const FILE* stream) {
  if (stream == nullptr || running_process() == nullptr) return -1;
  if (stream == program_input) return STDIN_FILENO;
  for (const Channel channel : channels) {
    if (stream == detail::program_output[channel] && stream != real_output[channel]) return stream->_fileno;
  }
  return -1;
}

/// Sends one of the running rank's standard streams to `descriptor`, or closes it if that is -1. Returns whether the
/// text that it held was written.
bool redirect(int standard, int descriptor) {
  bool is_written = true;
  Process& process = *running_process();
  auto& streams = process.state<RankStreams>();
  int* target = &streams.redirected_input;
  if (standard == STDIN_FILENO) {
    __fpurge(program_input);
    std::clearerr(program_input);
  } else {
    const Channel channel = standard == STDOUT_FILENO ? output : errors;
    is_written = std::fflush(detail::program_output[channel]) == 0;
    is_written &= pass_on_unfinished_line(process, channel);
    if (streams.outputs[channel].redirected < 0) is_written &= flush_real(channel);
    streams.outputs[channel].closed = descriptor < 0;
    target = &streams.outputs[channel].redirected;
  }
  if (*target >= 0) close(*target);
  *target = descriptor;
  return is_written;
}

FILE* reopen(const char* path, const char* mode, FILE* stream, int standard) {
  if (path == nullptr) return stream;
  const bool discards = standard != STDIN_FILENO && std::string_view{path} == "/dev/null";
  int descriptor = -1;
  if (!discards) {  // which saves a descriptor for each rank
    FILE* file = std::fopen(path, mode);
    if (file == nullptr) return nullptr;
    descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    std::fclose(file);
  }
  redirect(standard, descriptor);
  return stream;
}

}  // namespace

bool writes_wide_characters(const Program& program) {
  return program.imports_any({"wprintf", "__wprintf_chk", "vwprintf", "fwprintf", "__fwprintf_chk", "vfwprintf",
                              "putwchar", "fputws", "fputwc", "_ZSt5wcout", "_ZSt5wcerr", "_ZSt5wclog"});
}

void replace_standard_streams(const Program& program) {
  detail::program_output = real_output = {stdout, stderr};
  if (program.imports_any({"stdin", "_ZSt3cin", "getchar", "getchar_unlocked", "gets", "scanf", "vscanf",
                           "__isoc99_scanf", "__isoc99_vscanf", "__isoc23_scanf", "__isoc23_vscanf"})) {
    stdin = program_input = open_stream(STDIN_FILENO, {read_input, nullptr, seek_input, nullptr});
  }
  if (writes_wide_characters(program)) return;
  stdout = open_stream(STDOUT_FILENO, {nullptr, write_output<output>, nullptr, nullptr});
  stderr = open_stream(STDERR_FILENO, {nullptr, write_output<errors>, nullptr, nullptr});
  detail::program_output = {stdout, stderr};
  if (isatty(STDOUT_FILENO) != 0) buffer_by_line(stdout);
  buffer_by_line(stderr);
}

Extent input_position() {
  return program_input == nullptr ? Extent{} : Extent{address_of(program_input), offsetof(FILE, _chain)};
}

void drain_output(Process& writer) {
  Process* const interrupted = std::exchange(detail::running, &writer);
  draining = true;
  for (FILE* stream : detail::program_output) std::fflush(stream);
  draining = false;
  detail::running = interrupted;
}

void finish_output(Process& process) {
  if (has_buffered_output()) drain_output(process);
  auto* streams = process.find<RankStreams>();
  if (streams == nullptr) return;
  for (const Channel channel : channels) {
    pass_on_unfinished_line(process, channel);
    int& redirected = streams->outputs[channel].redirected;
    if (redirected >= 0) close(std::exchange(redirected, -1));
  }
}

bool is_writing_output() { return writes_under_way != 0; }

void flush_finished_lines() { flush_real(output); }

void flush_all_output() {
  if (Job* job = Job::instance(); job != nullptr && is_simulating_process()) {
    if (job->on_stack() != nullptr) drain_output(*job->on_stack());
    detail::running = nullptr;
    for (Process& process : job->processes()) finish_output(process);
  }
  for (const Channel channel : channels) {
    std::fflush(detail::program_output[channel]);
    flush_real(channel);
  }
  note_write(std::fflush(nullptr) == 0, "a file that the program left open");
}

LostOutput lost_output() {
  // A program that writes wide characters has the real stream, which keeps no cause.
  FILE* const real = real_output[output];
  const bool failed_unseen = real != nullptr && std::ferror(real) != 0 && fcntl(STDOUT_FILENO, F_GETFD) >= 0;
  return first_loss.error == 0 && failed_unseen ? LostOutput{channel_names[output], EIO} : first_loss;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

FILE* freopen(const char* path, const char* mode, FILE* stream) {
  const int standard = standard_descriptor(stream);
  return standard < 0 ? SMPISIM_REAL(freopen)(path, mode, stream) : reopen(path, mode, stream, standard);
}

FILE* freopen64(const char* path, const char* mode, FILE* stream) { return freopen(path, mode, stream); }

int fclose(FILE* stream) {
  const int standard = standard_descriptor(stream);
  if (standard < 0) return SMPISIM_REAL(fclose)(stream);
  return redirect(standard, -1) ? 0 : EOF;
}

int dup2(int source, int target) noexcept {
  const std::array standard_streams{program_input, detail::program_output[output], detail::program_output[errors]};
  if (target < 0 || target > STDERR_FILENO || standard_descriptor(standard_streams[target]) < 0 ||
      !is_simulating_process()) {
    return SMPISIM_REAL(dup2)(source, target);
  }
  const int descriptor = fcntl(source, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) return -1;
  redirect(target, descriptor);
  return target;
}

// A buffer of one rank cannot serve all, and nothing shorter than a line is passed on anyway.
int setvbuf(FILE* stream, char* buffer, int mode, std::size_t size) noexcept {
  const int standard = standard_descriptor(stream);
  if (standard < 0) return SMPISIM_REAL(setvbuf)(stream, buffer, mode, size);
  if (standard != STDIN_FILENO && mode != _IOFBF) buffer_by_line(stream);
  return 0;
}

void setbuffer(FILE* stream, char* buffer, std::size_t size) noexcept {
  setvbuf(stream, buffer, buffer == nullptr ? _IONBF : _IOFBF, size);
}

void setbuf(FILE* stream, char* buffer) noexcept { setbuffer(stream, buffer, BUFSIZ); }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/// Stands in for std::ios_base::sync_with_stdio, which would give std::cout a buffer that all ranks share.
bool keep_streams_synchronised(bool /*wanted*/) asm("_ZNSt8ios_base15sync_with_stdioEb");
bool keep_streams_synchronised(bool /*wanted*/) { return true; }

}  // namespace smpisim::runtime
