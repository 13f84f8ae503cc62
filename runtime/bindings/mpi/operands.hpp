// The arguments of one collective call, translated. An argument that MPI ignores on this rank is not looked at.
#pragma once

#include <algorithm>
#include <forward_list>
#include <numeric>
#include <optional>
#include <vector>

#include "runtime/bindings/mpi/buffers.hpp"
#include "runtime/bindings/mpi/requests.hpp"

namespace smpisim::bindings {

static_assert(MPI_ROOT == inter_root);

/// The names of the four parameters of a buffer with a count for each block.
struct BlocksNames {
  BufferNames buffer;
  const char* displacements;
};

inline constexpr BlocksNames send_blocks{{"sendbuf", "sendcounts", "sendtype"}, "sdispls"};
inline constexpr BlocksNames receive_blocks{{"recvbuf", "recvcounts", "recvtype"}, "rdispls"};

/// Owns whatever the results of its methods borrow, so a non-blocking call keeps it as the resources of its request.
class Operands : public RequestResources {
 public:
  enum class Lifetime : bool { call, request };

  Operands(MPI_Comm handle, Lifetime lifetime) : comm{comm_of(handle)}, lifetime_{lifetime} {}

  const Comm comm;

  [[nodiscard]] int peers() const { return comm.remote_size(); }
  [[nodiscard]] int sources() const { return static_cast<int>(comm.neighbors().sources.size()); }
  [[nodiscard]] int destinations() const { return static_cast<int>(comm.neighbors().destinations.size()); }
  [[nodiscard]] bool is_root(int root) const { return root == (comm.is_inter() ? MPI_ROOT : comm.rank()); }
  /// Whether this rank has a block of its own in a rooted call.
  [[nodiscard]] bool contributes(int root) const { return root >= 0 || !comm.is_inter(); }

  /// `blocks` times `count` elements, or MPI_IN_PLACE.
  Buffer data(const void* buf, int count, MPI_Datatype datatype, const BufferNames& names, int blocks = 1) {
    if (buf == MPI_IN_PLACE) return in_place;
    return buffer(buf, count < 0 ? count : MPI_Count{count} * blocks, kept_type(datatype, names.type), names);
  }

  Buffer sent(const void* sendbuf, int count, MPI_Datatype datatype, int blocks = 1) {
    return data(sendbuf, count, datatype, send_names, blocks);
  }
  Buffer received(void* recvbuf, int count, MPI_Datatype datatype, int blocks = 1) {
    return data(recvbuf, count, datatype, receive_names, blocks);
  }

  // The same for a reduction, whose buffers share a count and a datatype.

  Buffer operand(const void* sendbuf, int count, MPI_Datatype datatype, int blocks = 1) {
    return data(sendbuf, count, datatype, {"sendbuf", "count", "datatype"}, blocks);
  }
  Buffer result(void* recvbuf, int count, MPI_Datatype datatype, int blocks = 1) {
    return data(recvbuf, count, datatype, {"recvbuf", "count", "datatype"}, blocks);
  }

  Op reduction(MPI_Op op, MPI_Datatype datatype) { return reduction_.emplace(op, datatype); }

  [[nodiscard]] std::span<const int> shares(const int* recvcounts) const {
    return counts_of(recvcounts, comm.size(), "recvcounts");
  }
  [[nodiscard]] int total(const int* recvcounts) const {
    const std::span<const int> counts = shares(recvcounts);
    const MPI_Count sum = std::accumulate(counts.begin(), counts.end(), MPI_Count{0});
    if (sum > INT32_MAX) fail(MPI_ERR_COUNT, "recvcounts add up to ", sum, ", which is more than an int holds");
    return static_cast<int>(sum);
  }

  /// The v forms.
  Blocks listed(const void* buf, const int* counts, const int* displs, MPI_Datatype datatype, int blocks,
                const BlocksNames& names) {
    if (buf == MPI_IN_PLACE) return Blocks::equal(in_place);
    const std::span<const int> lengths = counts_of(counts, blocks, names.buffer.count);
    const bool has_data = std::any_of(lengths.begin(), lengths.end(), [](int length) { return length > 0; });
    const Buffer base = data(buf, has_data ? 1 : 0, datatype, names.buffer);
    return {base.data(), base.type(), lengths, array(displs, lengths.size(), names.displacements)};
  }

  /// The w forms.
  template <class Displacement>
  Blocks listed(const void* buf, const int* counts, const Displacement* displs, const MPI_Datatype* datatypes,
                int blocks, const BlocksNames& names) {
    if (buf == MPI_IN_PLACE) return Blocks::equal(in_place);
    const std::span<const int> lengths = counts_of(counts, blocks, names.buffer.count);
    const auto offsets = array(displs, lengths.size(), names.displacements);
    TypedLists& lists = typed_lists_.emplace_front(TypedLists{{offsets.begin(), offsets.end()}, {}});
    for (MPI_Datatype datatype : array(datatypes, lengths.size(), names.buffer.type)) {
      const std::size_t block = lists.types.size();
      lists.types.push_back(lengths[block] == 0 ? &datatype_of<std::byte>() : &kept_type(datatype, names.buffer.type));
      if (buf == MPI_BOTTOM && offsets[block] < lowest_address)
        unusual_buffer(buf, lengths[block], *lists.types.back(), names.buffer);
    }
    return {buf == MPI_BOTTOM ? bottom() : runtime::stable_address(const_cast<void*>(buf)), lengths, lists.offsets,
            lists.types};
  }

 private:
  struct TypedLists {
    std::vector<std::ptrdiff_t> offsets;
    std::vector<const Datatype*> types;
  };

  static std::span<const int> counts_of(const int* counts, int blocks, const char* argument) {
    const std::span<const int> all = array(counts, static_cast<std::size_t>(blocks), argument);
    for (const int count : all) {
      if (count < 0) fail(MPI_ERR_COUNT, argument, " holds ", count, ", which is negative");
    }
    return all;
  }

  const Datatype& kept_type(MPI_Datatype datatype, const char* argument) {
    const Datatype& type = committed_type(datatype, argument);
    if (lifetime_ == Lifetime::request && type.is_derived()) types_.emplace_front(datatype);
    return type;
  }

  Lifetime lifetime_;
  std::forward_list<Hold> types_;
  std::forward_list<TypedLists> typed_lists_;
  std::optional<Reduction> reduction_;
};

}  // namespace smpisim::bindings
