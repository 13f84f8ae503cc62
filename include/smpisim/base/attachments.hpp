// At most one object of each type, made on first use: the state that upper layers and users keep on a lower object.
#pragma once

#include <memory>
#include <typeinfo>
#include <utility>
#include <vector>

namespace smpisim {

/// Objects never move, and are destroyed in reverse order of construction.
class Attachments {
 public:
  Attachments() = default;
  Attachments(Attachments&&) noexcept = default;
  Attachments& operator=(Attachments other) noexcept {
    entries_.swap(other.entries_);
    return *this;
  }
  [[gnu::noinline]] ~Attachments() {
    for (; !entries_.empty(); entries_.pop_back()) entries_.back().destroy(entries_.back().object);
  }

  /// The one T, built from `arguments` on first use. Takes time linear in the number of types attached.
  template <class T, class... Arguments>
  T& get(Arguments&&... arguments) {
    for (const Entry& entry : entries_) {
      if (entry.type == &typeid(T)) return *static_cast<T*>(entry.object);
    }
    if (void* known = find_by_name(typeid(T))) return *static_cast<T*>(known);
    std::unique_ptr<T> made{new T(arguments...)};
    add({&typeid(T), made.get(), [](void* object) { delete static_cast<T*>(object); }});
    return *made.release();
  }

 private:
  struct Entry {
    const std::type_info* type;
    void* object;
    void (*destroy)(void*);
  };

  /// A shared library may have its own type_info for the same type.
  [[nodiscard, gnu::noinline]] void* find_by_name(const std::type_info& type) const {
    for (const Entry& entry : entries_) {
      if (*entry.type == type) return entry.object;
    }
    return nullptr;
  }

  [[gnu::noinline]] void add(const Entry& entry) { entries_.push_back(entry); }

  std::vector<Entry> entries_;
};

}  // namespace smpisim
