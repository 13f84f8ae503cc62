// Handles, and the objects behind them. A predefined handle is a small constant and needs no object. Any other is
// {generation, kind, index} in a table that all ranks share, so a freed, mistyped or foreign one is always caught.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "runtime/process/process.hpp"

namespace smpisim::bindings {

using Handle = std::uintptr_t;

enum class HandleKind : std::uint8_t {
  none,
  comm,
  datatype,
  errhandler,
  group,
  info,
  keyval,
  message,
  op,
  request,
  window
};

inline Handle number(const void* handle) { return reinterpret_cast<Handle>(handle); }
template <class CHandle>
CHandle typed(Handle handle) {
  return reinterpret_cast<CHandle>(handle);
}

constexpr bool is_predefined(Handle handle) { return handle >> 32U == 0; }
constexpr HandleKind kind_of(Handle handle) { return static_cast<HandleKind>(handle >> 32U); }
constexpr std::uint32_t index_of(Handle handle) { return static_cast<std::uint32_t>(handle); }

/// The rank whose call this is.
inline runtime::Process& process() { return *runtime::running_process(); }

/// Throws the error of a handle that is null, freed or not of this kind. `argument` is the name of the parameter.
[[noreturn, gnu::cold]] void reject_handle(HandleKind kind, Handle handle, const char* argument);

/// Values move when the table grows, which another rank may cause: keep no reference across a blocking call.
template <class Value>
class HandleTable {
 public:
  constexpr HandleTable() : entries_{} {}
  ~HandleTable() {}  // leaves the entries alone, since they refer to a simulation that is gone by now

  /// The new handle's value is the default one.
  Handle add(HandleKind kind) {
    if (first_free_ == size_) [[unlikely]] {
      grow();
    }
    Entry& entry = entries_[first_free_];
    first_free_ = std::exchange(entry.link, static_cast<std::uint32_t>(process().index()));
    return entry.handle |= static_cast<Handle>(kind) << 32U;
  }

  /// The value must be back at its default.
  void remove(Handle handle) {
    constexpr Handle generation = Handle{1} << 40U;
    Entry& entry = entries_[index_of(handle)];
    entry.handle = (handle & ~(generation - 1)) + generation + index_of(handle);
    entry.link = std::exchange(first_free_, index_of(handle));
  }

  Value& operator[](Handle handle) { return entries_[index_of(handle)].value; }

  /// The running rank's handle at `index`, or 0.
  [[nodiscard]] Handle handle_at(std::uint32_t index) const {
    const bool is_own = index < size_ && entries_[index].link == static_cast<std::uint32_t>(process().index());
    return is_own ? entries_[index].handle : 0;
  }

  Value* find(HandleKind kind, Handle handle) {
    return kind_of(handle) == kind && handle_at(index_of(handle)) == handle ? &(*this)[handle] : nullptr;
  }

  Value& checked(HandleKind kind, Handle handle, const char* argument) {
    Value* value = find(kind, handle);
    if (value == nullptr) [[unlikely]] {
      reject_handle(kind, handle, argument);
    }
    return *value;
  }

 private:
  struct Entry {
    Handle handle;       // of HandleKind::none while it is free
    std::uint32_t link;  // its owner, or the next free entry
    Value value{};
  };

  [[gnu::noinline]] void grow() {
    entries_.push_back({size_, size_ + 1});
    ++size_;
  }

  union {
    std::vector<Entry> entries_;
  };
  std::uint32_t size_ = 0;
  std::uint32_t first_free_ = 0;
};

struct Annotations;

struct Object {
  Object();
  virtual ~Object();

