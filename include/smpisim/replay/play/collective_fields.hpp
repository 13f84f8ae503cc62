// Reads the fields of a collective action, whose positions depend on the size of its communicator, and mends the
// lines that SimGrid writes wrongly.
#pragma once

#include <climits>
#include <cstddef>
#include <span>
#include <vector>

#include "smpisim/replay/play/player.hpp"

namespace smpisim::detail::ti {

class CollectiveFields {
 protected:
  explicit CollectiveFields(Player& player) : player_{player}, action_{player.replay.action}, comm_{player.comm()} {}

  [[nodiscard]] std::size_t members() const { return static_cast<std::size_t>(comm_.size()); }
  [[nodiscard]] std::size_t peers() const { return static_cast<std::size_t>(comm_.context().peers.size()); }
  [[nodiscard]] std::size_t own() const { return static_cast<std::size_t>(comm_.rank()); }
  /// Whether `root` is this rank, whose block then never leaves it.
  [[nodiscard]] bool is_own_root(int root) const { return root == comm_.rank() && !comm_.context().is_inter(); }

  [[nodiscard]] Op op() const {
    if (!action_.is(Key::ordered)) return Op::user<apply_nothing>(nullptr, Commutes::yes);
    return Op::user<apply_nothing>(nullptr, Commutes::no);
  }

  // For a type that has no code, a recording counts bytes, and gives the size of an element under a key.

  [[nodiscard]] const Datatype& type(std::size_t field, Key size_key = Key::element) const {
    if (!action_.has(size_key)) return player_.replay.type(field);
    const std::size_t bytes = element_bytes(size_key);
    return action_.is(Key::derived) ? player_.replay.derived_type_of_size(bytes) : player_.replay.type_of_size(bytes);
  }

  [[nodiscard]] Buffer block(std::size_t count_field, std::size_t type_field, Key size_key = Key::element) const {
    return {nullptr, action_.count(count_field) / element_bytes(size_key), type(type_field, size_key)};
  }

  [[nodiscard]] Buffer times(Buffer part, std::size_t parts) const {
    if (static_cast<double>(part.bytes()) * static_cast<double>(parts) > 0x1p60)
      action_.reject("it moves over 2^60 bytes");
    return {nullptr, part.count() * parts, part.type()};
  }

  Lists& lists() {
    uses_lists_ = true;
    return player_.optional().lists;
  }

  std::span<const int> read_counts(std::vector<int>& counts, std::size_t first, std::size_t length,
                                   Key size_key) const {
    const std::size_t element = element_bytes(size_key);
    counts.resize(length);
    for (std::size_t i = 0; i < length; ++i) {
      const std::size_t count = element == 1 ? action_.count(first + i) : action_.count(first + i) / element;
      if (count > INT_MAX) action_.reject("the count ", count, " in a list is not a 32-bit integer");
      counts[i] = static_cast<int>(count);
    }
    return counts;
  }

  Blocks listed(std::vector<int>& counts, std::size_t first, const Datatype& element, Key size_key) const {
    return {Buffer{nullptr, 0, element}, read_counts(counts, first, peers(), size_key), {}};
  }

  /// Surplus fields after a list mean that it was written for another number of ranks.
  void require_fields(std::size_t needed, std::size_t optional) const {
    if (action_.size() >= needed && action_.size() <= needed + optional) return;
    action_.reject(action_.size(), " fields do not fit ", peers(), " ranks; the fields are: ", action_.syntax().fields,
                   ", where * is one for each rank");
  }

  struct EqualBlocks {
    Buffer sent;
    Buffer received;
    int root;
  };

  /// Of a gather, scatter, allgather or alltoall. The size that counts is the sender's, as in MPI.
  [[nodiscard]] EqualBlocks equal_blocks() const {
    const Collective kind = action_.kind<Collective>();
    const bool is_rooted = kind == Collective::gather || kind == Collective::scatter;
    const std::size_t shift = lacks_receive_count() ? 1 : 0;
    const std::size_t types = (is_rooted ? 3 : 2) - shift;
    const int root = is_rooted ? action_.integer_or(2 - shift, 0) : comm_.rank();
    const auto sent = [&] { return block(0, types); };
    const auto received = [&] { return shift == 0 ? block(1, types + 1, Key::relement) : Buffer{}; };
    if (player_.replay.trace.is_recording || comm_.context().is_inter()) return {sent(), received(), root};
    // MPI ignores the other buffer, and SimGrid writes whatever the program passed for it.
    if (kind == Collective::gather && !is_own_root(root)) return {sent(), {}, root};
    if (kind == Collective::scatter && !is_own_root(root)) {
      const bool is_roomy =
          !player_.replay.trace.is_from_simgrid && action_[0] > 0 && sent().bytes() < received().bytes();
      return {{}, is_roomy && sent().bytes() > 0 ? sent() : received(), root};
    }
    const Buffer part = action_[0] == 0 && kind != Collective::scatter ? received() : sent();
    return {part, shift == 0 && received().bytes() == part.bytes() ? received() : part, root};
  }

  /// SimGrid writes MPI_Reduce_scatter_block as a zero for each element, and then the type.
  [[nodiscard]] bool is_reduce_scatter_block() const {
    if (player_.replay.trace.is_recording) return false;
    for (std::size_t field = 0; field + 1 < action_.size(); ++field) {
      if (action_[field] != 0) return false;
    }
    const bool fits = action_.size() == members() + 1 || action_.size() == members() + 2;
    if (fits && !player_.replay.trace.is_from_simgrid) return false;
    player_.replay.remark("this list of zeros is taken as SimGrid's way of writing MPI_Reduce_scatter_block");
    return true;
  }

  Player& player_;
  const Action& action_;
  const Comm& comm_;
  bool uses_lists_ = false;

 private:
  [[nodiscard]] std::size_t element_bytes(Key size_key) const {
    const std::size_t bytes = action_.count_or(size_key, 1);
    if (bytes == 0) action_.reject("an element cannot have 0 bytes");
    return bytes;
  }

  /// SimGrid leaves out a receive count of 0, so that the line is one field short.
  [[nodiscard]] bool lacks_receive_count() const {
    if (action_.size() + 1 != action_.syntax().most) return false;
    const bool lacks =
        player_.replay.trace.is_from_simgrid || action_[0] == 0 || action_[action_.size() - 1] == derived_code;
    if (lacks)
      player_.replay.remark("this line is one field short, and is taken to lack a receive count of 0, as SimGrid's do");
    return lacks;
  }
};

}  // namespace smpisim::detail::ti
