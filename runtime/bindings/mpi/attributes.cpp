// Keyvals, attributes and names, of communicators, datatypes and windows alike.
#include <algorithm>
#include <climits>

#include "runtime/bindings/mpi/buffers.hpp"
#include "runtime/bindings/mpi/entry.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"

namespace smpisim::bindings {
namespace {

struct Keyval : Object {
  explicit Keyval(HandleKind for_kind) : target{for_kind} {}
  virtual int copy(Handle owner, int key, void* in, void** out, int* flag) const = 0;
  virtual int erase(Handle owner, int key, void* value) const = 0;

  HandleKind target;
};

template <class CHandle>
struct KeyvalOf : Keyval {
  using Copy = int(CHandle, int, void*, void*, void*, int*);
  using Erase = int(CHandle, int, void*, void*);

  KeyvalOf(Copy* copy_fn, Erase* delete_fn, void* extra_state)
      : Keyval{predefined(CHandle{}).kind}, on_copy{copy_fn}, on_erase{delete_fn}, state{extra_state} {}

  int copy(Handle owner, int key, void* in, void** out, int* flag) const override {
    return on_copy == nullptr ? MPI_SUCCESS : on_copy(typed<CHandle>(owner), key, state, in, out, flag);
  }
  int erase(Handle owner, int key, void* value) const override {
    return on_erase == nullptr ? MPI_SUCCESS : on_erase(typed<CHandle>(owner), key, value, state);
  }

