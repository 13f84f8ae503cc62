// Events in order of date, and of scheduling within a date.
//
// Regular programs put thousands of events on one date, so the heap holds dates, each with a list of its events.
// Scheduling on a date that is already there takes O(1); anything else takes O(log dates).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "smpisim/base/heap.hpp"
#include "smpisim/base/intrusive_list.hpp"
#include "smpisim/base/pool.hpp"
#include "smpisim/base/units.hpp"

namespace smpisim {

/// The base of an object that wants to be told something. `fire` casts its argument back to that object.
struct Callback {
  void (*fire)(Callback&) = nullptr;
};

/// A callback that can wait in one queue at a time.
struct Event : Callback, detail::ListLink {};

class EventQueue {
 public:
  [[nodiscard]] bool empty() const { return dates_.empty(); }
  [[nodiscard]] double next_date() const { return dates_.top().key; }

  /// In linear time.
  [[nodiscard]] bool has_event_after(double date) const {
    return std::ranges::any_of(dates_.entries(), [date](const auto& entry) { return entry.key > date; });
  }

  /// Moves the event if it is already scheduled. An infinite date is never.
  void schedule(Event& event, double date) {
    if (date == infinity) return cancel(event);
    Recent& recent = recent_slot(date);
    if (recent.date == date && recent.bucket != nullptr) return join(*recent.bucket, event);
    if (event.is_linked() && event.previous == event.next) {
      auto& own = static_cast<Bucket&>(*event.next);
      forget(own);
      dates_.rekey(own.heap_position, date);
      return remember(own, date, recent);
    }
    if (event.is_linked()) event.unlink();
    auto& bucket = pool_.make<Bucket>();
    bucket.push_back(event);
    dates_.push(date, bucket);
    remember(bucket, date, recent);
  }

  void cancel(Event& event) {
    if (!event.is_linked()) return;
    detail::ListLink& neighbour = *event.next;
    event.unlink();
    if (neighbour.next != &neighbour) return;
    auto& emptied = static_cast<Bucket&>(neighbour);
    forget(emptied);
    dates_.erase(emptied.heap_position);
    pool_.destroy(emptied);
  }

  Event& pop() {
    if (dates_.top_is_tied()) [[unlikely]] {
      merge_earliest();
    }
    Event& event = dates_.top().item->front();
    cancel(event);
    return event;
  }

 private:
  struct Bucket;

  /// A cache from dates to buckets. A miss makes a second bucket of the same date, which then takes all later events.
  struct Recent {
    double date = 0;
    Bucket* bucket = nullptr;
  };

  struct Bucket : detail::IntrusiveList<Event> {
    Recent* recent = nullptr;
    std::uint64_t sequence = 0;  ///< orders the buckets of one date
    std::uint32_t heap_position = 0;
  };

  static constexpr unsigned recent_bits = 8;

  Recent& recent_slot(double date) {
    return recent_[std::bit_cast<std::uint64_t>(date) * 0x9e3779b97f4a7c15U >> (64 - recent_bits)];
  }

  void remember(Bucket& bucket, double date, Recent& recent) {
    bucket.sequence = ++sequence_;
    recent = {date, &bucket};
    bucket.recent = &recent;
  }

  static void forget(const Bucket& bucket) {
    if (bucket.recent->bucket == &bucket) bucket.recent->bucket = nullptr;
  }

  /// Makes one bucket of all those that have the earliest date, oldest first.
  [[gnu::noinline]] void merge_earliest() {
    const double date = next_date();
    while (!dates_.empty() && next_date() == date) {
      Bucket& bucket = *dates_.top().item;
      dates_.erase(0);
      tied_.push(static_cast<double>(bucket.sequence), bucket);
    }
    Bucket& oldest = *tied_.top().item;
    for (tied_.erase(0); !tied_.empty();) {
      Bucket& later = *tied_.top().item;
      tied_.erase(0);
      oldest.append(later);
      forget(later);
      pool_.destroy(later);
    }
    dates_.push(date, oldest);
  }

  void join(Bucket& bucket, Event& event) {
    if (event.next == &bucket) return;
    cancel(event);
    bucket.push_back(event);
  }

  detail::Heap<Bucket> dates_;
  detail::Heap<Bucket> tied_;  // by sequence; empty between merges
  std::uint64_t sequence_ = 0;
  std::array<Recent, 1U << recent_bits> recent_{};
  detail::Pool pool_;
};

}  // namespace smpisim
