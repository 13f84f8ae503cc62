// The life of objects, and their handles as Fortran's integers.
#include "runtime/bindings/mpi/handles.hpp"

#include <array>

#include "runtime/bindings/mpi/entry.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"

namespace smpisim::bindings {
namespace {

struct SortFacts {
  const char* noun;
  const char* null_name;
  int error_class;
};

const SortFacts& facts_of(HandleKind kind) {
  static constexpr std::array<SortFacts, 11> facts{{{"handle", "null", MPI_ERR_ARG},
                                                    {"communicator", "MPI_COMM_NULL", MPI_ERR_COMM},
                                                    {"datatype", "MPI_DATATYPE_NULL", MPI_ERR_TYPE},
                                                    {"error handler", "MPI_ERRHANDLER_NULL", MPI_ERR_ARG},
                                                    {"group", "MPI_GROUP_NULL", MPI_ERR_GROUP},
                                                    {"info object", "MPI_INFO_NULL", MPI_ERR_INFO},
                                                    {"keyval", "MPI_KEYVAL_INVALID", MPI_ERR_KEYVAL},
                                                    {"message", "MPI_MESSAGE_NULL", MPI_ERR_REQUEST},
                                                    {"operation", "MPI_OP_NULL", MPI_ERR_OP},
                                                    {"request", "MPI_REQUEST_NULL", MPI_ERR_REQUEST},
                                                    {"window", "MPI_WIN_NULL", MPI_ERR_WIN}}};
  return facts.at(static_cast<std::size_t>(kind));
}

template <class CHandle>
CHandle object_from_integer(int integer) {
  runtime::current_process();
  return typed<CHandle>(from_integer(integer, objects));
}

}  // namespace

void reject_handle(HandleKind kind, Handle handle, const char* argument) {
  const SortFacts& facts = facts_of(kind);
  if (handle == 0) fail(facts.error_class, argument, " is ", facts.null_name);
  fail(facts.error_class, argument, " is no ", facts.noun, " of this rank: it was never set, or has been ",
       kind == HandleKind::request ? "completed" : "freed");
}

Object::Object() = default;
Object::~Object() = default;

Handle add_object(HandleKind kind, std::unique_ptr<Object> object) {
  const Handle handle = objects.add(kind);
  objects[handle] = object.release();
  return handle;
}

void destroy_object(Handle handle) {
  const std::unique_ptr<Object> object{std::exchange(objects[handle], nullptr)};
  objects.remove(handle);
}

void add_name(Handle handle) {
  if (is_predefined(handle)) return;
  ++objects[handle]->names;
  ++objects[handle]->holds;
}

void require_freeable(HandleKind kind, Handle handle, const char* argument) {
  const int error_class = facts_of(kind).error_class;
  if (handle != 0 && handle < first_table_integer) fail(error_class, argument, " is predefined, so it cannot be freed");
  if (objects.checked(kind, handle, argument)->names == 0) fail(error_class, argument, " has already been freed");
}

void free_object(HandleKind kind, Handle handle, const char* argument) {
  require_freeable(kind, handle, argument);
  const Hold until_the_end{handle};
  delete_attributes(handle);
  --objects[handle]->names;
  --objects[handle]->holds;
}

Annotations* find_annotations(Handle handle) {
  if (!is_predefined(handle)) return objects[handle]->annotations.get();
  if (auto* state = process().find<RankState>()) {
    for (auto& [owner, annotations] : state->of_predefined) {
      if (owner == handle) return &annotations;
    }
  }
  return nullptr;
}

Annotations& annotations_of(Handle handle) {
  if (Annotations* existing = find_annotations(handle)) return *existing;
  if (is_predefined(handle)) return rank_state().of_predefined.emplace_front(handle, Annotations{}).second;
  return *(objects[handle]->annotations = std::make_unique<Annotations>());
}

#define SMPISIM_DEFINE_CONVERSIONS(prefix, CHandle)                                                \
  SMPISIM_DEFINE_AS(MPI_Fint, prefix##_c2f)(CHandle handle) { return to_integer(number(handle)); } \
  SMPISIM_DEFINE_AS(CHandle, prefix##_f2c)(MPI_Fint handle) { return object_from_integer<CHandle>(handle); }

SMPISIM_DEFINE_CONVERSIONS(MPI_Comm, MPI_Comm)
SMPISIM_DEFINE_CONVERSIONS(MPI_Errhandler, MPI_Errhandler)
SMPISIM_DEFINE_CONVERSIONS(MPI_File, MPI_File)
SMPISIM_DEFINE_CONVERSIONS(MPI_Group, MPI_Group)
SMPISIM_DEFINE_CONVERSIONS(MPI_Info, MPI_Info)
SMPISIM_DEFINE_CONVERSIONS(MPI_Message, MPI_Message)
SMPISIM_DEFINE_CONVERSIONS(MPI_Op, MPI_Op)
SMPISIM_DEFINE_CONVERSIONS(MPI_Type, MPI_Datatype)
SMPISIM_DEFINE_CONVERSIONS(MPI_Win, MPI_Win)

}  // namespace smpisim::bindings
