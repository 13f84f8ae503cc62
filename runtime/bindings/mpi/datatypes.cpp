// The constructors of derived datatypes, and what a program can ask of a datatype.
#include <algorithm>
#include <vector>

#include "runtime/bindings/mpi/buffers.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"
#include "smpisim/data/derived.hpp"

namespace smpisim::bindings {
namespace {

// MPI_Type_get_contents hands out the library's enumerators as they are.
static_assert(MPI_COMBINER_STRUCT == static_cast<int>(Combiner::structure) &&
              MPI_COMBINER_RESIZED == static_cast<int>(Combiner::resized));
static_assert(MPI_ORDER_FORTRAN == static_cast<int>(ArrayOrder::fortran));
static_assert(MPI_DISTRIBUTE_CYCLIC == static_cast<int>(Distribution::cyclic) &&
              MPI_DISTRIBUTE_NONE == static_cast<int>(Distribution::none));
static_assert(MPI_DISTRIBUTE_DFLT_DARG == default_block_length);

template <class Build>
[[gnu::always_inline]] inline int construct(MPI_Datatype* newtype, Build build,
                                            const char* function = __builtin_FUNCTION(),
                                            const void* caller = __builtin_return_address(0)) {
  return call(no_subject, [&] { at(newtype, "newtype") = make<TypeObject>(build()); }, function, caller);
}

const Datatype& old_type(MPI_Datatype oldtype) { return type_of(oldtype, "oldtype"); }

types::Integers lengths_of(const int* blocklengths, int count) {
  return array(blocklengths, count_of(count), "blocklengths");
}

template <class T>
std::span<const T> displacements_of(const T* displacements, int count) {
  return array(displacements, count_of(count), "displacements");
}

SharedType hindexed_type(int count, const int* blocklengths, const MPI_Aint* displacements, MPI_Datatype oldtype) {
  return types::hindexed(lengths_of(blocklengths, count), displacements_of(displacements, count), old_type(oldtype));
}

SharedType struct_type(int count, const int* blocklengths, const MPI_Aint* displacements, const MPI_Datatype* handles) {
  std::vector<const Datatype*> members;
  for (MPI_Datatype member : array(handles, count_of(count), "types")) {
    members.push_back(&type_of(member, "an element of types"));
  }
  return types::structure(lengths_of(blocklengths, count), displacements_of(displacements, count), members);
}

ArrayOrder order_of(int order) {
  if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN) {
    fail(MPI_ERR_ARG, "order is ", order, ", not MPI_ORDER_C or MPI_ORDER_FORTRAN");
  }
  return static_cast<ArrayOrder>(order);
}

std::vector<Distribution> distributions_of(std::span<const int> distribs) {
  std::vector<Distribution> distributions;
  for (const int distrib : distribs) {
    if (distrib < MPI_DISTRIBUTE_BLOCK || distrib > MPI_DISTRIBUTE_NONE) {
      fail(MPI_ERR_ARG, "distribs holds ", distrib, ", which is no MPI_DISTRIBUTE_ constant");
    }
    distributions.push_back(static_cast<Distribution>(distrib));
  }
  return distributions;
}

template <class Integer>
void report_bounds(std::ptrdiff_t lower_bound, std::ptrdiff_t length, Integer* lb, Integer* extent) {
  at(lb, "lb") = lower_bound;
  at(extent, "extent") = length;
}

/// A predefined handle, or a new one that the program must free.
MPI_Datatype handle_for(const SharedType& type) {
  if (type->is_derived()) return make<TypeObject>(type, true);
  const auto found = std::find_if(predefined_types.begin(), predefined_types.end(),
                                  [&](const PredefinedType& known) { return known.type == type.get(); });
  return typed<MPI_Datatype>(number(MPI_CHAR) + static_cast<Handle>(found - predefined_types.begin()));
}

template <class T>
T* room_for(std::size_t size, T* out, int room, const char* argument) {
  if (std::cmp_less(room, size)) fail(MPI_ERR_ARG, argument, " has room for ", room, " elements, but needs ", size);
  return array(out, size, argument).data();
}

MPI_Datatype match_size(int typeclass, int size) {
  using Candidates = std::vector<MPI_Datatype>;
  const Candidates candidates =
      typeclass == MPI_TYPECLASS_INTEGER   ? Candidates{MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8}
      : typeclass == MPI_TYPECLASS_REAL    ? Candidates{MPI_REAL4, MPI_REAL8, MPI_REAL16}
      : typeclass == MPI_TYPECLASS_COMPLEX ? Candidates{MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32}
                                           : Candidates{};
  for (MPI_Datatype candidate : candidates) {
    if (std::cmp_equal(type_of(candidate).size(), size)) return candidate;
  }
  fail(MPI_ERR_ARG, "no datatype of typeclass ", typeclass, " has size ", size);
}

}  // namespace

