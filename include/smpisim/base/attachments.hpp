// State that upper layers keep on an object of a lower one, by type and without registration.
#pragma once

#include <memory>
#include <typeinfo>
#include <vector>

namespace smpisim {

class Attachments {
 public:
  /// The one T, built from `arguments` on first use. Takes time linear in the number of types attached.
  template <class T, class... Arguments>
  T& get(Arguments&&... arguments) {
    for (const Slot& slot : slots_) {
      if (slot.type == &typeid(T)) return *static_cast<T*>(slot.value.get());
    }
    // A shared library may have its own type_info for the same type.
    for (const Slot& slot : slots_) {
      if (*slot.type == typeid(T)) return *static_cast<T*>(slot.value.get());
    }
    Slot slot{&typeid(T), {new T(arguments...), [](void* value) { delete static_cast<T*>(value); }}};
    return *static_cast<T*>(slots_.emplace_back(std::move(slot)).value.get());
  }

 private:
  struct Slot {
    const std::type_info* type;
    std::unique_ptr<void, void (*)(void*)> value;
  };

  std::vector<Slot> slots_;
};

}  // namespace smpisim
