// Every clock must show what MPI_Wtime does, across a transfer and across every kind of sleep.
#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <thread>

#include "expect.h"

namespace {

template <class Clock>
double seconds_on() {
  return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

double seconds_in(timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

void compare_clocks() {
  const double now = MPI_Wtime();
  const auto agrees = [&](double reading, double tick = 1e-5) { return std::abs(reading - now) < tick; };
  timeval day;
  gettimeofday(&day, nullptr);
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  timespec exact;
  timespec_get(&exact, TIME_UTC);
  tms ticks;
  EXPECT(agrees(seconds_in(day)) && agrees(seconds_in(usage.ru_utime)) && agrees(exact.tv_sec + exact.tv_nsec * 1e-9));
  EXPECT(agrees(seconds_on<std::chrono::steady_clock>()) && agrees(seconds_on<std::chrono::system_clock>()));
  EXPECT(agrees(1.0 * std::clock() / CLOCKS_PER_SEC) && agrees(1.0 * times(&ticks) / sysconf(_SC_CLK_TCK), 0.011));
  EXPECT(std::time(nullptr) == static_cast<std::time_t>(now));
}

void sleep_700_seconds() {
  const timespec length{100, 0};
  timeval limit{100, 0};
  sleep(100);
  usleep(100'000'000);
  nanosleep(&length, nullptr);
  poll(nullptr, 0, 100'000);
  select(0, nullptr, nullptr, nullptr, &limit);
  std::this_thread::sleep_for(std::chrono::seconds{100});
  std::this_thread::sleep_until(std::chrono::steady_clock::now() + std::chrono::seconds{100});
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  static char message[4'000'000];
  if (world_rank() == 0) {
    MPI_Send(message, sizeof message, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(message, sizeof message, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    std::printf("%.4f\n", seconds_on<std::chrono::steady_clock>());
    compare_clocks();
    sleep_700_seconds();
    compare_clocks();
    std::printf("%.4f\n", MPI_Wtime());
  }
  MPI_Finalize();
  for (const std::time_t start = std::time(nullptr); std::time(nullptr) == start;) {
  }
}
