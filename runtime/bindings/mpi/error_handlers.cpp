// What becomes of an error: a message and the end of the run, a returned code, or a call of the program's handler.
#include <algorithm>
#include <functional>
#include <new>

#include "runtime/bindings/mpi/entry.hpp"
#include "runtime/bindings/mpi/error_codes.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"

namespace smpisim::bindings {
namespace {

/// No file can be opened, but MPI_FILE_NULL has a handler, which programs set before they try.
constexpr Handle null_file = 0;

struct Errhandler : Object {
  using CHandle = MPI_Errhandler;
  static constexpr HandleKind kind = HandleKind::errhandler;

  template <class Subject>
  Errhandler(HandleKind for_kind, void (*handler)(Subject*, int*, ...))
      : target{for_kind}, function{[handler](Handle subject, int code) {
          auto handle = typed<Subject>(subject);
          handler(&handle, &code);
        }} {
    if (handler == nullptr) reject_null("function");
  }

  HandleKind target;
  std::function<void(Handle subject, int code)> function;
};

MPI_Errhandler errhandler_of(Handle subject) {
  const Annotations* annotations = find_annotations(subject);
  if (annotations != nullptr && annotations->errhandler.handle() != 0) {
    return typed<MPI_Errhandler>(annotations->errhandler.handle());
  }
  return subject != null_file && errors_start_fatal() ? MPI_ERRORS_ARE_FATAL : MPI_ERRORS_RETURN;
}

void set_errhandler(HandleKind kind, Handle subject, MPI_Errhandler errhandler) {
  const Handle handle = valid(errhandler, "errhandler");
  if (!is_predefined(handle) && object<Errhandler>(errhandler, "errhandler").target != kind) {
    fail(MPI_ERR_ARG, "errhandler was created for another kind of object");
  }
  annotations_of(subject).errhandler = Hold{handle};
}

void get_errhandler(Handle subject, MPI_Errhandler* errhandler) {
  add_name(number(at(errhandler, "errhandler") = errhandler_of(subject)));
}

Handle valid_file(MPI_File file) {
  if (file != MPI_FILE_NULL) fail(MPI_ERR_FILE, "file is not open");
  return null_file;
}

Handle subject_or_world(Handle subject) {
  const bool has_handler = kind_of(subject) == HandleKind::comm || kind_of(subject) == HandleKind::window;
  const bool is_alive = has_handler && objects.handle_at(index_of(subject)) == subject;
  return is_alive || subject == number(MPI_COMM_SELF) ? subject : number(MPI_COMM_WORLD);
}

void apply_handler(Handle subject, const MpiError& error, const char* function, const void* caller) {
  MPI_Errhandler errhandler = errhandler_of(subject);
  if (errhandler == MPI_ERRORS_ARE_FATAL) {
    std::string name = error_text(error.code);
    if (error.code <= MPI_ERR_LASTCODE) name.resize(std::min(name.find(':'), name.size()));
    if (name.empty()) name = concat("error ", error.code);
    runtime::refuse_call(public_name(function), caller, concat(error.what(), " [", name, ']'));
  }
  if (errhandler == MPI_ERRORS_RETURN) return;
  const Hold while_it_runs{errhandler};
  object<Errhandler>(errhandler, "errhandler").function(subject, error.code);
}

MpiError current_error(const char* function, const void* caller) {
  try {
    throw;
  } catch (const MpiError& error) {
    return error;
  } catch (const UsageError& error) {
    return translate(error);
  } catch (const std::bad_alloc&) {
    // It may have left a message half posted, so the program cannot be allowed to go on.
    runtime::stop_run(cli::status_failed, concat(runtime::describe_call(public_name(function), caller),
                                                 ": the simulator ran out of memory"));
  } catch (const Error& error) {
    // A fault of the platform or of the options is nothing that the program could handle.
    runtime::refuse_call(public_name(function), caller, error.what());
  }
}

/// MPI_x_call_errhandler, which itself succeeds if the handler returns.
template <class Validate>
[[gnu::always_inline]] inline int raise_error(const void* subject, int code, Validate validate,
                                              const char* function = __builtin_FUNCTION(),
                                              const void* caller = __builtin_return_address(0)) {
  const auto body = [&] { apply_handler(validate(), {code, "the program raised an error"}, function, caller); };
  return call(subject, body, function, caller);
}

}  // namespace

void reject_null(const char* argument) { fail(MPI_ERR_ARG, argument, " is a null pointer"); }

void reject_negative(int code, const char* argument, long long value) {
  fail(code, argument, " is ", value, ", which is negative");
}

MpiError translate(const UsageError& error) { return {class_of(error.misuse), error.reason()}; }

int handle_error(Handle subject, const char* function, const void* caller) {
  const MpiError error = current_error(function, caller);
  apply_handler(subject_or_world(error.subject.handle() != 0 ? error.subject.handle() : subject), error, function,
                caller);
  return error.in_status ? MPI_ERR_IN_STATUS : error.code;
}

void refuse_in_this_phase(const char* function, const void* caller) {
  const runtime::Phase phase = process().phase();
  const char* when = phase == runtime::Phase::before_init ? "before MPI_Init"
                     : phase == runtime::Phase::finalised ? "after MPI_Finalize"
                                                          : "when MPI was already initialised";
  runtime::stop_run(cli::status_bad_input,
                    concat(runtime::describe_call(public_name(function), caller), " was called ", when));
}

void inherit_errhandler(Handle from, Handle to) {
  const Annotations* parent = find_annotations(from);
  if (parent != nullptr && parent->errhandler.handle() != 0) annotations_of(to).errhandler = parent->errhandler;
}

#define SMPISIM_DEFINE_ERRHANDLERS(create, set, get, CHandle, kind, check)                             \
  SMPISIM_DEFINE(create)(CHandle##_errhandler_function * function, MPI_Errhandler * errhandler) {      \
    return call(no_subject, [&] { at(errhandler, "errhandler") = make<Errhandler>(kind, function); }); \
  }                                                                                                    \
  SMPISIM_DEFINE(set)(CHandle subject, MPI_Errhandler errhandler) {                                    \
    return call(subject, [&] { set_errhandler(kind, check, errhandler); });                            \
  }                                                                                                    \
  SMPISIM_DEFINE(get)(CHandle subject, MPI_Errhandler * errhandler) {                                  \
    return call(subject, [&] { get_errhandler(check, errhandler); });                                  \
  }

SMPISIM_DEFINE_ERRHANDLERS(MPI_Comm_create_errhandler, MPI_Comm_set_errhandler, MPI_Comm_get_errhandler, MPI_Comm,
                           HandleKind::comm, valid(subject, "comm"))
SMPISIM_DEFINE_ERRHANDLERS(MPI_Errhandler_create, MPI_Errhandler_set, MPI_Errhandler_get, MPI_Comm, HandleKind::comm,
                           valid(subject, "comm"))
SMPISIM_DEFINE_ERRHANDLERS(MPI_Win_create_errhandler, MPI_Win_set_errhandler, MPI_Win_get_errhandler, MPI_Win,
                           HandleKind::window, valid(subject, "win"))
SMPISIM_DEFINE_ERRHANDLERS(MPI_File_create_errhandler, MPI_File_set_errhandler, MPI_File_get_errhandler, MPI_File,
                           HandleKind::none, valid_file(subject))

SMPISIM_DEFINE(MPI_Comm_call_errhandler)(MPI_Comm comm, int code) {
  return raise_error(comm, code, [&] { return valid(comm, "comm"); });
}

SMPISIM_DEFINE(MPI_Win_call_errhandler)(MPI_Win win, int code) {
  return raise_error(win, code, [&] { return valid(win, "win"); });
}

SMPISIM_DEFINE(MPI_File_call_errhandler)(MPI_File file, int code) {
  return raise_error(no_subject, code, [&] { return valid_file(file); });
}

SMPISIM_DEFINE(MPI_Errhandler_free)(MPI_Errhandler* errhandler) {
  return call(no_subject, [&] {
    // MPI_Comm_get_errhandler gives predefined handlers too, and its result is to be freed.
    if (!is_predefined(valid(at(errhandler, "errhandler"), "errhandler"))) free_handle(*errhandler, "errhandler");
    *errhandler = MPI_ERRHANDLER_NULL;
  });
}

}  // namespace smpisim::bindings
