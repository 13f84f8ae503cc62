// Info objects, and the hints of communicators and windows. No hint changes a simulated time.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "runtime/bindings/mpi/entry.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"

namespace smpisim::bindings {
namespace {

using Hints = std::vector<Hint>;

Hints& hints_of(MPI_Info info) {
  Hints& hints = annotations_of(valid(info, "info")).hints;
  if (info == MPI_INFO_ENV && hints.empty()) {
    hints = {{"command", program_invocation_name}, {"maxprocs", std::to_string(runtime::processes().size())}};
  }
  return hints;
}

MPI_Info make_info(Hints hints) {
  const Handle info = add_object(HandleKind::info, std::make_unique<Object>());
  annotations_of(info).hints = std::move(hints);
  return typed<MPI_Info>(info);
}

Hints::iterator find_key(Hints& hints, const char* key) {
  const std::size_t length = std::strlen(&at(key, "key"));
  if (length == 0 || length > MPI_MAX_INFO_KEY) {
    fail(MPI_ERR_INFO_KEY, "key has ", length, " characters, not 1 to ", MPI_MAX_INFO_KEY);
  }
  return std::find_if(hints.begin(), hints.end(), [&](const Hint& hint) { return hint.key == key; });
}

void set_hint(Hints& hints, const char* key, const std::string& value) {
  const auto found = find_key(hints, key);
  (found == hints.end() ? hints.emplace_back(Hint{key, {}}) : *found).value = value;
}

const std::string* find_value(Hints& hints, const char* key) {
  const auto found = find_key(hints, key);
  return found == hints.end() ? nullptr : &found->value;
}

/// MPI 3.1, section 11.2.
Hints default_window_hints() {
  return {{"no_locks", "false"},
          {"accumulate_ordering", "rar,raw,war,waw"},
          {"accumulate_ops", "same_op_no_op"},
          {"same_size", "false"},
          {"same_disp_unit", "false"},
          {"alloc_shared_noncontig", "false"}};
}

}  // namespace

int write_text(std::string_view text, char* out, std::size_t room, const char* argument) {
  const std::size_t length = text.copy(&at(out, argument), room - 1);
  out[length] = '\0';
  return static_cast<int>(length);
}

const std::string* find_hint(MPI_Info info, const char* key) {
  return info == MPI_INFO_NULL ? nullptr : find_value(hints_of(info), key);
}

void set_window_hints(MPI_Win win, MPI_Info info) {
  if (info == MPI_INFO_NULL) return;
  Hints& hints = annotations_of(number(win)).hints;
  if (hints.empty()) hints = default_window_hints();
  for (Hint& hint : hints) {
    if (const std::string* value = find_hint(info, hint.key.c_str())) hint.value = *value;
  }
}

SMPISIM_DEFINE(MPI_Info_create)(MPI_Info* info) {
  return call_at_any_time(no_subject, [&] { at(info, "info") = make_info({}); });
}

SMPISIM_DEFINE(MPI_Info_dup)(MPI_Info info, MPI_Info* newinfo) {
  return call_at_any_time(no_subject, [&] { at(newinfo, "newinfo") = make_info(hints_of(info)); });
}

SMPISIM_DEFINE(MPI_Info_free)(MPI_Info* info) {
  return call_at_any_time(no_subject, [&] { free_handle(at(info, "info"), "info"); });
}

SMPISIM_DEFINE(MPI_Info_set)(MPI_Info info, const char* key, const char* value) {
  return call_at_any_time(no_subject, [&] {
    if (std::strlen(&at(value, "value")) > MPI_MAX_INFO_VAL) {
      fail(MPI_ERR_INFO_VALUE, "value has more than ", MPI_MAX_INFO_VAL, " characters");
    }
    set_hint(hints_of(info), key, value);
  });
}

SMPISIM_DEFINE(MPI_Info_get)(MPI_Info info, const char* key, int valuelen, char* value, int* flag) {
  return call_at_any_time(no_subject, [&] {
    const std::string* found = find_value(hints_of(info), key);
    at(flag, "flag") = found != nullptr;
    if (found != nullptr) write_text(*found, value, non_negative(valuelen, "valuelen") + 1, "value");
  });
}

SMPISIM_DEFINE(MPI_Info_get_valuelen)(MPI_Info info, const char* key, int* valuelen, int* flag) {
  return call_at_any_time(no_subject, [&] {
    const std::string* found = find_value(hints_of(info), key);
    at(flag, "flag") = found != nullptr;
    if (found != nullptr) at(valuelen, "valuelen") = static_cast<int>(found->size());
  });
}

SMPISIM_DEFINE(MPI_Info_get_nkeys)(MPI_Info info, int* nkeys) {
  return call_at_any_time(no_subject, [&] { at(nkeys, "nkeys") = static_cast<int>(hints_of(info).size()); });
}

SMPISIM_DEFINE(MPI_Info_get_nthkey)(MPI_Info info, int n, char* key) {
  return call_at_any_time(no_subject, [&] {
    const Hints& hints = hints_of(info);
    const std::size_t position = non_negative(n, "n");
    if (position >= hints.size()) fail(MPI_ERR_ARG, "n is ", n, ", but info has ", hints.size(), " keys");
    write_text(hints[position].key, key, MPI_MAX_INFO_KEY + 1, "key");
  });
}

SMPISIM_DEFINE(MPI_Info_delete)(MPI_Info info, const char* key) {
  return call_at_any_time(no_subject, [&] {
    Hints& hints = hints_of(info);
    const auto found = find_key(hints, key);
    if (found == hints.end()) fail(MPI_ERR_INFO_NOKEY, "info has no key \"", key, '"');
    hints.erase(found);
  });
}

// MPI 3.1 defines no hint for communicators, and MPI_Comm_get_info gives only those that are in use.

SMPISIM_DEFINE(MPI_Comm_set_info)(MPI_Comm comm, MPI_Info info) {
  return call(comm, [&] {
    valid(comm, "comm");
    check_info(info);
  });
}

SMPISIM_DEFINE(MPI_Comm_get_info)(MPI_Comm comm, MPI_Info* info) {
  return call(comm, [&] {
    valid(comm, "comm");
    at(info, "info") = make_info({});
  });
}

SMPISIM_DEFINE(MPI_Win_set_info)(MPI_Win win, MPI_Info info) {
  return call(win, [&] {
    valid(win, "win");
    set_window_hints(win, info);
  });
}

SMPISIM_DEFINE(MPI_Win_get_info)(MPI_Win win, MPI_Info* info) {
  return call(win, [&] {
    const Hints& hints = annotations_of(valid(win, "win")).hints;
    at(info, "info") = make_info(hints.empty() ? default_window_hints() : hints);
  });
}

}  // namespace smpisim::bindings
