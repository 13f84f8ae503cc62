// For traffic.py: reads a case of tests/coll/traffic.hpp from each line, and prints the messages that smpisim sends.
#include <exception>
#include <iostream>
#include <string>

#include "tests/coll/traffic.hpp"

int main() try {
  for (std::string line; std::getline(std::cin, line);) std::cout << smpisim::traffic::simulate(line) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
