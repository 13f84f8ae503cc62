// Prints what the calendar's clocks show, and how far some sleeps move them.
#include <mpi.h>
#include <sys/time.h>

#include <chrono>
#include <cstdio>
#include <ctime>

static long long nanoseconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

int main() {
  timeval day{};
  gettimeofday(&day, nullptr);
  timespec utc{};
  timespec_get(&utc, TIME_UTC);
  const long long start = nanoseconds_on(CLOCK_REALTIME);
  std::printf("%lld %ld %ld %ld %ld\n", start / 1'000'000'000, std::time(nullptr), day.tv_sec, utc.tv_sec,
              std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()));

  const timespec blink{0, 7};
  nanosleep(&blink, nullptr);
  std::printf("%lld ", nanoseconds_on(CLOCK_REALTIME) - start);
  const timespec date{start / 1'000'000'000 + 2, 13};
  clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &date, nullptr);
  std::printf("%lld ", nanoseconds_on(CLOCK_REALTIME) - start);
  const timespec uptime{3, 1};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &uptime, nullptr);
  std::printf("%lld\n", nanoseconds_on(CLOCK_MONOTONIC));
  MPI_Init(nullptr, nullptr);
  return MPI_Finalize();
}
