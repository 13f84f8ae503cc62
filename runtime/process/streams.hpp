// The standard streams. stdout and stderr are replaced by streams that pass on whole lines only, and keep the start of
// a line with the rank that wrote it. Rank 0 reads the real input, and the others an empty one, as under mpirun.
#pragma once

#include <array>
#include <cstdio>

#include "runtime/loader/module.hpp"
#include "runtime/loader/program.hpp"
#include "runtime/process/process.hpp"

namespace smpisim::runtime {

namespace detail {
/// What the program knows as stdout and stderr.
inline constinit std::array<FILE*, 2> program_output{};
}  // namespace detail

/// Must come before std::cout is made, which remembers the stream of that moment.
void replace_standard_streams(const Program& program);
/// libc cannot put wide characters on a replaced stream, so such a program keeps the real ones.
bool writes_wide_characters(const Program& program);

/// The part of stdin that says what is buffered and whether it has ended. Empty if the program does not read it.
Extent input_position();

inline bool has_buffered_output() {
  const auto holds_text = [](const FILE* stream) { return stream->_IO_write_ptr != stream->_IO_write_base; };
  return holds_text(detail::program_output[0]) || holds_text(detail::program_output[1]);
}

/// Empties the streams' buffers, whose contents `writer` wrote, before another rank writes.
void drain_output(Process& writer);
/// Passes on the unfinished lines of a rank that has ended.
void finish_output(Process& process);
/// Hands the lines that have been passed on to the operating system.
void flush_finished_lines();
/// For signal handlers: a flush now would write some text twice.
bool is_writing_output();
/// Writes out every stream of the process, unfinished lines included.
void flush_all_output();

/// The first write that failed. Text waits in buffers, so the rank that wrote it may never have learnt of that.
struct LostOutput {
  const char* name = nullptr;
  int error = 0;
};
LostOutput lost_output();

}  // namespace smpisim::runtime
