// Threads are real and are not simulated, which the user is told as soon as one starts.
#include <pthread.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/process/interpose.hpp"
#include "runtime/process/process.hpp"

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                              void* argument) noexcept {
  static bool told = false;
  if (const auto* process = smpisim::runtime::running_process(); process != nullptr && !std::exchange(told, true)) {
    dprintf(STDERR_FILENO,
            "smpisim: warning: rank %d has started a thread. Threads run for real and see the real clocks; only a "
            "rank's main thread is charged for its work, and only it may call MPI\n",
            process->index());
    smpisim::runtime::add_note("the program started threads, whose work is missing from the predicted time");
  }
  return SMPISIM_REAL(pthread_create)(thread, attributes, function, argument);
}
