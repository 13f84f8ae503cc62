#include "runtime/process/debug_info.hpp"

#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "runtime/process/interpose.hpp"
#include "runtime/process/job.hpp"

// gcc's libbacktrace. Its header lies in gcc's private directory, where clang does not look.
extern "C" {
struct backtrace_state;
using backtrace_error_callback = void (*)(void* data, const char* message, int error);
using backtrace_full_callback = int (*)(void* data, std::uintptr_t address, const char* file, int line,
                                        const char* function);
backtrace_state* backtrace_create_state(const char* executable, int threaded, backtrace_error_callback, void* data);
int backtrace_pcinfo(backtrace_state*, std::uintptr_t address, backtrace_full_callback, backtrace_error_callback,
                     void* data);
}

namespace smpisim::runtime {
namespace {

backtrace_state* line_tables = nullptr;

/// libbacktrace puts the compiler's directory even before an absolute name that clang wrote.
const char* without_false_directory(const char* file) {
  const char* absolute = std::strstr(file, "//");
  return absolute != nullptr && access(file, F_OK) != 0 ? absolute + 1 : file;
}

/// Calls `visit(file, line, function)` for the instruction and then for each call that it was inlined into, until that
/// returns false. Code from the system's headers is passed over.
template <class Visit>
void visit_places(std::uintptr_t instruction, Visit visit) {
  constexpr backtrace_error_callback ignore = [](void*, const char*, int) {};
  if (line_tables == nullptr) line_tables = backtrace_create_state("/proc/self/exe", 0, ignore, nullptr);
  const auto take = [](void* visitor, std::uintptr_t, const char* file, int line, const char* function) {
    if (file == nullptr || std::string_view{file}.starts_with("/usr/include/")) return 0;
    return (*static_cast<Visit*>(visitor))(without_false_directory(file), line, function) ? 0 : 1;
  };
  backtrace_pcinfo(line_tables, Job::instance()->images().in_original(instruction), take, ignore, &visit);
}

_Unwind_Reason_Code print_frame(_Unwind_Context* frame, void* counter) {
  int& lines_left = *static_cast<int*>(counter);
  int was_interrupted = 0;
  const std::uintptr_t next = _Unwind_GetIPInfo(frame, &was_interrupted);
  const std::uintptr_t instruction = was_interrupted != 0 ? next : next - 1;
  if (!Job::instance()->is_in_program(pointer_at<void>(instruction))) return _URC_NO_REASON;
  visit_places(instruction, [&](const char* file, int line, const char* function) {
    dprintf(STDERR_FILENO, "  at %s:%d in %s\n", file, line, function != nullptr ? function : "?");
    return --lines_left > 0;
  });
  return lines_left > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

Location resolve_location(Location location) {
  if (!location.is_code()) return location;
  Location found;
  const std::uintptr_t within_call = address_of(location.address()) - 1;
  visit_places(within_call, [&](const char* file, int line, const char* /*function*/) {
    found = {file, static_cast<std::uint32_t>(line)};
    return false;
  });
  return found;
}

std::string source_line(Location location) {
  const Location found = resolve_location(location);
  if (!found.has_line()) return {};
  const std::string_view path = found.file();
  return concat(Location::name_of(path), ':', found.line());
}

void print_call_stack() {
  int lines_left = 12;
  _Unwind_Backtrace(print_frame, &lines_left);
}

// The unwinder asks this where the tables for an address are. The dynamic linker knows only the original program.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
extern "C" int _dl_find_object(void* address, dl_find_object* result) noexcept {
  void* original = Job::instance() != nullptr ? Job::instance()->images().in_original(address) : address;
  const int status = SMPISIM_REAL(_dl_find_object)(original, result);
  if (status != 0) return status;
  for (void** part : {&result->dlfo_map_start, &result->dlfo_map_end, &result->dlfo_eh_frame}) {
    if (*part != nullptr) *part = pointer_at<void>(address_of(*part) + (address_of(address) - address_of(original)));
  }
  return 0;
}

}  // namespace smpisim::runtime
