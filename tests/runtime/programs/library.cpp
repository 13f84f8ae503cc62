// A library of the program's own, with every kind of state.
#include <stdexcept>
#include <string>

int library_total = 10;

namespace {
std::string greeting(40, 'x');  // on the heap
thread_local int library_calls = 0;
}  // namespace

int library_add(int amount) {
  greeting += '!';
  library_total += amount;
  return ++library_calls + static_cast<int>(greeting.size());
}

void library_throw(int value) { throw std::out_of_range{std::to_string(value)}; }
