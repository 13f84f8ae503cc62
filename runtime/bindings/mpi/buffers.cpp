// The predefined datatypes and operations, and the program's own operations.
#include "runtime/bindings/mpi/buffers.hpp"

#include <algorithm>
#include <climits>
#include <complex>

#include "smpisim/data/derived.hpp"

namespace smpisim::bindings {
namespace {

/// The n-th name of a C type. Each is a type of its own, because MPI_Type_get_contents gives it back.
template <class T, int n>
constexpr Datatype synonym = Datatype::builtin<T>();

constexpr std::array<Op, 14> predefined_ops{ops::sum,    ops::prod,   ops::min,     ops::max,  ops::land,
                                            ops::lor,    ops::lxor,   ops::band,    ops::bor,  ops::bxor,
                                            ops::minloc, ops::maxloc, ops::replace, ops::no_op};

struct UserOp : Object {
  using CHandle = MPI_Op;
  static constexpr HandleKind kind = HandleKind::op;

  UserOp(MPI_User_function* user_function, Commutes commutativity) : function{user_function}, commutes{commutativity} {}

  MPI_User_function* function;
  Commutes commutes;
};

}  // namespace

constexpr std::array<PredefinedType, 64> predefined_types{{
    {&datatype_of<char>(), "MPI_CHAR"},
    {&datatype_of<signed char>(), "MPI_SIGNED_CHAR"},
    {&datatype_of<unsigned char>(), "MPI_UNSIGNED_CHAR"},
    {&datatype_of<std::byte>(), "MPI_BYTE"},
    {&datatype_of<wchar_t>(), "MPI_WCHAR"},
    {&datatype_of<short>(), "MPI_SHORT"},
    {&datatype_of<unsigned short>(), "MPI_UNSIGNED_SHORT"},
    {&datatype_of<int>(), "MPI_INT"},
    {&datatype_of<unsigned>(), "MPI_UNSIGNED"},
    {&datatype_of<long>(), "MPI_LONG"},
    {&datatype_of<unsigned long>(), "MPI_UNSIGNED_LONG"},
    {&datatype_of<long long>(), "MPI_LONG_LONG"},
    {&datatype_of<unsigned long long>(), "MPI_UNSIGNED_LONG_LONG"},
    {&datatype_of<float>(), "MPI_FLOAT"},
    {&datatype_of<double>(), "MPI_DOUBLE"},
    {&datatype_of<long double>(), "MPI_LONG_DOUBLE"},
    {&synonym<std::byte, 2>, "MPI_PACKED"},
    {&types::lower_bound_marker, "MPI_LB"},
    {&types::upper_bound_marker, "MPI_UB"},
    {&synonym<signed char, 2>, "MPI_INT8_T"},
    {&synonym<short, 2>, "MPI_INT16_T"},
    {&synonym<int, 2>, "MPI_INT32_T"},
    {&synonym<long, 2>, "MPI_INT64_T"},
    {&synonym<unsigned char, 2>, "MPI_UINT8_T"},
    {&synonym<unsigned short, 2>, "MPI_UINT16_T"},
    {&synonym<unsigned, 2>, "MPI_UINT32_T"},
    {&synonym<unsigned long, 2>, "MPI_UINT64_T"},
    {&datatype_of<bool>(), "MPI_C_BOOL"},
    {&datatype_of<std::complex<float>>(), "MPI_C_FLOAT_COMPLEX"},
    {&datatype_of<std::complex<double>>(), "MPI_C_DOUBLE_COMPLEX"},
    {&datatype_of<std::complex<long double>>(), "MPI_C_LONG_DOUBLE_COMPLEX"},
    {&synonym<long, 3>, "MPI_AINT"},
    {&synonym<long long, 2>, "MPI_OFFSET"},
    {&synonym<long long, 3>, "MPI_COUNT"},
    {&datatype_of<ValueIndex<float>>(), "MPI_FLOAT_INT"},
    {&datatype_of<ValueIndex<double>>(), "MPI_DOUBLE_INT"},
    {&datatype_of<ValueIndex<long>>(), "MPI_LONG_INT"},
    {&datatype_of<ValueIndex<int>>(), "MPI_2INT"},
    {&datatype_of<ValueIndex<short>>(), "MPI_SHORT_INT"},
    {&datatype_of<ValueIndex<long double>>(), "MPI_LONG_DOUBLE_INT"},
    {&synonym<bool, 2>, "MPI_CXX_BOOL"},
    {&synonym<std::complex<float>, 2>, "MPI_CXX_FLOAT_COMPLEX"},
    {&synonym<std::complex<double>, 2>, "MPI_CXX_DOUBLE_COMPLEX"},
    {&synonym<std::complex<long double>, 2>, "MPI_CXX_LONG_DOUBLE_COMPLEX"},
    {&synonym<char, 2>, "MPI_CHARACTER"},
    {&synonym<int, 3>, "MPI_LOGICAL"},
    {&synonym<int, 4>, "MPI_INTEGER"},
    {&synonym<float, 2>, "MPI_REAL"},
    {&synonym<double, 2>, "MPI_DOUBLE_PRECISION"},
    {&synonym<std::complex<float>, 3>, "MPI_COMPLEX"},
    {&synonym<std::complex<double>, 3>, "MPI_DOUBLE_COMPLEX"},
    {&synonym<ValueIndex<int>, 2>, "MPI_2INTEGER"},
    {&datatype_of<ValueIndex<float, float>>(), "MPI_2REAL"},
    {&datatype_of<ValueIndex<double, double>>(), "MPI_2DOUBLE_PRECISION"},
    {&synonym<signed char, 3>, "MPI_INTEGER1"},
    {&synonym<short, 3>, "MPI_INTEGER2"},
    {&synonym<int, 5>, "MPI_INTEGER4"},
    {&synonym<long, 4>, "MPI_INTEGER8"},
    {&synonym<float, 3>, "MPI_REAL4"},
    {&synonym<double, 3>, "MPI_REAL8"},
    {&synonym<long double, 2>, "MPI_REAL16"},
    {&synonym<std::complex<float>, 4>, "MPI_COMPLEX8"},
    {&synonym<std::complex<double>, 4>, "MPI_COMPLEX16"},
    {&synonym<std::complex<long double>, 3>, "MPI_COMPLEX32"},
}};

const Datatype& committed_derived_type(MPI_Datatype datatype, const char* argument) {
  const auto& derived = object<TypeObject>(datatype, argument);
  if (!derived.is_committed) fail(MPI_ERR_TYPE, argument, " has not been committed");
  return derived.type;
}

void* unusual_buffer(const void* data, MPI_Count count, const Datatype& type, const BufferNames& names) {
  if (non_negative(count, names.count, MPI_ERR_COUNT) == 0 || type.size() == 0) return bottom();
  if (data == MPI_IN_PLACE) fail(MPI_ERR_BUFFER, names.data, " may not be MPI_IN_PLACE here");
  if (type.true_lower_bound() < lowest_address) fail(MPI_ERR_BUFFER, names.data, " is a null pointer");
  return bottom();
}

Op predefined_op(MPI_Op op) {
  if (!is_predefined(valid(op, "op"))) fail(MPI_ERR_OP, "op must be a predefined operation");
  return predefined_ops[number(op) - number(MPI_SUM)];
}

Reduction::Reduction(MPI_Op op, MPI_Datatype datatype) : datatype_{datatype} {
  if (!is_predefined(number(op))) {
    const auto& user = object<UserOp>(op, "op");
    function_ = user.function;
    op_ = Op::user<&Reduction::call_program>(this, user.commutes);
    return;
  }
  op_ = predefined_op(op);
  if (op == MPI_REPLACE || op == MPI_NO_OP) fail(MPI_ERR_OP, "op is for one-sided calls only");
  if (!op_.accepts(type_of(datatype))) {
    fail(MPI_ERR_OP, "op (", op_.name(), ") is not defined on ",
         is_predefined(number(datatype)) ? predefined_type_name(datatype) : "this datatype");
  }
}

void Reduction::call_program(void* state, ConstBuffer in, Buffer inout) {
  const auto& self = *static_cast<const Reduction*>(state);
  const runtime::ProgramCallback scope{self.process_};
  for (std::size_t done = 0; done < in.count(); done += INT_MAX) {
    auto count = static_cast<int>(std::min<std::size_t>(in.count() - done, INT_MAX));
    MPI_Datatype datatype = self.datatype_;
    self.function_(typed<void*>(in.slice(done, 0).origin()), typed<void*>(inout.slice(done, 0).origin()), &count,
                   &datatype);
  }
}

SMPISIM_DEFINE(MPI_Op_create)(MPI_User_function* function, int commute, MPI_Op* op) {
  return call(no_subject, [&] {
    at(op, "op") = make<UserOp>(&at(function, "function"), commute != 0 ? Commutes::yes : Commutes::no);
  });
}

SMPISIM_DEFINE(MPI_Op_free)(MPI_Op* op) {
  return call(no_subject, [&] { free_handle(at(op, "op"), "op"); });
}

SMPISIM_DEFINE(MPI_Op_commutative)(MPI_Op op, int* commute) {
  return call(no_subject, [&] {
    at(commute, "commute") = is_predefined(number(op)) ? predefined_op(op).is_commutative()
                                                       : object<UserOp>(op, "op").commutes == Commutes::yes;
  });
}

SMPISIM_DEFINE(MPI_Reduce_local)(const void* inbuf, void* inoutbuf, int count, MPI_Datatype datatype, MPI_Op op) {
  return call(no_subject, [&] {
    const Reduction reduction{op, datatype};
    Op{reduction}.apply(buffer(inbuf, count, datatype, {"inbuf", "count", "datatype"}),
                        buffer(inoutbuf, count, datatype, {"inoutbuf", "count", "datatype"}));
  });
}

}  // namespace smpisim::bindings
