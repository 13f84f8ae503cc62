#include "runtime/process/process.hpp"

#include <unistd.h>

#include "runtime/process/exit.hpp"
#include "runtime/process/job.hpp"
#include "runtime/process/streams.hpp"

namespace smpisim::runtime {
namespace {

std::size_t number_of(const Process& process) { return static_cast<std::size_t>(process.index()); }

}  // namespace

void detail::refuse_call_outside_rank() {
  if (Job::instance() == nullptr) {
    leave_at_once(cli::status_bad_input, "MPI was called by a program that smpisim-cc or smpisim-c++ did not link");
  }
  if (!is_main_thread()) {
    leave_at_once(cli::status_bad_input,
                  "a thread that the program started has called MPI; only a rank's main thread may "
                  "(MPI_THREAD_FUNNELED)");
  }
  leave_at_once(cli::status_bad_input,
                "MPI was called from outside any rank, as by a child process, a signal handler or a shared "
                "library's destructor");
}

void detail::refuse_blocking_in_callback() {
  stop_run(cli::status_bad_input,
           concat("rank ", running->index(), " tried to communicate inside a reduction operator"));
}

void detail::store_thread_locals(Process& process) { Job::instance()->swapped().store(number_of(process)); }

void detail::load_thread_locals(Process& process) { Job::instance()->swapped().load(number_of(process)); }

const void* detail::stored_thread_local(Process& process, const void* address) {
  const void* stored = Job::instance()->swapped().stored_at(number_of(process), address_of(address));
  if (stored == nullptr) return address;
  if (!std::exchange(process.lends_thread_locals_, true)) store_thread_locals(process);
  return stored;
}

ProgramCallback::ProgramCallback(Process& process)
    : process_{process},
      interrupted_{detail::running},
      displaced_{Job::instance()->latest()},
      could_block_{std::exchange(process.may_block_, false)} {
  if (has_buffered_output() && displaced_ != nullptr) drain_output(*displaced_);
  Job::instance()->switch_to(process);
  detail::running = &process;
}

ProgramCallback::~ProgramCallback() {
  if (has_buffered_output()) drain_output(process_);
  if (displaced_ != nullptr) Job::instance()->switch_to(*displaced_);
  detail::running = interrupted_;
  process_.may_block_ = could_block_;
}

std::span<Process> processes() { return Job::instance()->processes(); }

bool is_global(const Process& process, const void* address) {
  return Job::instance()->is_in_program(address) && global_in(process, address) == address;
}

void* global_in(const Process& target, const void* address) {
  const Images& images = Job::instance()->images();
  return pointer_at<void>(images.in_rank(images.in_original(address_of(address)), number_of(target)));
}

const void* detail::in_original(const void* address) { return Job::instance()->images().in_original(address); }

void stop_run(int status, std::string message) {
  if (Job::instance() == nullptr) leave_at_once(status, message);
  Job::instance()->stop(status, std::move(message));
}

std::string describe_call(const char* function, const void* caller) {
  const std::string line = caller != nullptr ? source_line(call_site(caller)) : "";
  return concat("rank ", current_process().index(), ": ", function, line.empty() ? "" : concat(" (", line, ')'));
}

void refuse_call(const char* function, const void* caller, std::string_view why) {
  stop_run(cli::status_bad_input, concat(describe_call(function, caller), ": ", why));
}

void add_note(std::string note) { Job::instance()->add_note(std::move(note)); }

}  // namespace smpisim::runtime
