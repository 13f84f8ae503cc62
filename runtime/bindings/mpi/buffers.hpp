// From a program's datatypes, buffers and operations to the library's.
#pragma once

#include <array>
#include <string_view>

#include "runtime/bindings/mpi/entry.hpp"
#include "smpisim/data/buffer.hpp"
#include "smpisim/data/layout.hpp"
#include "smpisim/data/op.hpp"

namespace smpisim::bindings {

struct TypeObject : Object {
  using CHandle = MPI_Datatype;
  static constexpr HandleKind kind = HandleKind::datatype;

  explicit TypeObject(SharedType shared, bool committed = false) : type{std::move(shared)}, is_committed{committed} {}

  SharedType type;
  bool is_committed;
};

struct PredefinedType {
  const Datatype* type;
  const char* name;
};

/// In the order of their handles.
extern const std::array<PredefinedType, 64> predefined_types;

inline const PredefinedType& predefined_type(MPI_Datatype datatype) {
  return predefined_types[number(datatype) - number(MPI_CHAR)];
}
inline std::string_view predefined_type_name(MPI_Datatype datatype) { return predefined_type(datatype).name; }

inline const Datatype& type_of(MPI_Datatype datatype, const char* argument = "datatype") {
  if (predefined(datatype).contains(number(datatype))) [[likely]] {
    return *predefined_type(datatype).type;
  }
  return object<TypeObject>(datatype, argument).type;
}

const Datatype& committed_derived_type(MPI_Datatype datatype, const char* argument);

/// For a datatype that describes data to be moved.
inline const Datatype& committed_type(MPI_Datatype datatype, const char* argument = "datatype") {
  if (predefined(datatype).contains(number(datatype))) [[likely]] {
    return *predefined_type(datatype).type;
  }
  return committed_derived_type(datatype, argument);
}

/// The names of three parameters, for errors.
struct BufferNames {
  const char* data;
  const char* count;
  const char* type;
};

inline constexpr BufferNames plain_names{"buf", "count", "datatype"};
inline constexpr BufferNames send_names{"sendbuf", "sendcount", "sendtype"};
inline constexpr BufferNames receive_names{"recvbuf", "recvcount", "recvtype"};

/// A displacement below this cannot be an absolute address.
inline constexpr std::ptrdiff_t lowest_address = 4096;

/// Throws, unless `data` is MPI_BOTTOM with a type of absolute addresses, or the buffer is empty.
[[gnu::cold]] void* unusual_buffer(const void* data, MPI_Count count, const Datatype& type, const BufferNames& names);

inline Buffer buffer(const void* data, MPI_Count count, const Datatype& type, const BufferNames& names) {
  const bool is_usual = count >= 0 && number(data) > number(MPI_IN_PLACE);
  void* address =
      is_usual ? runtime::stable_address(const_cast<void*>(data)) : unusual_buffer(data, count, type, names);
  return {address, static_cast<std::size_t>(count), type};
}

/// A send buffer too comes as a Buffer, which converts.
inline Buffer buffer(const void* data, MPI_Count count, MPI_Datatype datatype, const BufferNames& names = plain_names) {
  return buffer(data, count, committed_type(datatype, names.type), names);
}

/// Any of the predefined operations, MPI_REPLACE and MPI_NO_OP included.
Op predefined_op(MPI_Op op);

/// The operation of one reduction, which must not outlive it. The program may free its handle meanwhile.
class Reduction {
 public:
  Reduction(MPI_Op op, MPI_Datatype datatype);
  Reduction(const Reduction&) = delete;
  Reduction& operator=(const Reduction&) = delete;

  operator Op() const { return op_; }

 private:
  static void call_program(void* state, ConstBuffer in, Buffer inout);

  Op op_;
  MPI_User_function* function_ = nullptr;
  MPI_Datatype datatype_;
  runtime::Process& process_ = process();
};

}  // namespace smpisim::bindings
