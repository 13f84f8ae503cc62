#include "tools/runtime/debug_info.hpp"

#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdint>
#include <cstdio>
#include <string_view>

#include "tools/runtime/interpose.hpp"
#include "tools/runtime/job.hpp"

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

struct SourcePlace {
  const char* file = nullptr;
  int line = 0;
  const char* function = nullptr;
};

/// Where code was inlined from a system header, the place that called it.
SourcePlace place_of(std::uintptr_t instruction) {
  constexpr backtrace_error_callback ignore = [](void*, const char*, int) {};
  static backtrace_state* const tables = backtrace_create_state("/proc/self/exe", 0, ignore, nullptr);
  const auto take = [](void* result, std::uintptr_t, const char* file, int line, const char* function) {
    if (file == nullptr) return 0;
    *static_cast<SourcePlace*>(result) = {file, line, function};
    return std::string_view{file}.starts_with("/usr/include/") ? 0 : 1;
  };
  SourcePlace place;
  backtrace_pcinfo(tables, Job::instance()->images().in_original(instruction), take, ignore, &place);
  return place;
}

_Unwind_Reason_Code print_frame(_Unwind_Context* frame, void* frames_left) {
  int was_interrupted = 0;
  const std::uintptr_t next = _Unwind_GetIPInfo(frame, &was_interrupted);
  const std::uintptr_t instruction = was_interrupted != 0 ? next : next - 1;
  if (!Job::instance()->is_in_program(pointer_at<void>(instruction))) return _URC_NO_REASON;
  const SourcePlace place = place_of(instruction);
  if (place.file == nullptr) return _URC_NO_REASON;
  dprintf(STDERR_FILENO, "  at %s:%d in %s\n", place.file, place.line,
          place.function != nullptr ? place.function : "?");
  return --*static_cast<int*>(frames_left) > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

Location resolve_location(Location location) {
  if (!location.is_code()) return location;
  const SourcePlace place = place_of(address_of(location.address()) - 1);  // within the call, not after it
  return place.file == nullptr ? Location{} : Location{place.file, static_cast<std::uint32_t>(place.line)};
}

std::string source_line(Location location) {
  const Location found = resolve_location(location);
  if (!found.has_line()) return {};
  const std::string_view path = found.file();
  return concat(path.substr(path.rfind('/') + 1), ':', found.line());
}

void print_call_stack() {
  int frames_left = 12;
  _Unwind_Backtrace(print_frame, &frames_left);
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
