// Error classes, codes and their texts. The bindings' own codes are their classes.
#include "runtime/bindings/mpi/error_codes.hpp"

#include <array>
#include <cstring>

#include "runtime/bindings/mpi/entry.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"

namespace smpisim::bindings {
namespace {

constexpr std::array<const char*, MPI_ERR_WIN + 1> class_texts{
    "MPI_SUCCESS: no error",
    "MPI_ERR_BUFFER: invalid buffer",
    "MPI_ERR_COUNT: invalid count",
    "MPI_ERR_TYPE: invalid datatype",
    "MPI_ERR_TAG: invalid tag",
    "MPI_ERR_COMM: invalid communicator",
    "MPI_ERR_RANK: invalid rank",
    "MPI_ERR_REQUEST: invalid request",
    "MPI_ERR_ROOT: invalid root",
    "MPI_ERR_GROUP: invalid group",
    "MPI_ERR_OP: invalid reduction operation",
    "MPI_ERR_TOPOLOGY: invalid or missing topology",
    "MPI_ERR_DIMS: invalid dimensions",
    "MPI_ERR_ARG: invalid argument",
    "MPI_ERR_UNKNOWN: unknown error",
    "MPI_ERR_TRUNCATE: the message is longer than the buffer",
    "MPI_ERR_OTHER: an error of no other class",
    "MPI_ERR_INTERN: internal error",
    "MPI_ERR_PENDING: the request is still under way",
    "MPI_ERR_IN_STATUS: the statuses hold the errors",
    "MPI_ERR_ACCESS: permission denied",
    "MPI_ERR_AMODE: invalid access mode",
    "MPI_ERR_ASSERT: invalid assertion",
    "MPI_ERR_BAD_FILE: invalid file name",
    "MPI_ERR_BASE: invalid base address",
    "MPI_ERR_CONVERSION: a data conversion failed",
    "MPI_ERR_DISP: invalid displacement",
    "MPI_ERR_DUP_DATAREP: the data representation is already defined",
    "MPI_ERR_FILE_EXISTS: the file exists",
    "MPI_ERR_FILE_IN_USE: the file is in use",
    "MPI_ERR_FILE: invalid file",
    "MPI_ERR_INFO_KEY: invalid info key",
    "MPI_ERR_INFO_NOKEY: no such info key",
    "MPI_ERR_INFO_VALUE: invalid info value",
    "MPI_ERR_INFO: invalid info object",
    "MPI_ERR_IO: input or output failed",
    "MPI_ERR_KEYVAL: invalid keyval",
    "MPI_ERR_LOCKTYPE: invalid lock type",
    "MPI_ERR_NAME: no such service",
    "MPI_ERR_NO_MEM: out of memory",
    "MPI_ERR_NOT_SAME: the ranks gave different arguments",
    "MPI_ERR_NO_SPACE: no space left",
    "MPI_ERR_NO_SUCH_FILE: no such file",
    "MPI_ERR_PORT: invalid port",
    "MPI_ERR_QUOTA: quota exceeded",
    "MPI_ERR_READ_ONLY: the file is read-only",
    "MPI_ERR_RMA_ATTACH: the memory cannot be attached",
    "MPI_ERR_RMA_CONFLICT: conflicting accesses to a window",
    "MPI_ERR_RMA_RANGE: the target lies outside the window",
    "MPI_ERR_RMA_SHARED: the memory cannot be shared",
    "MPI_ERR_RMA_SYNC: wrong synchronisation of a window",
    "MPI_ERR_RMA_FLAVOR: wrong kind of window",
    "MPI_ERR_SERVICE: invalid service",
    "MPI_ERR_SIZE: invalid size",
    "MPI_ERR_SPAWN: spawning failed",
    "MPI_ERR_UNSUPPORTED_DATAREP: unsupported data representation",
    "MPI_ERR_UNSUPPORTED_OPERATION: unsupported operation",
    "MPI_ERR_WIN: invalid window",
};

AddedError* find_added(int code) {
  if (code <= MPI_ERR_LASTCODE) return nullptr;
  std::vector<AddedError>& added = rank_state().added_errors;
  const auto index = static_cast<std::size_t>(code - MPI_ERR_LASTCODE - 1);
  return index < added.size() ? &added[index] : nullptr;
}

int class_of(int code, const char* argument) {
  if (const AddedError* added = find_added(code)) return added->error_class;
  if (code < 0 || code > MPI_ERR_LASTCODE) fail(MPI_ERR_ARG, argument, " is ", code, ", which is no error code");
  return code;
}

int next_code() { return MPI_ERR_LASTCODE + 1 + static_cast<int>(rank_state().added_errors.size()); }

}  // namespace

std::string error_text(int code) {
  if (const AddedError* added = find_added(code)) return added->text;
  return code >= 0 && code <= MPI_ERR_WIN ? class_texts[static_cast<std::size_t>(code)] : concat("error ", code);
}

int class_of(Misuse misuse) {
  switch (misuse) {
    case Misuse::argument:
      return MPI_ERR_ARG;
    case Misuse::buffer:
      return MPI_ERR_BUFFER;
    case Misuse::count:
      return MPI_ERR_COUNT;
    case Misuse::type:
      return MPI_ERR_TYPE;
    case Misuse::tag:
      return MPI_ERR_TAG;
    case Misuse::comm:
      return MPI_ERR_COMM;
    case Misuse::rank:
      return MPI_ERR_RANK;
    case Misuse::root:
      return MPI_ERR_ROOT;
    case Misuse::group:
      return MPI_ERR_GROUP;
    case Misuse::op:
      return MPI_ERR_OP;
    case Misuse::topology:
      return MPI_ERR_TOPOLOGY;
    case Misuse::dims:
      return MPI_ERR_DIMS;
    case Misuse::request:
      return MPI_ERR_REQUEST;
    case Misuse::truncation:
      return MPI_ERR_TRUNCATE;
    case Misuse::window:
      return MPI_ERR_WIN;
    case Misuse::rma_range:
      return MPI_ERR_RMA_RANGE;
    case Misuse::rma_sync:
      return MPI_ERR_RMA_SYNC;
    default:
      return MPI_ERR_OTHER;
  }
}

SMPISIM_DEFINE(MPI_Error_class)(int code, int* errorclass) {
  return call_at_any_time(no_subject, [&] { at(errorclass, "errorclass") = class_of(code, "code"); });
}

SMPISIM_DEFINE(MPI_Error_string)(int code, char* string, int* length) {
  return call_at_any_time(no_subject, [&] {
    class_of(code, "code");
    at(length, "length") = write_text(error_text(code), string, MPI_MAX_ERROR_STRING, "string");
  });
}

SMPISIM_DEFINE(MPI_Add_error_class)(int* errorclass) {
  return call(no_subject, [&] {
    rank_state().last_used_code = at(errorclass, "errorclass") = next_code();
    rank_state().added_errors.push_back({*errorclass, {}});
  });
}

SMPISIM_DEFINE(MPI_Add_error_code)(int errorclass, int* code) {
  return call(no_subject, [&] {
    if (class_of(errorclass, "errorclass") != errorclass) fail(MPI_ERR_ARG, "errorclass is a code, not a class");
    at(code, "code") = next_code();
    rank_state().added_errors.push_back({errorclass, {}});
  });
}

SMPISIM_DEFINE(MPI_Add_error_string)(int code, const char* string) {
  return call(no_subject, [&] {
    AddedError* added = find_added(code);
    if (added == nullptr) fail(MPI_ERR_ARG, "code is ", code, ", which this rank did not add");
    if (std::strlen(&at(string, "string")) >= MPI_MAX_ERROR_STRING) {
      fail(MPI_ERR_ARG, "string does not fit in MPI_MAX_ERROR_STRING characters");
    }
    added->text = string;
  });
}

}  // namespace smpisim::bindings
