// A four-ary min-heap of pointers. Equal keys are not ordered, which makes a heap of equal keys cost O(1) a step.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace smpisim::detail {

/// Each item is told where it stands, in its `heap_position`, so that it can be moved or removed in O(log n).
template <class Item>
class Heap {
 public:
  struct Entry {
    double key;
    Item* item;
  };

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Entry& top() const { return entries_.front(); }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] double key_at(std::size_t position) const { return entries_[position].key; }

  /// Whether another entry has the key of the top.
  [[nodiscard]] bool top_is_tied() const {
    const std::size_t end = std::min(entries_.size(), arity + 1);
    bool is_tied = false;
    for (std::size_t child = 1; child < end; ++child) is_tied |= entries_[child].key == entries_[0].key;
    return is_tied;
  }

  void push(double key, Item& item) {
    entries_.emplace_back();
    sift_up(entries_.size() - 1, {key, &item});
  }

  void rekey(std::size_t position, double key) { sift(position, {key, entries_[position].item}); }

  void erase(std::size_t position) {
    const Entry last = entries_.back();
    entries_.pop_back();
    if (position < entries_.size()) sift(position, last);
  }

 private:
  static constexpr std::size_t arity = 4;

  void put(std::size_t position, Entry entry) {
    entries_[position] = entry;
    entry.item->heap_position = static_cast<std::uint32_t>(position);
  }

  void sift(std::size_t position, Entry entry) {
    if (position > 0 && entry.key < entries_[(position - 1) / arity].key) return sift_up(position, entry);
    const std::size_t size = entries_.size();
    for (std::size_t first = position * arity + 1; first < size; first = position * arity + 1) {
      const std::size_t least = least_child(first, size);
      if (!(entries_[least].key < entry.key)) break;
      put(position, entries_[least]);
      position = least;
    }
    put(position, entry);
  }

  void sift_up(std::size_t position, Entry entry) {
    while (position > 0 && entry.key < entries_[(position - 1) / arity].key) {
      put(position, entries_[(position - 1) / arity]);
      position = (position - 1) / arity;
    }
    put(position, entry);
  }

  /// Written as arithmetic, because branches on these comparisons cannot be predicted.
  [[nodiscard]] std::size_t least_child(std::size_t first, std::size_t size) const {
    const auto lesser = [&](std::size_t left, std::size_t right) {
      return left + (right - left) * static_cast<std::size_t>(entries_[right].key < entries_[left].key);
    };
    const std::size_t last = size - 1;
    return lesser(lesser(first, std::min(first + 1, last)),
                  lesser(std::min(first + 2, last), std::min(first + 3, last)));
  }

  std::vector<Entry> entries_;
};

}  // namespace smpisim::detail
