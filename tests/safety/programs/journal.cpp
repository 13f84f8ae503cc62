// A library that writes its file only as the process ends, in each way that it can ask for that.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#ifdef CALLS_MPI
#include <mpi.h>
#endif

namespace {

std::ofstream journal{"journal.txt"};

[[gnu::destructor]] void say_goodbye() { std::puts("destructor"); }

void close_journal() {
#ifdef CALLS_MPI
  int is_finalised = 0;
  MPI_Finalized(&is_finalised);
  journal << "finalised " << is_finalised << '\n';
#endif
  journal << "atexit\n";
}

}  // namespace

extern "C" void note(int rank) {
  [[maybe_unused]] static const int registered = std::atexit(close_journal);
  journal << rank << '\n';
}
