// What C++ adds to a process: static objects, exceptions in flight, and the state of the standard streams.
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "expect.h"

extern int library_total;
int library_add(int amount);
void library_throw(int value);

namespace {

int rank = -1;

struct Farewell {
  ~Farewell() { std::printf("%d %s\n", rank, name); }
  const char* name;
};

const Farewell global{"global"};
std::vector<int> numbers{1, 2, 3};

struct Shape {
  virtual ~Shape() = default;
  virtual int owner() const = 0;
};
struct Square : Shape {
  int owner() const override { return rank; }
};

struct BlocksWhileUnwinding {
  ~BlocksWhileUnwinding() {
    let_others_run();
    EXPECT(std::uncaught_exceptions() == 1);
  }
};

void exceptions() {
  try {
    try {
      const BlocksWhileUnwinding guard;
      library_throw(rank);
    } catch (const std::logic_error&) {
      let_others_run();
      throw;
    }
  } catch (const std::out_of_range& error) {
    EXPECT(error.what() == std::to_string(rank));
    return;
  }
  EXPECT(false);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  std::ios::sync_with_stdio(false);
  rank = world_rank();
  static const Farewell local{"static"};
  thread_local const Farewell per_thread{"thread_local"};
  std::atexit([] { std::printf("%d atexit\n", rank); });

  numbers.push_back(rank);
  const std::unique_ptr<Shape> shape = std::make_unique<Square>();
  EXPECT(library_add(rank) == 42);
  if (rank == 1) std::cout << std::fixed << std::setprecision(2);
  if (rank == 2) std::cout.setstate(std::ios::failbit);
  std::cout << rank << " says ";
  let_others_run();
  std::cout << 0.5 << std::endl;
  EXPECT(numbers == (std::vector<int>{1, 2, 3, rank}));
  EXPECT(dynamic_cast<const Square&>(*shape).owner() == rank);
  EXPECT(library_add(0) == 44 && library_total == 10 + rank);
  exceptions();
  MPI_Finalize();
  if (rank % 2 == 0) std::exit(0);
}
