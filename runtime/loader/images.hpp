// A copy of the program for each rank, so that globals are private, have addresses that never move, and cost nothing
// when ranks switch. Rank 0 runs the original. The others' copies lie side by side in one reservation: their code is
// the same, and each address that the dynamic linker stored is moved along with them, so no symbol is looked up again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/loader/program.hpp"

namespace smpisim::runtime {

class Images {
 public:
  /// All ranks share the original: for a program without variables.
  Images() = default;
  /// Copies the program, which must not have run yet, using at most `spare_mappings` of the process's mappings.
  Images(const Program& program, std::size_t ranks, std::size_t spare_mappings);

  /// Where `rank` has what the original has at `address`. An address outside the program stays as it is.
  [[nodiscard]] std::uintptr_t in_rank(std::uintptr_t address, std::size_t rank) const;
  template <class T>
  [[nodiscard]] T* in_rank(T* original, std::size_t rank) const {
    return pointer_at<T>(in_rank(reinterpret_cast<std::uintptr_t>(original), rank));
  }

  /// The reverse, for an address in any rank's copy.
  [[nodiscard]] std::uintptr_t in_original(std::uintptr_t address) const;
  template <class T>
  [[nodiscard]] T* in_original(T* copied) const {
    return pointer_at<T>(in_original(reinterpret_cast<std::uintptr_t>(copied)));
  }

  /// Holds all the copies.
  [[nodiscard]] Extent extent() const { return copies_; }

 private:
  /// The pages of one module, and where they lie in a copy.
  struct Placement {
    Extent original;
    std::size_t offset;
  };
  struct Plan;

  void place(const Program& program);
  [[nodiscard]] Plan plan(const Program& program) const;
  void reserve(std::size_t copies, bool huge_pages);
  void fill(const Plan& plan, std::size_t rank, bool share_code) const;

  std::vector<Placement> placements_;
  std::size_t stride_ = 0;
  std::size_t alignment_ = 0;
  Extent copies_;
};

}  // namespace smpisim::runtime