  Copy* on_copy;
  Erase* on_erase;
  void* state;
};

const Keyval& keyval_at(Handle key) { return static_cast<const Keyval&>(*objects[key]); }

Handle valid_keyval(int keyval, HandleKind target) {
  if (keyval > 0 && keyval <= MPI_WIN_MODEL) fail(MPI_ERR_KEYVAL, "keyval is predefined, and not for this use");
  const Handle key = from_integer(keyval, objects);
  objects.checked(HandleKind::keyval, key, "keyval");
  if (keyval_at(key).target != target) fail(MPI_ERR_KEYVAL, "keyval was created for another kind of object");
  return key;
}

Attribute* find_attribute(Handle owner, Handle key) {
  Annotations* annotations = find_annotations(owner);
  if (annotations == nullptr) return nullptr;
  // From the end, since attributes are deleted in that order.
  const auto found = std::find_if(annotations->attributes.rbegin(), annotations->attributes.rend(),
                                  [&](const Attribute& attribute) { return attribute.keyval.handle() == key; });
  return found == annotations->attributes.rend() ? nullptr : &*found;
}

/// The callback may itself set and delete attributes, or free the keyval.
void delete_attribute(Handle owner, Handle key) {
  const Attribute* attribute = find_attribute(owner, key);
  if (attribute == nullptr) return;
  const Hold while_it_runs{key};
  const int code = keyval_at(key).erase(owner, to_integer(key), attribute->value);
  if (code != MPI_SUCCESS) fail(code, "the delete callback of an attribute returned ", code);
  std::vector<Attribute>& all = annotations_of(owner).attributes;
  if (const Attribute* still_there = find_attribute(owner, key)) all.erase(all.begin() + (still_there - all.data()));
}

void set_attribute(Handle owner, Handle key, void* value) {
  Attribute attribute{Hold{key}, value};
  delete_attribute(owner, key);
  annotations_of(owner).attributes.push_back(std::move(attribute));
}

/// Whether the keyval is one of those that MPI predefines for this kind of object.
bool get_predefined(MPI_Comm /*comm*/, int keyval, void*& value) {
  static std::array<int, MPI_APPNUM + 1> values;
  values[MPI_TAG_UB] = INT_MAX;
  values[MPI_HOST] = MPI_PROC_NULL;
  values[MPI_IO] = MPI_ANY_SOURCE;
  values[MPI_WTIME_IS_GLOBAL] = 1;
  values[MPI_UNIVERSE_SIZE] = static_cast<int>(runtime::processes().size());
  if (keyval < MPI_TAG_UB || keyval > MPI_APPNUM) return false;
  value = keyval == MPI_LASTUSEDCODE ? &rank_state().last_used_code : &values[static_cast<std::size_t>(keyval)];
  return true;
}

bool get_predefined(MPI_Datatype /*datatype*/, int /*keyval*/, void*& /*value*/) { return false; }

bool get_predefined(MPI_Win win, int keyval, void*& value) {
  if (keyval < MPI_WIN_BASE || keyval > MPI_WIN_MODEL) return false;
  auto& facts = object<WindowFacts>(win, "win");
  const std::array<void*, 5> values{facts.base, &facts.size, &facts.disp_unit, &facts.flavor, &facts.model};
  value = values[static_cast<std::size_t>(keyval - MPI_WIN_BASE)];
  return true;
}

template <class CHandle>
bool get_attribute(CHandle handle, const char* argument, int keyval, void*& value) {
  const Handle owner = valid(handle, argument);
  if (get_predefined(handle, keyval, value)) return true;
  const Attribute* attribute = find_attribute(owner, valid_keyval(keyval, predefined(handle).kind));
  if (attribute != nullptr) value = attribute->value;
  return attribute != nullptr;
}

void free_keyval(int& keyval, HandleKind target) {
  const Handle key = valid_keyval(keyval, target);
  // Libraries free a keyval in its delete callback, which runs once for each attribute.
  if (keyval_at(key).names > 0) free_object(HandleKind::keyval, key, "keyval");
  keyval = MPI_KEYVAL_INVALID;
}

void set_name(Handle owner, const char* name) {
  std::string_view text = std::string_view{&at(name, "name")}.substr(0, MPI_MAX_OBJECT_NAME - 1);
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  annotations_of(owner).name = std::make_unique<std::string>(text);
}

std::string_view name_of(Handle owner) {
  const Annotations* annotations = find_annotations(owner);
  if (annotations != nullptr && annotations->name) return *annotations->name;
  if (owner == number(MPI_COMM_WORLD)) return "MPI_COMM_WORLD";
  if (owner == number(MPI_COMM_SELF)) return "MPI_COMM_SELF";
  return is_predefined(owner) ? predefined_type_name(typed<MPI_Datatype>(owner)) : "";
}

}  // namespace

void delete_attributes(Handle handle) {
  const Annotations* annotations = find_annotations(handle);
  while (annotations != nullptr && !annotations->attributes.empty()) {
    delete_attribute(handle, annotations->attributes.back().keyval.handle());
  }
}

void copy_attributes(Handle from, Handle to) {
  const Annotations* annotations = find_annotations(from);
  if (annotations == nullptr) return;
  for (const Attribute& attribute : std::vector{annotations->attributes}) {
    const Handle key = attribute.keyval.handle();
    void* copy = nullptr;
    int is_copied = 0;
    const int code = keyval_at(key).copy(from, to_integer(key), attribute.value, &copy, &is_copied);
    if (code != MPI_SUCCESS) {
      free_object(kind_of(to), to, "the copy");
      fail(code, "the copy callback of an attribute returned ", code);
    }
    if (is_copied != 0) annotations_of(to).attributes.push_back({attribute.keyval, copy});
  }
}

#define SMPISIM_DEFINE_ATTRIBUTES(create, free, set, get, erase, CHandle, owner)                                       \
  SMPISIM_DEFINE(create)                                                                                               \
  (KeyvalOf<CHandle>::Copy * copy_fn, KeyvalOf<CHandle>::Erase * delete_fn, int* keyval, void* extra_state) {          \
    return call(no_subject, [&] {                                                                                      \
      auto made = std::make_unique<KeyvalOf<CHandle>>(copy_fn, delete_fn, extra_state);                                \
      at(keyval, "keyval") = to_integer(add_object(HandleKind::keyval, std::move(made)));                              \
    });                                                                                                                \
  }                                                                                                                    \
  SMPISIM_DEFINE(free)(int* keyval) {                                                                                  \
    return call(no_subject, [&] { free_keyval(at(keyval, "keyval"), predefined(CHandle{}).kind); });                   \
  }                                                                                                                    \
  SMPISIM_DEFINE(set)(CHandle owner, int keyval, void* value) {                                                        \
    return call(owner,                                                                                                 \
                [&] { set_attribute(valid(owner, #owner), valid_keyval(keyval, predefined(owner).kind), value); });    \
  }                                                                                                                    \
  SMPISIM_DEFINE(get)(CHandle owner, int keyval, void* value, int* flag) {                                             \
    return call(owner, [&] {                                                                                           \
      at(flag, "flag") = get_attribute(owner, #owner, keyval, at(static_cast<void**>(value), "value"));                \
    });                                                                                                                \
  }                                                                                                                    \
  SMPISIM_DEFINE(erase)(CHandle owner, int keyval) {                                                                   \
    return call(owner, [&] { delete_attribute(valid(owner, #owner), valid_keyval(keyval, predefined(owner).kind)); }); \
  }

SMPISIM_DEFINE_ATTRIBUTES(MPI_Keyval_create, MPI_Keyval_free, MPI_Attr_put, MPI_Attr_get, MPI_Attr_delete, MPI_Comm,
                          comm)

#define SMPISIM_DEFINE_ANNOTATIONS(prefix, PREFIX, CHandle, owner)                                              \
  SMPISIM_DEFINE_ATTRIBUTES(prefix##_create_keyval, prefix##_free_keyval, prefix##_set_attr, prefix##_get_attr, \
                            prefix##_delete_attr, CHandle, owner)                                               \
  SMPISIM_DEFINE(prefix##_set_name)(CHandle owner, const char* name) {                                          \
    return call(owner, [&] { set_name(valid(owner, #owner), name); });                                          \
  }                                                                                                             \
  SMPISIM_DEFINE(prefix##_get_name)(CHandle owner, char* name, int* length) {                                   \
    return call(owner, [&] {                                                                                    \
      at(length, "length") = write_text(name_of(valid(owner, #owner)), name, MPI_MAX_OBJECT_NAME, "name");      \
    });                                                                                                         \
  }                                                                                                             \
  extern "C" int PREFIX##_NULL_DELETE_FN(CHandle, int, void*, void*) { return MPI_SUCCESS; }                    \
  extern "C" int PREFIX##_NULL_COPY_FN(CHandle, int, void*, void*, void*, int* flag) {                          \
    *flag = 0;                                                                                                  \
    return MPI_SUCCESS;                                                                                         \
  }                                                                                                             \
  extern "C" int PREFIX##_DUP_FN(CHandle, int, void*, void* in, void* out, int* flag) {                         \
    *static_cast<void**>(out) = in;                                                                             \
    *flag = 1;                                                                                                  \
    return MPI_SUCCESS;                                                                                         \
  }

SMPISIM_DEFINE_ANNOTATIONS(MPI_Comm, MPI_COMM, MPI_Comm, comm)
SMPISIM_DEFINE_ANNOTATIONS(MPI_Type, MPI_TYPE, MPI_Datatype, datatype)
SMPISIM_DEFINE_ANNOTATIONS(MPI_Win, MPI_WIN, MPI_Win, win)

}  // namespace smpisim::bindings
