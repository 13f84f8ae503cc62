// Packing, in the machine's own representation and in external32, and the counts that a status stands for.
#include <algorithm>
#include <bit>
#include <cfloat>
#include <cstring>
#include <vector>

#include "runtime/bindings/mpi/buffers.hpp"
#include "smpisim/data/pack.hpp"

namespace smpisim::bindings {
namespace {

constexpr BufferNames pack_names{"inbuf", "incount", "datatype"};
constexpr BufferNames unpack_names{"outbuf", "outcount", "datatype"};

std::span<std::byte> packed_bytes(const void* data, MPI_Aint size, const char* data_name, const char* size_name) {
  const Buffer bytes = buffer(data, size, MPI_PACKED, {data_name, size_name, "MPI_PACKED"});
  return {static_cast<std::byte*>(bytes.data()), bytes.count()};
}

template <class Integer>
std::size_t position_at(const Integer* position) {
  return non_negative(at(position, "position"), "position");
}

/// One number: its bytes here, and in external32, which is big-endian (MPI 3.1, section 13.5.2).
struct Field {
  enum Form : std::uint8_t { plain, signed_integer, long_real };

  std::size_t native = 0;
  std::size_t external = native;
  Form form = plain;
};

constexpr Field long_field{sizeof(long), 4, Field::signed_integer};
constexpr Field long_double_field{sizeof(long double), 16, Field::long_real};

std::array<Field, 2> fields_of(const Datatype& basic) {
  if (&basic == &datatype_of<long>()) return {long_field};
  if (&basic == &datatype_of<unsigned long>()) return {Field{sizeof(long), 4}};
  if (&basic == &datatype_of<wchar_t>()) return {Field{sizeof(wchar_t), 2}};
  switch (basic.kind()) {
    case Kind::long_double:
      return {long_double_field};
    case Kind::complex_long_double:
      return {long_double_field, long_double_field};
    case Kind::long_double_int:
      return {long_double_field, Field{sizeof(int)}};
    case Kind::long_int:
      return {long_field, Field{sizeof(int)}};
    case Kind::complex_float:
    case Kind::complex_double:
    case Kind::double_pair:
      return {Field{basic.size() / 2}, Field{basic.size() / 2}};
    default:
      return basic.facts().primitives == 2 ? std::array{Field{basic.size() - 4}, Field{4}}
                                           : std::array{Field{basic.size()}, Field{}};
  }
}

/// Visits each run of one basic type in `count` elements, in order.
template <class Visit>
void for_each_run(const Datatype& type, std::size_t count, Visit& visit) {
  if (type.size() == 0) return;
  if (const Datatype* basic = type.basic()) return visit(fields_of(*basic), count * (type.size() / basic->size()));
  const auto& layout = detail::layout_of(type);
  for (std::size_t i = 0; i < count * layout.repeats; ++i) {
    for (const auto& block : layout.blocks) for_each_run(*block.type, block.length, visit);
  }
}

std::size_t external_size(const char* datarep, const Datatype& type, std::size_t count) {
  if (std::string_view{&at(datarep, "datarep")} != "external32") {
    fail(MPI_ERR_UNSUPPORTED_DATAREP, "datarep is \"", datarep, "\", not \"external32\"");
  }
  std::size_t bytes = 0;
  auto add = [&](const std::array<Field, 2>& fields, std::size_t n) {
    bytes += n * (fields[0].external + fields[1].external);
  };
  for_each_run(type, std::min<std::size_t>(count, 1), add);
  return bytes * count;
}

static_assert(std::endian::native == std::endian::little);
#if LDBL_MANT_DIG == 113
using Quadruple = long double;
#else
__extension__ using Quadruple = __float128;
#endif

template <class From, class To>
void convert_in_place(std::array<std::byte, 16>& number) {
  const auto value = static_cast<To>(std::bit_cast<From>(number));
  std::memcpy(number.data(), &value, sizeof value);
}

void convert_field(const Field& field, std::byte* native, std::byte* external, detail::Packing direction) {
  std::array<std::byte, 16> number{};
  if (direction == detail::Packing::pack) {
    std::copy_n(native, field.native, number.data());
    if (field.form == Field::long_real) convert_in_place<long double, Quadruple>(number);
    std::reverse_copy(number.data(), number.data() + field.external, external);
  } else {
    if (field.form == Field::signed_integer && external[0] >= std::byte{0x80}) number.fill(std::byte{0xff});
    std::reverse_copy(external, external + field.external, number.data());
    if (field.form == Field::long_real) convert_in_place<Quadruple, long double>(number);
    std::copy_n(number.data(), field.native, native);
  }
}

/// Packs or unpacks `data` at `position`, by way of its native packed form.
void convert_external(const char* datarep, Buffer data, std::span<std::byte> packed, MPI_Aint* position,
                      detail::Packing direction) {
  const std::size_t bytes = external_size(datarep, data.type(), data.count());
  detail::require_room("external32", bytes, position_at(position), packed.size());
  std::vector<std::byte> stage(data.bytes());
  if (direction == detail::Packing::pack) pack(data, stage);
  std::byte* native = stage.data();
  auto convert = [&](const std::array<Field, 2>& fields, std::size_t n) {
    for (std::size_t i = 0; i < 2 * n; ++i) {
      const Field& field = fields[i % 2];
      convert_field(field, native, packed.data() + *position, direction);
      native += field.native;
      *position += static_cast<MPI_Aint>(field.external);
    }
  };
  for_each_run(data.type(), data.count(), convert);
  if (direction == detail::Packing::unpack) unpack(stage, data);
}

std::size_t bytes_in(const MPI_Status* status) { return static_cast<std::size_t>(at(status, "status").smpisim_bytes); }

MPI_Count elements_in(const MPI_Status* status, MPI_Datatype datatype) {
  const auto elements = primitives_in(type_of(datatype), bytes_in(status));
  return elements ? static_cast<MPI_Count>(*elements) : MPI_UNDEFINED;
}

void set_elements(MPI_Status* status, MPI_Datatype datatype, MPI_Count count) {
  const std::size_t bytes = bytes_of_primitives(type_of(datatype), non_negative(count, "count", MPI_ERR_COUNT));
  at(status, "status").smpisim_bytes = static_cast<MPI_Count>(bytes);
}

static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint));

}  // namespace

