// Data cut into numbered pieces, and data of any layout seen as plain bytes. Ranks may describe the same data with
// different datatypes, so algorithms that only move data cut it by bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/coll/shapes.hpp"
#include "smpisim/coll/team.hpp"
#include "smpisim/data/blocks.hpp"

namespace smpisim::coll {

/// Where the elements of a buffer are cut.
class Cuts {
 public:
  Cuts() = default;

  /// `parts` pieces of `each` elements. The last takes what is left of `total`, and those past its end are empty.
  Cuts(std::size_t total, std::size_t each, int parts) : total_{total}, each_{each}, parts_{parts} {}

  /// Pieces of `counts` elements or, without counts, `parts` equal ones.
  Cuts(std::size_t total, std::span<const int> counts, int parts)
      : Cuts{total, total / static_cast<std::size_t>(parts), parts} {
    for (const int count : counts) append(static_cast<std::size_t>(count));
  }

  /// Pieces of at most `each` elements, and at least one.
  static Cuts segments(std::size_t total, std::size_t each) {
    return {total, each, total <= each ? 1 : static_cast<int>((total + each - 1) / each)};
  }

  /// The first pieces are one element longer than the others.
  static Cuts balanced(std::size_t total, int parts) {
    Cuts cuts{total, total / static_cast<std::size_t>(parts), parts};
    cuts.longer_ = static_cast<int>(total % static_cast<std::size_t>(parts));
    return cuts;
  }

  /// Halves, and halves of those, of which the second takes an odd element. `parts` is a power of two.
  static Cuts halved(std::size_t total, int parts) {
    Cuts cuts{total, 0, parts};
    cuts.is_halved_ = true;
    return cuts;
  }

  void append(std::size_t length) {
    ends_.push_back((ends_.empty() ? 0 : ends_.back()) + length);
    total_ = ends_.back();
    parts_ = static_cast<int>(ends_.size());
  }

  /// From now on the first 2 * `pairs` pieces count as `pairs`, as the ranks of a Fold do.
  void join(int pairs) { pairs_ = pairs; }

  [[nodiscard]] int parts() const { return parts_; }
  [[nodiscard]] std::size_t total() const { return total_; }

  [[nodiscard]] std::size_t offset(int piece) const {
    piece += std::min(piece, pairs_);
    if (piece >= parts_) return total_;
    if (is_halved_) return halved_offset(piece);
    if (!ends_.empty() && piece > 0) return ends_[static_cast<std::size_t>(piece) - 1];
    return std::min(static_cast<std::size_t>(piece) * each_ + static_cast<std::size_t>(std::min(piece, longer_)),
                    total_);
  }

  template <class B>
  [[nodiscard]] B of(B data, Span pieces) const {
    return data.slice(offset(pieces.first), offset(pieces.last) - offset(pieces.first));
  }
  template <class B>
  [[nodiscard]] B of(B data, int piece) const {
    return of(data, Span{piece, piece + 1});
  }

 private:
  [[nodiscard]] std::size_t halved_offset(int piece) const {
    std::size_t first = 0;
    std::size_t length = total_;
    for (int bit = parts_ / 2; bit > 0; bit /= 2) {
      const bool is_second = (piece & bit) != 0;
      if (is_second) first += length / 2;
      length = is_second ? length - length / 2 : length / 2;
    }
    return first;
  }

  std::size_t total_ = 0;
  std::size_t each_ = 0;
  int parts_ = 0;
  int pairs_ = 0;
  int longer_ = 0;
  bool is_halved_ = false;
  std::vector<std::size_t> ends_;
};

/// A buffer and its cuts.
struct Pieces {
  Pieces() = default;
  Pieces(Buffer whole, Cuts where) : data{whole}, cuts{std::move(where)} {}

  Buffer operator[](int piece) const { return (*this)[Span{piece, piece + 1}]; }
  [[gnu::noinline]] Buffer operator[](Span pieces) const { return cuts.of(data, pieces); }

  Buffer data;
  Cuts cuts;
};

/// The packed form of a buffer: the buffer itself if it is contiguous, and otherwise a copy to `load` or `store`.
class Packed {
 public:
  Packed(const Team& team, ConstBuffer data) {
    if (!data.type().is_contiguous()) copy_ = team.scratch_bytes(data, data.bytes());
    bytes_ = data.type().is_contiguous() ? smpisim::detail::writable(data).shifted(
                                               data.type().true_lower_bound(), data.bytes(), datatype_of<std::byte>())
                                         : copy_.buffer();
  }

  [[nodiscard]] Buffer bytes() const { return bytes_; }
  void load(const Team& team, ConstBuffer data) const { team.copy(data, copy_); }
  void store(const Team& team, Buffer data) const { team.copy(copy_, data); }

 private:
  Scratch copy_;
  Buffer bytes_;
};

/// The blocks of all ranks end to end, as bytes, starting from that of rank `first`. Equal contiguous blocks that start
/// from rank 0 are used where they are.
class PackedBlocks : public Pieces {
 public:
  PackedBlocks(const Team& team, const ConstBlocks& all, int first) : first_{first} {
    const ConstBuffer base = all.base();
    if (all.is_equal()) cuts = {all.total_bytes(team.size()), base.bytes(), team.size()};
    for (int i = 0; !all.is_equal() && i < team.size(); ++i) cuts.append(all[(first + i) % team.size()].bytes());
    if (all.is_equal() && first == 0 && base.type().is_contiguous()) {
      data = Packed{team, all.range(0, team.size())}.bytes();
    } else {
      copy_ = team.scratch_bytes(base, cuts.total());
      data = copy_;
    }
  }

  void load(const Team& team, const ConstBlocks& all) const {
    for_each_run(all, [&](ConstBuffer theirs, Buffer ours) { team.copy(theirs, ours); });
  }
  void store(const Team& team, const Blocks& all) const {
    for_each_run(all, [&](Buffer theirs, ConstBuffer ours) { team.copy(ours, theirs); });
  }

 private:
  template <class B, class Visit>
  void for_each_run(const BasicBlocks<B>& all, Visit visit) const {
    if (copy_.buffer().is_phantom()) return;
    const int size = cuts.parts();
    if (all.is_equal()) {
      visit(all.range(first_, size), (*this)[Span{0, size - first_}]);
      visit(all.range(0, first_), (*this)[Span{size - first_, size}]);
    }
    for (int i = 0; !all.is_equal() && i < size; ++i) visit(all[(first_ + i) % size], (*this)[i]);
  }

  Scratch copy_;
  int first_;
};

}  // namespace smpisim::coll
