// Variables that must stay at one address and yet differ between ranks: thread-local ones, and the few that libc and
// libstdc++ expose. Their bytes are exchanged when another rank runs, so only those that the program uses are listed.
#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "runtime/loader/module.hpp"

namespace smpisim::runtime {

class SwappedState {
 public:
  void add(Extent variable) {
    variables_.push_back(variable);
    bytes_per_rank_ += variable.size;
  }
  [[nodiscard]] bool empty() const { return variables_.empty(); }

  /// After the last `add`: every rank starts with the values that the variables have now.
  void replicate(std::size_t ranks) {
    stored_.resize(ranks * bytes_per_rank_);
    for (std::size_t rank = 0; rank < ranks && !empty(); ++rank) store(rank);
  }

  void store(std::size_t rank) {
    each(rank, [](Extent variable, std::byte* stored) { std::memcpy(stored, variable.data(), variable.size); });
  }
  void load(std::size_t rank) {
    each(rank, [](Extent variable, std::byte* stored) { std::memcpy(variable.data(), stored, variable.size); });
  }

  /// Where `store` puts the byte at `address`; null if it is not swapped.
  [[nodiscard]] std::byte* stored_at(std::size_t rank, std::uintptr_t address) {
    std::byte* found = nullptr;
    each(rank, [&](Extent variable, std::byte* stored) {
      if (variable.contains(address)) found = stored + (address - variable.begin);
    });
    return found;
  }

 private:
  template <class Visit>
  void each(std::size_t rank, Visit visit) {
    std::byte* stored = stored_.data() + rank * bytes_per_rank_;
    for (const Extent variable : variables_) {
      visit(variable, stored);
      stored += variable.size;
    }
  }

  std::vector<Extent> variables_;
  std::size_t bytes_per_rank_ = 0;
  std::vector<std::byte> stored_;
};

}  // namespace smpisim::runtime
