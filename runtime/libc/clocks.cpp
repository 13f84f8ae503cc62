// Every clock shows simulated time, the calendar's from smpisim/calendar-start and the others from 0, and every sleep
// takes simulated time. std::chrono, std::this_thread and omp_get_wtime come here through libc.
#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <ctime>

#include "runtime/process/interpose.hpp"
#include "runtime/process/kernel_calls.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim::runtime {
namespace {

constexpr long nanoseconds_per_second = 1'000'000'000;
constexpr long nanoseconds_per_microsecond = 1'000;

timespec as_timespec(double seconds) {
  const long long nanoseconds = std::llround(seconds * 1e9);
  return {nanoseconds / nanoseconds_per_second, nanoseconds % nanoseconds_per_second};
}

timeval as_timeval(timespec exact) { return {exact.tv_sec, exact.tv_nsec / nanoseconds_per_microsecond}; }

double as_seconds(timespec time) { return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9; }

bool is_valid(timespec time) { return time.tv_sec >= 0 && time.tv_nsec >= 0 && time.tv_nsec < nanoseconds_per_second; }

timespec calendar_start(const Config& config) {
  if (config.process.calendar_start) return as_timespec(*config.process.calendar_start);
  const bool is_timed = config.compute.charge == ComputeConfig::Charge::timed;
  return {is_timed ? SMPISIM_REAL(time)(nullptr) : 0, 0};
}

/// What `clock` shows when the run starts. Dates stay in integers: a double holds today's only to a quarter
/// microsecond.
timespec origin_of(clockid_t clock, const Process& process) {
  if (clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE && clock != CLOCK_REALTIME_ALARM &&
      clock != CLOCK_TAI) {
    return {};
  }
  static const timespec start = calendar_start(process.rank().simulation().config());
  return start;
}

timespec reading_of(clockid_t clock, Process& process, const void* caller) {
  const timespec origin = origin_of(clock, process);
  const timespec elapsed = as_timespec(read_clock(process, caller));
  const long nanoseconds = origin.tv_nsec + elapsed.tv_nsec;
  return {origin.tv_sec + elapsed.tv_sec + nanoseconds / nanoseconds_per_second, nanoseconds % nanoseconds_per_second};
}

}  // namespace

#define SMPISIM_CALLER __builtin_return_address(0)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

// An MPI process polls while it waits, so its CPU clocks keep pace with the others.
int clock_gettime(clockid_t clock, timespec* result) noexcept {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(clock_gettime)(clock, result);
  *result = reading_of(clock, *process, SMPISIM_CALLER);
  return 0;
}

int timespec_get(timespec* result, int base) noexcept {
  Process* process = running_process();
  if (process == nullptr || base != TIME_UTC) return SMPISIM_REAL(timespec_get)(result, base);
  *result = reading_of(CLOCK_REALTIME, *process, SMPISIM_CALLER);
  return base;
}

int gettimeofday(timeval* result, void* zone) noexcept {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(gettimeofday)(result, zone);
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  *result = as_timeval(reading_of(CLOCK_REALTIME, *process, SMPISIM_CALLER));
  return 0;
}

std::time_t time(std::time_t* result) noexcept {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(time)(result);
  const std::time_t seconds = reading_of(CLOCK_REALTIME, *process, SMPISIM_CALLER).tv_sec;
  if (result != nullptr) *result = seconds;
  return seconds;
}

int ftime(timeb* result) {
  timeval now{};
  gettimeofday(&now, nullptr);
  *result = {now.tv_sec, static_cast<unsigned short>(now.tv_usec / 1'000), 0, 0};
  return 0;
}

std::clock_t clock() noexcept {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(clock)();
  return std::llround(read_clock(*process, SMPISIM_CALLER) * CLOCKS_PER_SEC);
}

std::clock_t times(tms* result) noexcept {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(times)(result);
  const auto ticks_per_second = static_cast<double>(sysconf(_SC_CLK_TCK));
  const auto ticks = static_cast<std::clock_t>(read_clock(*process, SMPISIM_CALLER) * ticks_per_second);
  if (result != nullptr) *result = {ticks, 0, 0, 0};
  return ticks;
}

int getrusage(int who, rusage* result) noexcept {
  const int status = SMPISIM_REAL(getrusage)(who, result);
  Process* process = running_process();
  if (process == nullptr || status != 0 || who == RUSAGE_CHILDREN) return status;
  result->ru_utime = as_timeval(as_timespec(read_clock(*process, SMPISIM_CALLER)));
  result->ru_stime = {};
  return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* length, timespec* remaining) {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(clock_nanosleep)(clock, flags, length, remaining);
  if (!is_valid(*length)) return EINVAL;
  const timespec start = (flags & TIMER_ABSTIME) != 0 ? reading_of(clock, *process, SMPISIM_CALLER) : timespec{};
  sleep_for(*process, as_seconds({length->tv_sec - start.tv_sec, length->tv_nsec - start.tv_nsec}), SMPISIM_CALLER);
  return 0;
}

int nanosleep(const timespec* length, timespec* remaining) {
  Process* process = running_process();
  if (process == nullptr || !is_valid(*length)) return SMPISIM_REAL(nanosleep)(length, remaining);
  sleep_for(*process, as_seconds(*length), SMPISIM_CALLER);
  return 0;
}

int thrd_sleep(const timespec* length, timespec* remaining) {
  if (running_process() == nullptr || !is_valid(*length)) return SMPISIM_REAL(thrd_sleep)(length, remaining);
  return nanosleep(length, remaining);
}

int usleep(useconds_t microseconds) {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(usleep)(microseconds);
  sleep_for(*process, microseconds / 1e6, SMPISIM_CALLER);
  return 0;
}

unsigned sleep(unsigned seconds) {
  Process* process = running_process();
  if (process == nullptr) return SMPISIM_REAL(sleep)(seconds);
  sleep_for(*process, seconds, SMPISIM_CALLER);
  return 0;
}

// With nothing to watch, these two are old ways to sleep.
int poll(pollfd* watched, nfds_t count, int milliseconds) {
  Process* process = running_process();
  if (process == nullptr || count != 0 || milliseconds < 0) return SMPISIM_REAL(poll)(watched, count, milliseconds);
  sleep_for(*process, milliseconds / 1e3, SMPISIM_CALLER);
  return 0;
}

int select(int count, fd_set* readable, fd_set* writable, fd_set* exceptional, timeval* limit) {
  Process* process = running_process();
  const bool watches = count != 0 && (readable != nullptr || writable != nullptr || exceptional != nullptr);
  if (process == nullptr || watches || limit == nullptr) {
    return SMPISIM_REAL(select)(count, readable, writable, exceptional, limit);
  }
  sleep_for(*process, as_seconds({limit->tv_sec, limit->tv_usec * nanoseconds_per_microsecond}), SMPISIM_CALLER);
  *limit = {};
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#undef SMPISIM_CALLER

}  // namespace smpisim::runtime
