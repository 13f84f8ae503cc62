// What a program hangs on its objects, and what a rank holds besides. Both are made on first use, so a rank that only
// communicates has neither.
#pragma once

#include <forward_list>
#include <memory>
#include <string>
#include <vector>

#include "runtime/bindings/mpi/handles.hpp"

namespace smpisim::bindings {

struct Attribute {
  Hold keyval;
  void* value;
};

struct Hint {
  std::string key;
  std::string value;
};

struct Annotations {
  std::vector<Attribute> attributes;  ///< oldest first
  std::vector<Hint> hints;            ///< of an info object or a window
  std::unique_ptr<std::string> name;
  Hold errhandler;  ///< null until one is set
};

/// An error class or code that the program added.
struct AddedError {
  int error_class;
  std::string text;
};

/// A rank's registers and stack at one poll of a spin.
struct StackSnapshot {
  std::vector<std::uintptr_t> words;
  std::size_t differs_at = 0;
  double spin_began = -1;
  std::uint64_t failures = 0;
};

struct RankState {
  static constexpr runtime::Slot slot = runtime::Slot::mpi;

  int thread_level = MPI_THREAD_SINGLE;
  int last_used_code = MPI_ERR_LASTCODE;
  void* attached_buffer = nullptr;
  int attached_bytes = -1;  ///< negative when there is no buffer
  std::forward_list<std::pair<Handle, Annotations>> of_predefined;
  std::vector<AddedError> added_errors;
  StackSnapshot polled_stack;
  std::vector<Handle> freed_requests;  ///< still under way, and so still in need of what they hold
};

inline RankState& rank_state() { return process().state<RankState>(); }

// These take valid handles.

Annotations& annotations_of(Handle handle);
Annotations* find_annotations(Handle handle);

/// Runs the copy callbacks. If one fails, frees `to` and throws its error.
void copy_attributes(Handle from, Handle to);
/// Runs the delete callbacks, newest attribute first. Throws at the first that fails, and keeps the rest.
void delete_attributes(Handle handle);

void inherit_errhandler(Handle from, Handle to);

/// Checks a parameter that may be MPI_INFO_NULL.
inline void check_info(MPI_Info info) {
  if (info != MPI_INFO_NULL) valid(info, "info");
}
/// Null if `info` is null or has no such key.
const std::string* find_hint(MPI_Info info, const char* key);
/// Gives a window those of the hints that MPI defines for it.
void set_window_hints(MPI_Win win, MPI_Info info);

/// What the predefined attributes of a window point to.
struct WindowFacts : Object {
  using CHandle = MPI_Win;
  static constexpr HandleKind kind = HandleKind::window;

  void* base = MPI_BOTTOM;
  MPI_Aint size = 0;
  int disp_unit = 1;
  int flavor = MPI_WIN_FLAVOR_DYNAMIC;
  int model = MPI_WIN_UNIFIED;
};

}  // namespace smpisim::bindings
