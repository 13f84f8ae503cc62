// A circular list whose links live in its items, so that joining and leaving allocate nothing and take O(1).
#pragma once

namespace smpisim::detail {

struct ListLink {
  [[nodiscard]] bool is_linked() const { return next != nullptr; }

  void unlink() {
    previous->next = next;
    next->previous = previous;
    next = nullptr;
  }

  ListLink* previous = nullptr;
  ListLink* next = nullptr;
};

/// `Item` derives from ListLink. The list itself is the link that closes the circle.
template <class Item>
class IntrusiveList : public ListLink {
 public:
  IntrusiveList() : ListLink{this, this} {}
  IntrusiveList(const IntrusiveList&) = delete;
  IntrusiveList& operator=(const IntrusiveList&) = delete;
  ~IntrusiveList() = default;

  [[nodiscard]] bool empty() const { return next == this; }
  [[nodiscard]] Item& front() const { return static_cast<Item&>(*next); }

  void push_back(Item& item) {
    ListLink& link = item;
    link.previous = previous;
    link.next = this;
    previous->next = &link;
    previous = &link;
  }

  /// Moves all the items of `other`, which has some, to the end of this list.
  void append(IntrusiveList& other) {
    other.next->previous = previous;
    previous->next = other.next;
    other.previous->next = this;
    previous = other.previous;
    other.previous = other.next = &other;
  }

  Item& pop_front() {
    Item& item = front();
    static_cast<ListLink&>(item).unlink();
    return item;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (ListLink* link = next; link != this; link = link->next) visit(static_cast<Item&>(*link));
  }
};

}  // namespace smpisim::detail