  std::uint32_t names = 1;  ///< how often the program may still free it
  std::uint32_t holds = 1;  ///< those, and each Hold
  std::unique_ptr<Annotations> annotations;
};

inline constinit HandleTable<Object*> objects;

void destroy_object(Handle handle);

/// Keeps an object and its handle valid after the program has freed it. A predefined handle costs one test.
class Hold {
 public:
  Hold() = default;
  explicit Hold(Handle handle) : handle_{handle} {
    if (!is_predefined(handle)) ++objects[handle]->holds;
  }
  explicit Hold(const void* handle) : Hold{number(handle)} {}
  Hold(const Hold& other) : Hold{other.handle_} {}
  Hold(Hold&& other) noexcept : handle_{std::exchange(other.handle_, 0)} {}
  Hold& operator=(Hold other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Hold() {
    if (!is_predefined(handle_) && --objects[handle_]->holds == 0) destroy_object(handle_);
  }

  [[nodiscard]] Handle handle() const { return handle_; }

 private:
  Handle handle_ = 0;
};

/// `T` has a `kind` and the type of its `CHandle`.
template <class T>
T& object(typename T::CHandle handle, const char* argument) {
  return static_cast<T&>(*objects.checked(T::kind, number(handle), argument));
}

Handle add_object(HandleKind kind, std::unique_ptr<Object> object);

template <class T, class... Arguments>
typename T::CHandle make(Arguments&&... arguments) {
  return typed<typename T::CHandle>(add_object(T::kind, std::make_unique<T>(std::forward<Arguments>(arguments)...)));
}

/// The handles of one kind that are predefined.
struct Predefined {
  HandleKind kind;
  const void* first = nullptr;
  const void* last = nullptr;

  [[nodiscard]] bool contains(Handle handle) const {
    return first != nullptr && handle - number(first) <= number(last) - number(first);
  }
};

inline Predefined predefined(MPI_Comm /*any*/) { return {HandleKind::comm, MPI_COMM_WORLD, MPI_COMM_SELF}; }
inline Predefined predefined(MPI_Datatype /*any*/) { return {HandleKind::datatype, MPI_CHAR, MPI_COMPLEX32}; }
inline Predefined predefined(MPI_Errhandler /*any*/) {
  return {HandleKind::errhandler, MPI_ERRORS_ARE_FATAL, MPI_ERRORS_RETURN};
}
inline Predefined predefined(MPI_Group /*any*/) { return {HandleKind::group, MPI_GROUP_EMPTY, MPI_GROUP_EMPTY}; }
inline Predefined predefined(MPI_Info /*any*/) { return {HandleKind::info, MPI_INFO_ENV, MPI_INFO_ENV}; }
inline Predefined predefined(MPI_Message /*any*/) {
  return {HandleKind::message, MPI_MESSAGE_NO_PROC, MPI_MESSAGE_NO_PROC};
}
inline Predefined predefined(MPI_Op /*any*/) { return {HandleKind::op, MPI_SUM, MPI_NO_OP}; }
inline Predefined predefined(MPI_Win /*any*/) { return {HandleKind::window}; }

/// Checks a handle that may be predefined.
template <class CHandle>
Handle valid(CHandle handle, const char* argument) {
  const Predefined known = predefined(handle);
  if (!known.contains(number(handle))) objects.checked(known.kind, number(handle), argument);
  return number(handle);
}

/// Checks that the program may free the handle: it is its own, and not predefined.
void require_freeable(HandleKind kind, Handle handle, const char* argument);
/// Gives the program one more use of a valid handle, which it must free.
void add_name(Handle handle);
/// Deletes the attributes, which may fail; the object then goes as soon as nothing holds it.
void free_object(HandleKind kind, Handle handle, const char* argument);

template <class CHandle>
void free_handle(CHandle& handle, const char* argument) {
  free_object(predefined(handle).kind, number(handle), argument);
  handle = nullptr;
}

/// A handle as Fortran sees it, which is also how a keyval is numbered.
inline constexpr int first_table_integer = 0x1000;
constexpr int to_integer(Handle handle) {
  return static_cast<int>(index_of(handle)) + (is_predefined(handle) ? 0 : first_table_integer);
}
template <class Value>
Handle from_integer(int integer, const HandleTable<Value>& table) {
  const auto bits = static_cast<std::uint32_t>(integer);
  if (integer < first_table_integer) return bits;
  // What names nothing stays as it is: invalid, but not null.
  const Handle handle = table.handle_at(bits - first_table_integer);
  return kind_of(handle) == HandleKind::none ? bits : handle;
}

}  // namespace smpisim::bindings