SMPISIM_DEFINE(MPI_Pack)(const void* inbuf, int incount, MPI_Datatype datatype, void* outbuf, int outsize,
                         int* position, MPI_Comm comm) {
  return call(comm, [&] {
    valid(comm, "comm");
    *position = static_cast<int>(pack(buffer(inbuf, incount, datatype, pack_names),
                                      packed_bytes(outbuf, outsize, "outbuf", "outsize"), position_at(position)));
  });
}

SMPISIM_DEFINE(MPI_Unpack)(const void* inbuf, int insize, int* position, void* outbuf, int outcount,
                           MPI_Datatype datatype, MPI_Comm comm) {
  return call(comm, [&] {
    valid(comm, "comm");
    *position = static_cast<int>(unpack(packed_bytes(inbuf, insize, "inbuf", "insize"),
                                        buffer(outbuf, outcount, datatype, unpack_names), position_at(position)));
  });
}

SMPISIM_DEFINE(MPI_Pack_size)(int incount, MPI_Datatype datatype, MPI_Comm comm, int* size) {
  return call(comm, [&] {
    valid(comm, "comm");
    at(size, "size") = int_or_undefined(count_of(incount, "incount") * type_of(datatype).size());
  });
}

SMPISIM_DEFINE(MPI_Pack_external)(const char* datarep, const void* inbuf, int incount, MPI_Datatype datatype,
                                  void* outbuf, MPI_Aint outsize, MPI_Aint* position) {
  return call(no_subject, [&] {
    convert_external(datarep, buffer(inbuf, incount, datatype, pack_names),
                     packed_bytes(outbuf, outsize, "outbuf", "outsize"), position, detail::Packing::pack);
  });
}

SMPISIM_DEFINE(MPI_Unpack_external)(const char* datarep, const void* inbuf, MPI_Aint insize, MPI_Aint* position,
                                    void* outbuf, int outcount, MPI_Datatype datatype) {
  return call(no_subject, [&] {
    convert_external(datarep, buffer(outbuf, outcount, datatype, unpack_names),
                     packed_bytes(inbuf, insize, "inbuf", "insize"), position, detail::Packing::unpack);
  });
}

SMPISIM_DEFINE(MPI_Pack_external_size)(const char* datarep, int incount, MPI_Datatype datatype, MPI_Aint* size) {
  return call(no_subject, [&] {
    at(size, "size") = static_cast<MPI_Aint>(external_size(datarep, type_of(datatype), count_of(incount, "incount")));
  });
}

SMPISIM_DEFINE(MPI_Get_count)(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  return call(no_subject, [&] {
    const std::size_t bytes = bytes_in(status);
    const std::size_t size = type_of(datatype).size();
    const bool is_whole = size == 0 ? bytes == 0 : bytes % size == 0;
    at(count, "count") = is_whole ? int_or_undefined(size == 0 ? 0 : bytes / size) : MPI_UNDEFINED;
  });
}

SMPISIM_DEFINE(MPI_Get_elements)(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  return call(no_subject,
              [&] { at(count, "count") = int_or_undefined(static_cast<std::size_t>(elements_in(status, datatype))); });
}

SMPISIM_DEFINE(MPI_Get_elements_x)(const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count) {
  return call(no_subject, [&] { at(count, "count") = elements_in(status, datatype); });
}

SMPISIM_DEFINE(MPI_Status_set_elements)(MPI_Status* status, MPI_Datatype datatype, int count) {
  return call(no_subject, [&] { set_elements(status, datatype, count); });
}

SMPISIM_DEFINE(MPI_Status_set_elements_x)(MPI_Status* status, MPI_Datatype datatype, MPI_Count count) {
  return call(no_subject, [&] { set_elements(status, datatype, count); });
}

SMPISIM_DEFINE(MPI_Test_cancelled)(const MPI_Status* status, int* flag) {
  return call(no_subject, [&] { at(flag, "flag") = at(status, "status").smpisim_cancelled; });
}

SMPISIM_DEFINE(MPI_Status_set_cancelled)(MPI_Status* status, int flag) {
  return call(no_subject, [&] { at(status, "status").smpisim_cancelled = flag != 0; });
}

SMPISIM_DEFINE(MPI_Status_c2f)(const MPI_Status* status, MPI_Fint* f_status) {
  return call(no_subject, [&] { std::memcpy(&at(f_status, "f_status"), &at(status, "status"), sizeof *status); });
}

SMPISIM_DEFINE(MPI_Status_f2c)(const MPI_Fint* f_status, MPI_Status* status) {
  return call(no_subject, [&] { std::memcpy(&at(status, "status"), &at(f_status, "f_status"), sizeof *status); });
}

}  // namespace smpisim::bindings
