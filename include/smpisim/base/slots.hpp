// Records that are known by a small number, which is used again once the record is freed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace smpisim::detail {

/// Number 0 is never given out, so it can stand for none. A new number is one more than the highest so far.
class SlotNumbers {
 public:
  [[nodiscard, gnu::always_inline]] std::uint32_t add() {
    if (free_.empty()) [[unlikely]] {
      return ++highest_;
    }
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    return slot;
  }

  [[gnu::always_inline]] void free(std::uint32_t slot) { free_.emplace_back(slot); }

  [[nodiscard]] std::size_t in_use() const { return highest_ - free_.size(); }

 private:
  std::vector<std::uint32_t> free_;
  std::uint32_t highest_ = 0;
};

/// A record for each number that someone else gives out. Reaching a new one may move the others.
template <class Record>
class BySlot {
 public:
  /// Default-constructed on first use.
  [[gnu::always_inline]] Record& operator[](std::uint32_t slot) {
    if (slot >= records_.size()) [[unlikely]] {
      records_.resize(std::size_t{slot} + 1);
    }
    return records_[slot];
  }

  /// Those that are not in use included.
  std::vector<Record>& all() { return records_; }

 private:
  std::vector<Record> records_;
};

/// Numbers and their records together.
template <class Record>
class Slots {
 public:
  /// A default-constructed record. Adding one may move the others.
  [[nodiscard, gnu::always_inline]] std::uint32_t add() {
    const std::uint32_t slot = numbers_.add();
    if (slot == records_.size()) [[unlikely]] {
      records_.emplace_back();
    }
    return slot;
  }

  [[gnu::always_inline]] void free(std::uint32_t slot) {
    std::construct_at(&records_[slot]);
    numbers_.free(slot);
  }

  Record& operator[](std::uint32_t slot) { return records_[slot]; }
  const Record& operator[](std::uint32_t slot) const { return records_[slot]; }

  [[nodiscard]] std::size_t in_use() const { return numbers_.in_use(); }

 private:
  SlotNumbers numbers_;
  std::vector<Record> records_ = std::vector<Record>(1);
};

}  // namespace smpisim::detail
