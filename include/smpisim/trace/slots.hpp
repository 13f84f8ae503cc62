// Records that are known by a small number, which is used again once the record is freed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace smpisim::detail {

/// Number 0 is never given out, so it can stand for none. Adding a record may move the others.
template <class Record>
class Slots {
 public:
  /// A default-constructed record.
  [[nodiscard, gnu::always_inline]] std::uint32_t add() {
    if (free_.empty()) [[unlikely]] {
      records_.emplace_back();
      return static_cast<std::uint32_t>(records_.size() - 1);
    }
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    return slot;
  }

  [[gnu::always_inline]] void free(std::uint32_t slot) {
    std::construct_at(&records_[slot]);
    free_.emplace_back(slot);
  }

  Record& operator[](std::uint32_t slot) { return records_[slot]; }
  const Record& operator[](std::uint32_t slot) const { return records_[slot]; }

  [[nodiscard]] std::size_t in_use() const { return records_.size() - 1 - free_.size(); }

  /// Free records included, which hold their defaults.
  std::vector<Record>& all() { return records_; }

 private:
  std::vector<Record> records_ = std::vector<Record>(1);
  std::vector<std::uint32_t> free_;
};

}  // namespace smpisim::detail