SMPISIM_DEFINE(MPI_Type_contiguous)(int count, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct(newtype, [&] { return types::contiguous(count, old_type(oldtype)); });
}

SMPISIM_DEFINE(MPI_Type_vector)(int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct(newtype, [&] { return types::vector(count, blocklength, stride, old_type(oldtype)); });
}

SMPISIM_DEFINE(MPI_Type_indexed)(int count, const int blocklengths[], const int displacements[], MPI_Datatype oldtype,
                                 MPI_Datatype* newtype) {
  return construct(newtype, [&] {
    return types::indexed(lengths_of(blocklengths, count), displacements_of(displacements, count), old_type(oldtype));
  });
}

// The constructors that MPI 2 renamed.
#define SMPISIM_DEFINE_BYTE_CONSTRUCTORS(prefix)                                                              \
  SMPISIM_DEFINE(prefix##_hvector)(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,         \
                                   MPI_Datatype* newtype) {                                                   \
    return construct(newtype, [&] { return types::hvector(count, blocklength, stride, old_type(oldtype)); }); \
  }                                                                                                           \
  SMPISIM_DEFINE(prefix##_hindexed)(int count, const int blocklengths[], const MPI_Aint displacements[],      \
                                    MPI_Datatype oldtype, MPI_Datatype* newtype) {                            \
    return construct(newtype, [&] { return hindexed_type(count, blocklengths, displacements, oldtype); });    \
  }                                                                                                           \
  SMPISIM_DEFINE(prefix##_struct)(int count, const int blocklengths[], const MPI_Aint displacements[],        \
                                  const MPI_Datatype types[], MPI_Datatype* newtype) {                        \
    return construct(newtype, [&] { return struct_type(count, blocklengths, displacements, types); });        \
  }

SMPISIM_DEFINE_BYTE_CONSTRUCTORS(MPI_Type_create)
SMPISIM_DEFINE_BYTE_CONSTRUCTORS(MPI_Type)

SMPISIM_DEFINE(MPI_Type_create_indexed_block)(int count, int blocklength, const int displacements[],
                                              MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct(newtype, [&] {
    return types::indexed_block(blocklength, displacements_of(displacements, count), old_type(oldtype));
  });
}

SMPISIM_DEFINE(MPI_Type_create_hindexed_block)(int count, int blocklength, const MPI_Aint displacements[],
                                               MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct(newtype, [&] {
    return types::hindexed_block(blocklength, displacements_of(displacements, count), old_type(oldtype));
  });
}

SMPISIM_DEFINE(MPI_Type_create_subarray)(int ndims, const int sizes[], const int subsizes[], const int starts[],
                                         int order, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct(newtype, [&] {
    const std::size_t n = non_negative(ndims, "ndims", MPI_ERR_DIMS);
    return types::subarray(array(sizes, n, "sizes"), array(subsizes, n, "subsizes"), array(starts, n, "starts"),
                           order_of(order), old_type(oldtype));
  });
}

SMPISIM_DEFINE(MPI_Type_create_darray)(int size, int rank, int ndims, const int gsizes[], const int distribs[],
                                       const int dargs[], const int psizes[], int order, MPI_Datatype oldtype,
                                       MPI_Datatype* newtype) {
  return construct(newtype, [&] {
    const std::size_t n = non_negative(ndims, "ndims", MPI_ERR_DIMS);
    return types::darray(size, rank, array(gsizes, n, "gsizes"), distributions_of(array(distribs, n, "distribs")),
                         array(dargs, n, "dargs"), array(psizes, n, "psizes"), order_of(order), old_type(oldtype));
  });
}

SMPISIM_DEFINE(MPI_Type_create_resized)(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype* newtype) {
  return construct(newtype, [&] { return types::resized(old_type(oldtype), lb, extent); });
}

SMPISIM_DEFINE(MPI_Type_dup)(MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return call(no_subject, [&] {
    at(newtype, "newtype") = MPI_DATATYPE_NULL;
    const Datatype& old = old_type(oldtype);
    const bool is_committed = !old.is_derived() || object<TypeObject>(oldtype, "oldtype").is_committed;
    MPI_Datatype copy = make<TypeObject>(types::dup(old), is_committed);
    copy_attributes(number(oldtype), number(copy));
    *newtype = copy;
  });
}

SMPISIM_DEFINE(MPI_Type_commit)(MPI_Datatype* datatype) {
  return call(no_subject, [&] {
    if (type_of(at(datatype, "datatype")).is_derived()) object<TypeObject>(*datatype, "datatype").is_committed = true;
  });
}

SMPISIM_DEFINE(MPI_Type_free)(MPI_Datatype* datatype) {
  return call(no_subject, [&] { free_handle(at(datatype, "datatype"), "datatype"); });
}

SMPISIM_DEFINE(MPI_Type_size)(MPI_Datatype datatype, int* size) {
  return call(no_subject, [&] { at(size, "size") = int_or_undefined(type_of(datatype).size()); });
}

SMPISIM_DEFINE(MPI_Type_size_x)(MPI_Datatype datatype, MPI_Count* size) {
  return call(no_subject, [&] { at(size, "size") = static_cast<MPI_Count>(type_of(datatype).size()); });
}

#define SMPISIM_DEFINE_BOUNDS(name, Integer, lower, length)                                                 \
  SMPISIM_DEFINE(name)(MPI_Datatype datatype, Integer * lb, Integer * extent) {                             \
    return call(no_subject,                                                                                 \
                [&] { report_bounds(type_of(datatype).lower(), type_of(datatype).length(), lb, extent); }); \
  }

SMPISIM_DEFINE_BOUNDS(MPI_Type_get_extent, MPI_Aint, lower_bound, extent)
SMPISIM_DEFINE_BOUNDS(MPI_Type_get_extent_x, MPI_Count, lower_bound, extent)
SMPISIM_DEFINE_BOUNDS(MPI_Type_get_true_extent, MPI_Aint, true_lower_bound, true_extent)
SMPISIM_DEFINE_BOUNDS(MPI_Type_get_true_extent_x, MPI_Count, true_lower_bound, true_extent)

SMPISIM_DEFINE(MPI_Type_extent)(MPI_Datatype datatype, MPI_Aint* extent) {
  return call(no_subject, [&] { at(extent, "extent") = type_of(datatype).extent(); });
}

SMPISIM_DEFINE(MPI_Type_lb)(MPI_Datatype datatype, MPI_Aint* displacement) {
  return call(no_subject, [&] { at(displacement, "displacement") = type_of(datatype).lower_bound(); });
}

SMPISIM_DEFINE(MPI_Type_ub)(MPI_Datatype datatype, MPI_Aint* displacement) {
  return call(no_subject, [&] { at(displacement, "displacement") = type_of(datatype).upper_bound(); });
}

SMPISIM_DEFINE(MPI_Type_get_envelope)(MPI_Datatype datatype, int* num_integers, int* num_addresses, int* num_datatypes,
                                      int* combiner) {
  return call(no_subject, [&] {
    const Recipe& recipe = recipe_of(type_of(datatype));
    at(num_integers, "num_integers") = int_or_undefined(recipe.integers.size());
    at(num_addresses, "num_addresses") = int_or_undefined(recipe.addresses.size());
    at(num_datatypes, "num_datatypes") = int_or_undefined(recipe.types.size());
    at(combiner, "combiner") = static_cast<int>(recipe.combiner);
  });
}

SMPISIM_DEFINE(MPI_Type_get_contents)(MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes,
                                      int integers[], MPI_Aint addresses[], MPI_Datatype datatypes[]) {
  return call(no_subject, [&] {
    const Recipe& recipe = recipe_of(type_of(datatype));
    if (recipe.combiner == Combiner::named) fail(MPI_ERR_TYPE, "datatype is predefined, so it has no contents");
    std::copy(recipe.integers.begin(), recipe.integers.end(),
              room_for(recipe.integers.size(), integers, max_integers, "integers"));
    std::copy(recipe.addresses.begin(), recipe.addresses.end(),
              room_for(recipe.addresses.size(), addresses, max_addresses, "addresses"));
    std::transform(recipe.types.begin(), recipe.types.end(),
                   room_for(recipe.types.size(), datatypes, max_datatypes, "datatypes"), handle_for);
  });
}

SMPISIM_DEFINE(MPI_Type_match_size)(int typeclass, int size, MPI_Datatype* datatype) {
  return call(no_subject, [&] { at(datatype, "datatype") = match_size(typeclass, size); });
}

SMPISIM_DEFINE(MPI_Get_address)(const void* location, MPI_Aint* address) {
  return call(no_subject, [&] { at(address, "address") = static_cast<MPI_Aint>(number(location)); });
}

SMPISIM_DEFINE(MPI_Address)(const void* location, MPI_Aint* address) {
  return call(no_subject, [&] { at(address, "address") = static_cast<MPI_Aint>(number(location)); });
}

SMPISIM_DEFINE_AS(MPI_Aint, MPI_Aint_add)(MPI_Aint base, MPI_Aint disp) { return base + disp; }
SMPISIM_DEFINE_AS(MPI_Aint, MPI_Aint_diff)(MPI_Aint addr1, MPI_Aint addr2) { return addr1 - addr2; }

}  // namespace smpisim::bindings
